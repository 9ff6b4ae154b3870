"""Opens an image encoder: in 8 bits on ONNX Runtime, or in torch."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Protocol

from procagent_runtime.host.paths import has_gpu
from procagent_runtime.io.images import Pixels
from procagent_runtime.models.catalog import ModelSpec
from procagent_runtime.models.hardware import warn_of_cpu
from procagent_runtime.models.store import ensure

from .vectors import Vectors


class ImageEncoder(Protocol):
    """What both kinds of encoder offer."""

    device: str  # where it runs, in words

    def embed(self, images: Sequence[Pixels]) -> Vectors:
        """One unit vector for each image."""

    def patches(self, image: Pixels) -> Vectors:
        """A vector for each patch of the image, by row and column."""

    def grids(self, images: Sequence[Pixels]) -> Vectors:
        """The patches of one image; or, for a video encoder, those of each pair of a clip's frames."""


def open_encoder(spec: ModelSpec, threads: int, int8: bool, tuned: Mapping[str, Vectors] | None = None) -> ImageEncoder:
    """The fastest encoder that is allowed. A GPU goes before 8 bits, and only torch can take `tuned` weights."""
    has_cuda = _has_cuda()
    if not has_cuda:
        warn_of_cpu(spec.name, "torch finds no CUDA; see docs/install/jetson.md")
    if int8 and not (tuned or has_cuda):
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
    """Whether torch has a GPU. It is slow to import, so it is asked only where there may be one; /dev/dxg is WSL's."""
    if not (has_gpu() or Path("/dev/dxg").exists()):
        return False
    import torch

    return bool(torch.cuda.is_available())
