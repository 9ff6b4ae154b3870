"""Classifiers by ridge regression, linear or over a kernel, with logits for each take from a fit that left it out."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from procagent_perception.encoders.vectors import Vectors

from .head import softmax
from .kernel import Kernel, fit_kernel

Indices = NDArray[np.int64]
Mask = NDArray[np.bool_]
FEW_ROWS = 400  # with fewer, the whole penalty would leave every score flat
PENALTY = 2.0  # for each frame, on features whose groups together have a variance of one half
KERNEL_PENALTY = 0.5
ROWS_A_FRAME = 2  # of its viewpoints. Its neighbours in time supply the others
MANY_FRAMES = 2000  # with more, a kernel takes one row for each, since its cost grows with the cube of the rows
# Without examples of nothing, it wins where no step gets this far from 0 towards its target of 1.
NOTHING_LEVEL = 0.2
SHARPNESSES = np.geomspace(2, 30, 24)
UNMEASURED_SHARPNESS = 6.0
FEW_TAKES, BLOCKS = 6, 3


@dataclass(frozen=True)
class Examples:
    """One take's features, and the true class of each frame."""

    features: NDArray[np.float16]  # by viewpoint and frame. The first viewpoint is as it was filmed
    classes: Indices  # by frame; -1 for one that is not to be learnt


class Fitted(NamedTuple):
    """A classifier, and if there are several takes each one's logits from a fit that left it out."""

    weights: Vectors
    bias: Vectors
    held_out: list[Vectors]


def regress(takes: Sequence[Examples], group_sizes: Indices, size: int) -> Fitted:
    """A classifier that is linear in the features, and whose softmax gives `size` scores."""
    from sklearn.linear_model import Ridge

    rows, classes, folds = _rows(takes, ROWS_A_FRAME)
    mean, scale = _standardize(rows, group_sizes)

    def solve(kept: Mask) -> tuple[Vectors, Vectors]:
        penalty = PENALTY * ROWS_A_FRAME * min(1.0, kept.sum() / FEW_ROWS)
        targets = np.eye(size, dtype=np.float32)[classes[kept]]
        fitted = Ridge(penalty, solver="cholesky").fit(rows[kept], targets, _importance(classes[kept]))
        weights, bias = fitted.coef_.T.astype(np.float32), _for_unshown(fitted.intercept_, classes[kept])
        return scale[:, None] * weights, bias - (mean * scale) @ weights

    return _fit_and_calibrate(solve, folds, takes, lambda features: features)


def regress_with_kernel(takes: Sequence[Examples], group_sizes: Indices, size: int) -> tuple[Kernel, Fitted]:
    """A kernel, and a classifier that is linear in its likenesses."""
    frames = sum(int((take.classes >= 0).sum()) for take in takes)
    rows_a_frame = ROWS_A_FRAME if frames <= MANY_FRAMES else 1
    rows, classes, folds = _rows(takes, rows_a_frame)
    kernel = fit_kernel(rows, *_standardize(rows, group_sizes))
    del rows  # larger than all that follows
    likeness = kernel.likeness_of_projected(kernel.frames)

    def solve(kept: Mask) -> tuple[Vectors, Vectors]:
        targets, importance = np.eye(size, dtype=np.float32)[classes[kept]], _importance(classes[kept])
        usual = importance @ targets / len(targets)
        penalties = KERNEL_PENALTY * rows_a_frame / importance
        weights = np.zeros((len(kept), size), np.float32)
        weights[kept] = solve_ridge(likeness[np.ix_(kept, kept)], penalties, targets - usual)
        return weights, _for_unshown(usual, classes[kept])

    return kernel, _fit_and_calibrate(solve, folds, takes, kernel.likeness)


def solve_ridge(gram: Vectors, penalty: Vectors | float, targets: Vectors) -> Vectors:
    """Solves (gram + penalty on its diagonal) x = targets. It overwrites `gram`, so as to need no second one."""
    from scipy.linalg import cho_factor, cho_solve

    gram[np.diag_indices_from(gram)] += penalty
    # Transposed, it is the same matrix in the order that LAPACK works in, so it is not copied.
    factor = cho_factor(gram.T, overwrite_a=True, check_finite=False)
    return np.asarray(cho_solve(factor, targets.astype(np.float32), check_finite=False), np.float32)


