"""Fits the single-frame head by ridge regression, which needs no tuning and gives the same result every time."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from procagent_perception.encoders.vectors import Vectors
from procagent_runtime.models.catalog import ModelSpec

from .head import Crop, Head, HeadInfo, softmax
from .regression import NOTHING_LEVEL, Indices, best_sharpness

PENALTY = 0.1  # relative to the vectors' variance
MOST_FOLDS = 8


@dataclass(frozen=True)
class Shots:
    """The encoded frames that a head learns from, one row each."""

    vectors: Vectors
    classes: Indices  # a step's index, or the number of steps for nothing
    demos: Indices
    plain: NDArray[np.bool_]  # as recorded, not jittered


@dataclass(frozen=True)
class Fitted:
    """A single-frame head, and its held-out scores."""

    head: Head
    held_out: Vectors | None  # each plain shot's scores from a head that never saw its demonstration


def fit_head(shots: Shots, encoder: ModelSpec, steps: tuple[str, ...], crop: Crop) -> Fitted:
    size = len(steps) + 1
    weights, bias = _solve(shots.vectors, shots.classes, size)
    sharpness, held_out = 10.0, None
    if len(set(shots.demos)) > 1:
        raw: Vectors = np.zeros((len(shots.classes), size), np.float32)
        folds = shots.demos % MOST_FOLDS
        for fold in set(folds):
            out = folds == fold
            fold_weights, fold_bias = _solve(shots.vectors[~out], shots.classes[~out], size)
            raw[out] = shots.vectors[out] @ fold_weights + fold_bias
        raw, truth = raw[shots.plain], shots.classes[shots.plain]
        sharpness = best_sharpness(raw, truth)
        held_out = softmax(raw * sharpness)
    scenes, least_similarity = scenes_of(shots)
    info = HeadInfo(encoder=encoder, steps=steps, crop=crop, least_similarity=least_similarity)
    return Fitted(Head(info, weights * sharpness, bias * sharpness, scenes), held_out)


def scenes_of(shots: Shots) -> tuple[Vectors, float]:
    """Each demonstration's mean direction, and how near a frame must come to one of them."""
    scenes = np.stack([shots.vectors[shots.demos == demo].mean(axis=0) for demo in sorted(set(shots.demos))])
    scenes /= np.linalg.norm(scenes, axis=1, keepdims=True)
    farthest = 1 - float((shots.vectors @ scenes.T).max(axis=1).min())
    return scenes, round(1 - 2 * farthest, 4)


def _solve(vectors: Vectors, classes: Indices, size: int) -> tuple[Vectors, Vectors]:
    targets = np.eye(size)[classes]
    mean, centred = vectors.mean(axis=0), vectors - vectors.mean(axis=0)
    # In the dual form, since there are far fewer shots than dimensions.
    gram = (centred @ centred.T).astype(np.float64)
    gram[np.diag_indices_from(gram)] += PENALTY * gram.diagonal().mean() + 1e-9
    weights = centred.T @ np.linalg.solve(gram, targets - targets.mean(axis=0)).astype(np.float32)
    bias = targets.mean(axis=0) - mean @ weights
    bias[~targets.any(axis=0)] = -1
    if size - 1 not in classes:
        bias[-1] = NOTHING_LEVEL
    return weights, bias.astype(np.float32)
