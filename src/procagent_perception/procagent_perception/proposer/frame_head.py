"""Fits the single-frame head by ridge regression, which needs no tuning and gives the same result every time."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from procagent_perception.encoders.vectors import Vectors
from procagent_runtime.models.catalog import ModelSpec

from .head import Crop, Head, HeadInfo, softmax
from .regression import NOTHING_LEVEL, Indices, Mask, best_sharpness, solve_ridge

PENALTY = 0.1  # relative to the vectors' variance
MOST_FOLDS = 8
MANY_SHOTS = 3000  # with more, the primal form is the cheaper
FOLDS_OF_MANY = 3  # since there each fold takes a matrix of its own, of 150 MB
BLOCK = 512  # shots that are copied at a time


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
    are_many = len(shots.classes) > MANY_SHOTS
    folds = shots.demos % MOST_FOLDS
    if are_many:
        folds = np.unique(shots.demos, return_inverse=True)[1] % FOLDS_OF_MANY
    form = _Primal(shots.vectors, folds) if are_many else _Dual(shots.vectors)
    weights, bias = _solve(form, shots.classes, np.ones(len(shots.classes), bool), size)
    sharpness, held_out = 10.0, None
    if len(set(folds)) > 1:
        raw: Vectors = np.zeros((len(shots.classes), size), np.float32)
        for fold in set(folds):
            out = folds == fold
            fold_weights, fold_bias = _solve(form, shots.classes, ~out, size)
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


class _Dual:
    """Ridge regression by way of the products of the shots with one another. Its cost grows with their cube."""

    def __init__(self, vectors: Vectors) -> None:
        self._vectors = vectors

    def fit(self, kept: Mask, targets: NDArray[np.float64]) -> tuple[Vectors, Vectors]:
        """The weights for the kept shots' centred targets, and those shots' mean."""
        centred = self._vectors[kept]
        mean = centred.mean(axis=0)
        centred -= mean
        gram = (centred @ centred.T).astype(np.float64)
        gram[np.diag_indices_from(gram)] += PENALTY * gram.diagonal().mean() + 1e-9
        return centred.T @ np.linalg.solve(gram, targets).astype(np.float32), mean


class _Primal:
    """The same regression by way of the dimensions' scatter, whose size does not depend on the number of shots."""

    def __init__(self, vectors: Vectors, folds: Indices) -> None:
        self._vectors, self._folds, self._mean = vectors, folds, vectors.mean(axis=0)
        self._scatters = {fold: self._scatter_of(folds == fold) for fold in set(folds)}

    def fit(self, kept: Mask, targets: NDArray[np.float64]) -> tuple[Vectors, Vectors]:
        """As for the dual form. `kept` is of whole folds."""
        from scipy.linalg.blas import ssyr

        first, *others = sorted(set(self._folds[kept]))
        scatter, count = self._scatters[first].copy(), int(kept.sum())
        for fold in others:
            scatter += self._scatters[fold]
        columns = np.zeros((len(kept), targets.shape[1] + 1), np.float32)
        columns[kept, :-1], columns[kept, -1] = targets, 1 / count
        sums = np.asarray(sum(block.T @ columns[rows] for rows, block in self._centred(kept)))
        products, shift = sums[:, :-1], sums[:, -1]
        whole = float(scatter.trace())
        ssyr(-count, shift, a=scatter.T, overwrite_a=True)  # about their own mean
        # The floor keeps what rounding leaves of that subtraction from outweighing the penalty.
        variance = max(float(scatter.trace()), 0.01 * whole) / count
        return solve_ridge(scatter, PENALTY * variance + 1e-9, products), self._mean + shift

    def _scatter_of(self, shots: Mask) -> Vectors:
        """Only the triangle that `solve_ridge` reads is filled."""
        from scipy.linalg.blas import ssyrk

        scatter: Vectors = np.zeros((len(self._mean), len(self._mean)), np.float32)
        for _, block in self._centred(shots):
            ssyrk(1, block.T, beta=1, c=scatter.T, overwrite_c=True)
        return scatter

    def _centred(self, shots: Mask) -> Iterator[tuple[Indices, Vectors]]:
        chosen = np.flatnonzero(shots)
        for first in range(0, len(chosen), BLOCK):
            rows = chosen[first : first + BLOCK]
            yield rows, self._vectors[rows] - self._mean


def _solve(form: _Dual | _Primal, classes: Indices, kept: Mask, size: int) -> tuple[Vectors, Vectors]:
    targets = np.eye(size)[classes[kept]]
    weights, mean = form.fit(kept, targets - targets.mean(axis=0))
    bias = targets.mean(axis=0) - mean @ weights
    bias[~targets.any(axis=0)] = -1
    if size - 1 not in classes[kept]:
        bias[-1] = NOTHING_LEVEL
    return weights, bias.astype(np.float32)
