"""The 8-bit image encoder, beside llama.cpp's own."""

from contextlib import closing

import llama_cpp
import numpy as np
import pytest

from procagent.evaluation.benchmarks.drawn_displays import draw_display
from procagent_runtime.models import store
from procagent_runtime.models.chat import tile_encoder
from procagent_runtime.models.chat.llama_internals import ImageChunk, ImageEncoder
from procagent_runtime.models.chat.tile_encoder import TileEncoder


@pytest.fixture(scope="module")
def model(profile):
    spec = profile.verifier.model
    folder = store.ensure(spec)
    with closing(llama_cpp.Llama(str(folder / spec.gguf.weights), n_ctx=256, verbose=False)) as llama:
        yield folder / spec.gguf.projector, llama


def encoded(encoder, pixels):
    with encoder.chunks(pixels) as chunks:
        chunk = [one for one in chunks if isinstance(one, ImageChunk)][-1]
        return np.reshape(encoder.encode(chunk), (chunk.tokens, -1))


def test_it_agrees_with_llama_cpp_and_mends_its_own_file(model, tmp_path, monkeypatch):
    monkeypatch.setattr(tile_encoder, "cache_dir", lambda: tmp_path)
    TileEncoder(*model, threads=2)
    (cached,) = tmp_path.glob("projectors/*")
    size = cached.stat().st_size
    cached.write_bytes(b"torn")
    pixels, ours = draw_display(0).pixels, TileEncoder(*model, threads=2)
    assert cached.stat().st_size == size
    with closing(ImageEncoder(*model, threads=2)) as stock:
        first, second = (encoded(encoder, pixels) for encoder in (ours, stock))
    cosines = (first * second).sum(axis=1) / np.linalg.norm(first, axis=1) / np.linalg.norm(second, axis=1)
    assert cosines.mean() > 0.98
