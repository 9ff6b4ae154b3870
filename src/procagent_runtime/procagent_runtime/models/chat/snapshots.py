"""A model's state after a prompt, set aside so that the prompt need not be read again."""

import ctypes
import hashlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import llama_cpp
import numpy as np
from numpy.typing import NDArray

from procagent_runtime.host.paths import cache_dir
from procagent_runtime.io.files import write_cache

from .projector import Piece

BYTES = ctypes.POINTER(ctypes.c_uint8)


@dataclass(frozen=True)
class Snapshot:
    held: Sequence[Piece]
    state: NDArray[np.uint8]

    @classmethod
    def of(cls, llama: Any, held: Sequence[Piece]) -> "Snapshot":
        state = np.empty(llama_cpp.llama_state_seq_get_size(llama.ctx, 0), np.uint8)
        llama_cpp.llama_state_seq_get_data(llama.ctx, state.ctypes.data_as(BYTES), len(state), 0)
        return cls(tuple(held), state)

    def restore(self, llama: Any) -> list[Piece]:
        """What the context, which must be empty, then holds."""
        taken = llama_cpp.llama_state_seq_set_data(llama.ctx, self.state.ctypes.data_as(BYTES), len(self.state), 0)
        return list(self.held) if taken else []


class SnapshotFile:
    """For a prompt of text alone. It only saves time, so no failure is an error."""

    def __init__(self, llama: Any, name: str) -> None:
        weights = Path(llama.model_path)
        key = (weights, weights.stat().st_mtime_ns, llama_cpp.__version__, llama.context_params.flash_attn_type, name)
        self._path = cache_dir() / "prompts" / f"{hashlib.sha256(repr(key).encode()).hexdigest()[:16]}.npz"

    def read(self) -> Snapshot | None:
        # llama.cpp aborts on a damaged file of its own format. A zip has checksums.
        with suppress(OSError, ValueError, EOFError, KeyError, BadZipFile), np.load(self._path) as arrays:
            return Snapshot(arrays["held"].tolist(), arrays["state"])
        return None

    def write(self, snapshot: Snapshot) -> None:
        held = np.array(snapshot.held, np.int32)
        write_cache(self._path, lambda file: np.savez(file, held=held, state=snapshot.state))
