"""A heat map of where a frame looks like the work area, which keeps look-alikes elsewhere from being read."""

from collections.abc import Sequence
from typing import Any, cast

import cv2
import numpy as np
from numpy.typing import NDArray

from .appearance import Floats

RIDGE = 0.003  # for each patch that is learned from
SPREAD = 0.8  # patches


def fit_heat(examples: Sequence[tuple[NDArray[Any], tuple[float, float]]]) -> Floats:
    """Linear weights, from patch grids and the work area's x and y in each as shares of the frame."""
    features, targets = [], []
    for patches, (x, y) in examples:
        rows, columns = patches.shape[:2]
        row, column = np.indices((rows, columns)) + 0.5
        features.append(_features(patches))
        targets.append(np.exp(-((row - y * rows) ** 2 + (column - x * columns) ** 2) / (2 * SPREAD**2)).ravel())
    inputs, wanted = np.concatenate(features), np.concatenate(targets).astype(np.float32)
    weights = np.linalg.solve(inputs.T @ inputs + RIDGE * len(inputs) * np.eye(inputs.shape[1]), inputs.T @ wanted)
    usual = np.median([(one @ weights)[target.argmax()] for one, target in zip(features, targets, strict=True)])
    return np.asarray(weights / max(usual, 1e-6), np.float32)


def heat_map(weights: Floats, patches: NDArray[Any], size: tuple[int, int]) -> Floats:
    """A map of that width and height, which is about 1 at the work area and 0 elsewhere."""
    return cast(Floats, cv2.resize((_features(patches) @ weights).reshape(patches.shape[:2]), size))


def _features(patches: NDArray[Any]) -> Floats:
    """Unit patches less the frame's mean, which holds much of what the light and the room add."""
    vectors = patches.reshape(-1, patches.shape[-1]).astype(np.float32)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-6
    return cast(Floats, vectors - vectors.mean(axis=0))
