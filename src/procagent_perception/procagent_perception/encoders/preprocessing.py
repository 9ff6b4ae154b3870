"""Turns images into the batch that an encoder takes, the same in torch and in ONNX Runtime."""

from collections.abc import Sequence

import numpy as np

from procagent_runtime.io.images import Pixels, resize
from procagent_runtime.models.catalog import ModelSpec

from .vectors import Vectors


def as_batch(spec: ModelSpec, images: Sequence[Pixels]) -> Vectors:
    """The images resized and normalized for that model, by image, channel, row and column."""
    assert spec.encoder is not None
    size, (mean, std) = spec.encoder.size, np.array([spec.encoder.mean, spec.encoder.std], np.float32)
    # Squashed, not cropped: the work is often at the edge of the picture.
    batch = np.stack([resize(image, size, size) for image in images]).astype(np.float32)
    return np.ascontiguousarray(((batch / 255 - mean) / std).transpose(0, 3, 1, 2))
