"""Snapshots of a model's state after a prompt, kept so that the prompt need not be read again."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

from procagent_runtime.host.paths import cache_dir
from procagent_runtime.io.files import write_cache

from .llama_internals import Context
from .projector import Piece


@dataclass(frozen=True)
class Snapshot:
    """A copy of a context's state, with the pieces of prompt that it has read."""

    held: Sequence[Piece]
    state: NDArray[np.uint8]

    @classmethod
    def of(cls, context: Context, held: Sequence[Piece]) -> "Snapshot":
        return cls(tuple(held), context.save_state())

    def restore(self, context: Context) -> list[Piece]:
        """Loads it into an empty context, and returns the pieces that this then holds: none if that failed."""
        return list(self.held) if context.load_state(self.state) else []


class SnapshotFile:
    """The snapshot of a text-only prompt, in the cache folder. It only saves time, so no failure is an error."""

    def __init__(self, context: Context, name: str) -> None:
        key = (*context.state_format, name)
        self._path = cache_dir() / "prompts" / f"{hashlib.sha256(repr(key).encode()).hexdigest()[:16]}.npz"

    def read(self) -> Snapshot | None:
        # llama.cpp aborts on a damaged file of its own format. A zip has checksums.
        with suppress(OSError, ValueError, EOFError, KeyError, BadZipFile), np.load(self._path) as arrays:
            return Snapshot(arrays["held"].tolist(), arrays["state"])
        return None

    def write(self, snapshot: Snapshot) -> None:
        held = np.array(snapshot.held, np.int32)
        write_cache(self._path, lambda file: np.savez(file, held=held, state=snapshot.state))
