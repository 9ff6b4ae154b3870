"""A linear classifier by ridge regression, with logits for each take from a fit that left it out."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from procagent_perception.encoders.vectors import Vectors

from .head import softmax

Indices = NDArray[np.int64]
FEW_ROWS = 400  # with fewer, the whole penalty would leave every score flat
PENALTY = 2.0  # for each frame, on features whose groups together have a variance of one half
ROWS_A_FRAME = 2  # of its viewpoints. Its neighbours in time supply the others
# Without examples of nothing, it wins where no step gets this far from 0 towards its target of 1.
NOTHING_LEVEL = 0.2
SHARPNESSES = np.geomspace(2, 30, 24)
UNMEASURED_SHARPNESS = 6.0
MOST_FOLDS = 6


@dataclass(frozen=True)
class Examples:
    """One take's features, and the true class of each frame."""

    features: NDArray[np.float16]  # by viewpoint and frame. The first viewpoint is as it was filmed
    classes: Indices  # by frame; -1 for one that is not to be learnt


def regress(takes: Sequence[Examples], group_sizes: Indices, size: int) -> tuple[Vectors, Vectors, list[Vectors]]:
    """Weights and bias, whose softmax gives `size` scores; and each take's held-out logits, if there are several."""
    rows, classes, folds = _rows(takes)
    mean = rows.mean(axis=0)
    variances = np.array([group.sum() for group in np.split(rows.var(axis=0), np.cumsum(group_sizes)[:-1])])
    scale = np.repeat((2 * len(group_sizes) * variances + 1e-9) ** -0.5, group_sizes).astype(np.float32)
    rows -= mean
    rows *= scale

    def solve(kept: NDArray[np.bool_]) -> tuple[Vectors, Vectors]:
        penalty = PENALTY * ROWS_A_FRAME * min(1.0, kept.sum() / FEW_ROWS)
        weights, bias = _solve(rows[kept], classes[kept], size, penalty)
        return scale[:, None] * weights, bias - (mean * scale) @ weights

    weights, bias = solve(folds >= 0)
    if len(set(folds)) < 2:
        return weights * UNMEASURED_SHARPNESS, bias * UNMEASURED_SHARPNESS, []
    without = [solve(folds != fold) for fold in range(min(len(takes), MOST_FOLDS))]
    raw = [take.features[0] @ without[i % MOST_FOLDS][0] + without[i % MOST_FOLDS][1] for i, take in enumerate(takes)]
    truth = np.concatenate([take.classes for take in takes])
    sharpness = best_sharpness(np.concatenate(raw)[truth >= 0], truth[truth >= 0])
    return weights * sharpness, bias * sharpness, [one * sharpness for one in raw]


def best_sharpness(raw: Vectors, truth: Indices) -> float:
    """The best factor for the logits, by Brier's score: one unfamiliar take would dominate a log loss."""
    targets = np.eye(raw.shape[1])[truth]
    return float(min(SHARPNESSES, key=lambda sharpness: ((softmax(raw * sharpness) - targets) ** 2).sum()))


def _rows(takes: Sequence[Examples]) -> tuple[Vectors, Indices, Indices]:
    """Features, classes and folds."""
    rows, classes, folds = [], [], []
    for number, take in enumerate(takes):
        frames, viewpoints = np.flatnonzero(take.classes >= 0), len(take.features)
        for offset in range(min(ROWS_A_FRAME, viewpoints)):
            chosen = (ROWS_A_FRAME * np.arange(len(frames)) + offset) % viewpoints
            rows.append(take.features[chosen, frames])
            classes.append(take.classes[frames])
            folds.append(np.full(len(frames), number % MOST_FOLDS))
    return np.concatenate(rows, dtype=np.float32), np.concatenate(classes), np.concatenate(folds)


def _solve(rows: Vectors, classes: Indices, size: int, penalty: float) -> tuple[Vectors, Vectors]:
    from sklearn.linear_model import Ridge

    counts = np.bincount(classes, minlength=size)
    # Halfway to equal classes: brief steps are heard, and long ones are not drowned.
    importance = counts[classes] ** -0.5
    targets = np.eye(size, dtype=np.float32)[classes]
    fitted = Ridge(penalty, solver="cholesky").fit(rows, targets, importance / importance.mean())
    bias = np.where(counts > 0, fitted.intercept_, -1)
    if not counts[-1]:
        bias[-1] = NOTHING_LEVEL
    return fitted.coef_.T.astype(np.float32), bias.astype(np.float32)
