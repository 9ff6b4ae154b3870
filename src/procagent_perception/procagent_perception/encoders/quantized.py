"""An image encoder in 8 bits on ONNX Runtime. It is made once from the one in torch, and then needs no torch."""

import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from filelock import FileLock

from procagent_runtime.errors import InputError
from procagent_runtime.io.images import Pixels
from procagent_runtime.models.catalog import ModelSpec
from procagent_runtime.models.hardware import CPU
from procagent_runtime.models.onnx_session import open_session
from procagent_runtime.models.store import ensure, loading

from .preprocessing import as_batch
from .vectors import Vectors

VERSION = 2  # of the features; a file of another version is left alone


class QuantizedEncoder:
    """An `ImageEncoder` for the CPU."""

    device = CPU

    def __init__(self, spec: ModelSpec, threads: int) -> None:
        self._spec, path = spec, ensure_quantized(spec)
        with loading(spec):
            self._session = open_session(path, threads)

    def embed(self, images: Sequence[Pixels]) -> Vectors:
        # One at a time: activations are scaled by the batch, and a frame must not depend on its neighbours.
        return np.concatenate([self._session.run(None, {"image": as_batch(self._spec, [one])})[0] for one in images])

    def patches(self, image: Pixels) -> Vectors:
        return np.asarray(self.grids([image])[0])

    def grids(self, images: Sequence[Pixels]) -> Vectors:
        return np.asarray(self._session.run(None, {"image": as_batch(self._spec, images)})[1], np.float32)


def ensure_quantized(spec: ModelSpec) -> Path:
    """The path of the model's 8-bit ONNX file, which is made if it is missing."""
    assert spec.encoder is not None
    clip = f"-{video.frames}f-{video.layers}l" if (video := spec.encoder.video) else ""
    path = ensure(spec) / f"int8-{spec.encoder.size}px{clip}-v{VERSION}.onnx"
    if path.is_file():
        return path
    try:
        with FileLock(path.with_suffix(".lock")):
            if not path.is_file():
                _export(spec, path)
    except OSError as error:
        raise InputError(f"cannot write to {path.parent}: {error.strerror}; or set proposer.int8 to false") from None
    return path


def _export(spec: ModelSpec, path: Path) -> None:
    print(f"converting {spec.name} to 8 bits (once)", file=sys.stderr, flush=True)
    command = [sys.executable, "-m", f"{__package__}.export", spec.model_dump_json(), str(path)]
    done = subprocess.run(command, capture_output=True, text=True, cwd=path.parent)
    if done.returncode:
        cause = done.stderr.strip().rpartition("\n")[2]
        raise InputError(f"cannot convert {spec.name} to 8 bits ({cause}); set proposer.int8 to false in the profile")
