"""What the two kinds of image encoder share, and the choice between them."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Protocol

import numpy as np

from procagent_perception.proposer.head import Vectors
from procagent_runtime.host.paths import has_gpu
from procagent_runtime.io.images import Pixels, resize
from procagent_runtime.models.catalog import ModelSpec
from procagent_runtime.models.store import ensure


class ImageEncoder(Protocol):
    def embed(self, images: Sequence[Pixels]) -> Vectors:
        """One unit vector for each image."""

    def patches(self, image: Pixels) -> Vectors:
        """A vector for each patch of the image, by row and column."""

    def grids(self, images: Sequence[Pixels]) -> Vectors:
        """The patches of one image; or, for a video encoder, those of each pair of a clip's frames."""


def open_encoder(spec: ModelSpec, threads: int, int8: bool, tuned: Mapping[str, Vectors] | None = None) -> ImageEncoder:
    """A GPU goes before 8 bits. Only the encoder in torch can take fine-tuned weights."""
    if int8 and not (tuned or _has_cuda()):
        from .quantized import QuantizedEncoder

        return QuantizedEncoder(spec, threads)
    from .torch_encoder import Encoder

    return Encoder(spec, threads, tuned)


def ensure_encoder(spec: ModelSpec, int8: bool) -> None:
    """Do now whatever `open_encoder` would have to do once."""
    ensure(spec)
    if int8 and not _has_cuda():
        from .quantized import ensure_quantized

        ensure_quantized(spec)


def _has_cuda() -> bool:
    """torch is slow to import, so it is asked only where there may be a GPU; /dev/dxg is WSL's."""
    if not (has_gpu() or Path("/dev/dxg").exists()):
        return False
    import torch

    return bool(torch.cuda.is_available())


def as_batch(spec: ModelSpec, images: Sequence[Pixels]) -> Vectors:
    assert spec.encoder is not None
    size, (mean, std) = spec.encoder.size, np.array([spec.encoder.mean, spec.encoder.std], np.float32)
    # Squashed, not cropped: the work is often at the edge of the picture.
    batch = np.stack([resize(image, size, size) for image in images]).astype(np.float32)
    return np.ascontiguousarray(((batch / 255 - mean) / std).transpose(0, 3, 1, 2))
