"""SmolVLM's image encoder in 8 bits under ONNX Runtime, which on a CPU is much faster than llama.cpp's."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from procagent_runtime.host.paths import cache_dir
from procagent_runtime.io.files import write_cache
from procagent_runtime.io.images import Pixels
from procagent_runtime.models.onnx_session import open_session

from .llama_internals import ImageChunk, read_embeddings

OPENING, CLOSING = b"<fake_token_around_image><global-img>", b"<fake_token_around_image>"


class TileEncoder:
    """Stands in for `ImageEncoder`, with each image stretched to one tile. mtmd is then not loaded at all."""

    def __init__(self, path: Path, llama: Any, threads: int) -> None:
        self._llama, self._session = llama, _open_graph(path, threads)
        self._side, self._tokens = self._session.get_inputs()[0].shape[0], self._session.get_outputs()[0].shape[0]
        self._opening, self._closing = (
            llama.tokenize(text, add_bos=False, special=True) for text in (OPENING, CLOSING)
        )

    @contextmanager
    def chunks(self, image: Pixels) -> Iterator[list[list[int] | ImageChunk]]:
        yield [self._opening, ImageChunk(image, self._tokens, self._tokens), self._closing]

    def encode(self, chunk: ImageChunk) -> NDArray[np.float32]:
        size = (self._side, self._side)  # with fewer rows it is faster, but misses decimal points
        tile = Image.fromarray(chunk.source).resize(size, Image.Resampling.LANCZOS)
        return np.asarray(self._session.run(None, {"pixels": np.asarray(tile, np.float32)})[0])

    def evaluate(self, chunk: ImageChunk, embeddings: NDArray[np.float32]) -> None:
        read_embeddings(self._llama, embeddings)

    def close(self) -> None:
        self._session = None


def _open_graph(projector: Path, threads: int) -> Any:
    """The projector's graph, from the cache. It is built if it is missing, damaged, or older than the code or file."""
    stat, code = projector.stat(), Path(__file__).with_name("tile_graph.py").read_bytes()
    digest = hashlib.sha256(repr((stat.st_size, stat.st_mtime_ns)).encode() + code).hexdigest()[:16]
    cached = cache_dir() / "projectors" / f"{projector.parent.name}.{digest}.onnx"
    with suppress(Exception):  # ONNX Runtime's errors share no base class
        return open_session(cached, threads)
    from .tile_graph import TileGraph

    graph = TileGraph(projector).serialized()
    with suppress(OSError):
        for stale in cached.parent.glob(f"{projector.parent.name}.{'?' * len(digest)}.onnx"):
            stale.unlink()
    write_cache(cached, lambda file: file.write(graph))
    return open_session(graph, threads)