def best_sharpness(raw: Vectors, truth: Indices) -> float:
    """The best factor for the logits, by Brier's score: one unfamiliar take would dominate a log loss."""
    targets = np.eye(raw.shape[1])[truth]
    return float(min(SHARPNESSES, key=lambda sharpness: ((softmax(raw * sharpness) - targets) ** 2).sum()))


def _fit_and_calibrate(
    solve: Callable[[Mask], tuple[Vectors, Vectors]],
    folds: Indices,
    takes: Sequence[Examples],
    inputs_of: Callable[[Vectors], Vectors],
) -> Fitted:
    """Solves on all rows, and again without each fold, to learn how sure the classifier may be of a new take."""
    weights, bias = solve(folds >= 0)
    if len(set(folds)) < 2:
        return Fitted(weights * UNMEASURED_SHARPNESS, bias * UNMEASURED_SHARPNESS, [])
    take_folds = _folds(len(takes))
    without = {fold: solve(folds != fold) for fold in set(take_folds)}
    raw: list[Vectors] = []
    for take, fold in zip(takes, take_folds, strict=True):
        fold_weights, fold_bias = without[fold]
        raw.append(np.asarray(inputs_of(take.features[0].astype(np.float32)) @ fold_weights + fold_bias, np.float32))
    truth = np.concatenate([take.classes for take in takes])
    sharpness = best_sharpness(np.concatenate(raw)[truth >= 0], truth[truth >= 0])
    return Fitted(weights * sharpness, bias * sharpness, [one * sharpness for one in raw])


def _folds(takes: int) -> list[int]:
    """Each take's fold. Among many, neighbours are left out together, since they tend to show the same person."""
    count = takes if takes <= FEW_TAKES else BLOCKS
    return [number * count // takes for number in range(takes)]


def _rows(takes: Sequence[Examples], rows_a_frame: int) -> tuple[Vectors, Indices, Indices]:
    """Features, classes and folds."""
    rows, classes, folds = [], [], []
    for take, fold in zip(takes, _folds(len(takes)), strict=True):
        frames, viewpoints = np.flatnonzero(take.classes >= 0), len(take.features)
        for offset in range(min(rows_a_frame, viewpoints)):
            chosen = (rows_a_frame * np.arange(len(frames)) + offset) % viewpoints
            rows.append(take.features[chosen, frames])
            classes.append(take.classes[frames])
            folds.append(np.full(len(frames), fold))
    return np.concatenate(rows, dtype=np.float32), np.concatenate(classes), np.concatenate(folds)


def _standardize(rows: Vectors, group_sizes: Indices) -> tuple[Vectors, Vectors]:
    """Centres the rows in place and gives each group an equal share of their variance. Returns the mean and scale."""
    mean = rows.mean(axis=0)
    variances = np.array([group.var(axis=0).sum() for group in np.split(rows, np.cumsum(group_sizes)[:-1], axis=1)])
    scale = np.repeat((2 * len(group_sizes) * variances + 1e-9) ** -0.5, group_sizes).astype(np.float32)
    rows -= mean
    rows *= scale
    return mean, scale


def _importance(classes: Indices) -> Vectors:
    """Each row's weight, halfway to equal classes: brief steps are heard, and long ones are not drowned."""
    importance = np.bincount(classes)[classes] ** -0.5
    return np.asarray(importance / importance.mean(), np.float32)


def _for_unshown(bias: Vectors, classes: Indices) -> Vectors:
    """The bias, with a fixed level for each class that has no rows."""
    counts = np.bincount(classes, minlength=len(bias))
    bias = np.where(counts > 0, bias, -1).astype(np.float32)
    if not counts[-1]:
        bias[-1] = NOTHING_LEVEL
    return bias
