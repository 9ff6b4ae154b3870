"""Moves the boundaries between steps from when the person said "done" to when the work changed.

A small classifier learns the steps from the other runs. Each run's boundaries then go where it agrees best with the
steps on either side, near to where they were said. That is done a few times over.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from procagent_perception.encoders.vectors import Vectors
from procagent_perception.proposer.head import softmax
from procagent_perception.proposer.motion_head import EncodedTake

from .labels import Piece

USUAL_LATENESS_S, LATENESS_SPREAD_S = 1.0, 1.2
LATEST_S, EARLIEST_S = 4.5, 2.0  # the most by which "done" comes after the work has changed, and before
ROUNDS, COMPONENTS, PENALTY, SHARPNESS = 3, 128, 30.0, 8.0
PROMPT_GROUPS = (1, 5)  # of the motion head's features. The others trail the picture, and would learn the lateness
FEATURES_LAG_S = 0.3
UNKNOWN = 0.2  # the probability of a frame that belongs to no confirmed step
WEIGHT = 0.5  # neighbouring frames are not independent witnesses


def align(runs: Sequence[list[Piece]], takes: Sequence[EncodedTake]) -> list[list[Piece]]:
    """Each run's pieces, with the ends of the confirmed ones moved."""
    steps = sorted({piece.step for pieces in runs for piece in pieces if piece.is_confirmed})
    times = [take.times_s - FEATURES_LAG_S for take in takes]
    aligned = [
        _aligned(pieces, own, np.zeros((len(own), len(steps))), steps) for pieces, own in zip(runs, times, strict=True)
    ]
    features = _features(takes)
    for _ in range(ROUNDS if len(runs) > 1 else 0):
        for number, pieces in enumerate(runs):
            others = [i for i in range(len(runs)) if i != number]
            classes = np.concatenate([_classes(aligned[i], times[i], steps) for i in others])
            scores = _scores(np.concatenate([features[i] for i in others]), classes, features[number], len(steps))
            aligned[number] = _aligned(pieces, times[number], scores, steps)
    return [[_without_rest(piece, take) for piece in pieces] for pieces, take in zip(aligned, takes, strict=True)]


def _features(takes: Sequence[EncodedTake]) -> list[Vectors]:
    from sklearn.decomposition import PCA

    groups = np.split(
        np.concatenate([take.features[0] for take in takes]), np.cumsum(takes[0].group_sizes)[:-1], axis=1
    )
    prompt = [groups[i].astype(np.float32) for i in PROMPT_GROUPS]
    rows = np.hstack([group / np.sqrt(group.var(axis=0).sum() + 1e-9) for group in prompt])
    reduced = PCA(min(COMPONENTS, *rows.shape), random_state=0).fit_transform(rows)
    return np.split(np.asarray(reduced, np.float32), np.cumsum([len(take.times_s) for take in takes])[:-1])


def _classes(pieces: list[Piece], times_s: NDArray[np.float64], steps: list[str]) -> NDArray[np.int64]:
    classes = np.full(len(times_s), -1)
    for piece in pieces:
        if piece.is_confirmed:
            classes[(times_s >= piece.start_s) & (times_s < piece.end_s)] = steps.index(piece.step)
    return classes


def _scores(rows: Vectors, classes: NDArray[np.int64], asked: Vectors, size: int) -> NDArray[np.float64]:
    """By frame of `asked` and step: how much likelier that step is than an unknown one, as a logarithm."""
    from sklearn.linear_model import Ridge

    known = classes >= 0
    if not known.any():
        return np.zeros((len(asked), size))
    fitted = Ridge(PENALTY).fit(rows[known], np.eye(size)[classes[known]])
    scores = np.log((softmax(SHARPNESS * fitted.predict(asked).reshape(len(asked), size)) + 0.02) / UNKNOWN)
    return np.where(np.isin(np.arange(size), classes), WEIGHT * scores, 0.0)


def _aligned(
    pieces: list[Piece], times_s: NDArray[np.float64], scores: NDArray[np.float64], steps: list[str]
) -> list[Piece]:
    """The best boundaries in their order, by dynamic programming over the frames."""
    confirmed = [piece for piece in pieces if piece.is_confirmed]
    said = sorted({t_s for piece in confirmed for t_s in (piece.start_s, piece.end_s)})
    if not said:
        return pieces
    spoken, step_from = {piece.end_s for piece in confirmed}, {piece.start_s: piece.step for piece in confirmed}
    places_s = np.append(times_s, max(times_s[-1], said[-1]) + 1e-3)  # a boundary lies before each frame, or at the end
    sums = np.vstack([np.zeros(len(steps)), np.cumsum(scores, axis=0)])

    def prior(t_s: float) -> NDArray[np.float64]:
        lateness_s = t_s - places_s
        if t_s not in spoken:
            return np.asarray(-10 * np.abs(lateness_s))
        beyond_s = np.maximum(0, np.maximum(lateness_s - LATEST_S, -lateness_s - EARLIEST_S))
        return np.asarray(-0.5 * ((lateness_s - USUAL_LATENESS_S) / LATENESS_SPREAD_S) ** 2 - 100 * beyond_s)

    best, earlier = prior(said[0]), []
    for start_s, end_s in pairwise(said):
        gained = sums[:, steps.index(step_from[start_s])] if start_s in step_from else np.zeros(len(places_s))
        earlier.append(best - gained)
        best = np.maximum.accumulate(earlier[-1]) + gained + prior(end_s)
    chosen = [int(best.argmax())]
    for values in reversed(earlier):
        chosen.insert(0, int(values[: chosen[0] + 1].argmax()))
    moved = {t_s: max(0.0, float(places_s[place])) for t_s, place in zip(said, chosen, strict=True)}
    starts = [moved.get(piece.start_s, piece.start_s) for piece in pieces]
    ends = [moved.get(piece.end_s, piece.end_s) for piece in pieces]
    return [
        replace(piece, start_s=min(start_s, end_s), end_s=end_s, is_confirmed=piece.is_confirmed and end_s > start_s)
        for piece, start_s, end_s in zip(pieces, starts, ends, strict=True)
    ]


def _without_rest(piece: Piece, take: EncodedTake) -> Piece:
    """The piece less the stillness at its ends, in which they listened to the instruction or thought of speaking."""
    moving = take.times_s[(take.times_s >= piece.start_s) & (take.times_s <= piece.end_s) & ~take.still]
    if len(moving) < 2:
        return piece
    start_s = float(moving[0]) if moving[0] - piece.start_s > 1 else piece.start_s
    return replace(piece, start_s=start_s, end_s=float(moving[-1]) if piece.end_s - moving[-1] > 1 else piece.end_s)
