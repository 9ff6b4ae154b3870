"""Finds where a take's steps begin and end.

A segment's cost is the scatter of its frames, so a cut in the video alone means nothing.
"""

from collections.abc import Sequence
from itertools import pairwise, zip_longest

import numpy as np
from numpy.typing import NDArray

from procagent_perception.encoders.vectors import Vectors

from .models import FPS, EmbeddedTake

Table = NDArray[np.float64]
LOOSENESS_S = 2.5  # how far from a step's start its announcement usually is
FARTHEST_S = 8.0
SHORTEST_S, SHORTEST_UNANNOUNCED_S = 1.0, 2.0
OWN_WEIGHT = 0.25
CHANGE = 5.0  # in frames' worth of noise: what a boundary must explain when nobody announced it


class Scatter:
    """The costs of a take's possible segments, from running sums of its vectors."""

    def __init__(self, embedded: EmbeddedTake) -> None:
        vectors = embedded.vectors.astype(np.float64)
        # With a floor, a picture that never moves does not make every flicker a step.
        apart = ((vectors[FPS:] - vectors[:-FPS]) ** 2).sum(axis=1) / 2 if len(vectors) > FPS else np.zeros(1)
        noise = max(float(np.median(apart)), 0.2 * float((vectors**2).sum(axis=1).mean()), 1e-4)
        sums = np.vstack([np.zeros(vectors.shape[1]), vectors.cumsum(axis=0)])
        self._sums, self._noise, self._gram, self.size = sums, noise, sums @ sums.T / noise, len(vectors)

    def likeness(self, looks: Vectors | None) -> Table:
        """Summed over the frames up to each: how much nearer they are to that look than to the take's mean."""
        if looks is None:
            return np.zeros(self.size + 1)
        return np.asarray((2 * self._sums @ looks - np.arange(self.size + 1) * (looks @ looks)) / self._noise)

    def ending_at(self, end: int) -> Table:
        """The cost of a segment from each earlier frame, less what all segmentations share."""
        starts = np.arange(end)
        return np.asarray(
            -(self._gram[end, end] - 2 * self._gram[end, :end] + self._gram[starts, starts]) / (end - starts)
        )


def unannounced(embedded: EmbeddedTake) -> list[tuple[float, float]]:
    """The stretches of a silent take that look alike within, by optimal partitioning."""
    scatter, shortest = Scatter(embedded), min(round(SHORTEST_UNANNOUNCED_S * FPS), len(embedded.times_s))
    best, back = np.full(scatter.size + 1, np.inf), np.zeros(scatter.size + 1, int)
    best[0] = 0
    for end in range(shortest, scatter.size + 1):
        costs = (best[:end] + scatter.ending_at(end))[: end - shortest + 1]
        best[end], back[end] = costs.min() + CHANGE, costs.argmin()
    cuts = [scatter.size]
    while cuts[-1]:
        cuts.append(int(back[cuts[-1]]))
    times = _edges(embedded)[cuts[::-1]]
    return [(float(a), float(b)) for a, b in pairwise(times)]


def announced(
    embedded: EmbeddedTake, said_s: Sequence[float], ended_s: float | None, expected: Sequence[Vectors | None] = ()
) -> list[float]:
    """The start of each announced step, then the end of the last: near what was said, where the picture changes.

    `expected` is how each step looks in other takes. Without it, a change within a step is easily taken for its end.
    """
    scatter, edges = Scatter(embedded), _edges(embedded)
    shortest = round(SHORTEST_S * FPS) if scatter.size > 2 * FPS * len(said_s) else 1
    priors = [_near(edges, t_s) for t_s in np.clip(said_s, 0, edges[-1])]
    # Unless they say when they finish, idling at the end has to show.
    priors.append(_near(edges, ended_s) if ended_s else np.append(np.full(scatter.size, CHANGE), 0.0))
    own = OWN_WEIGHT if any(looks is not None for looks in expected) else 1.0
    ending = [np.zeros(0), *(own * scatter.ending_at(end) for end in range(1, scatter.size + 1))]
    best, backs = priors[0] + [costs[0] if len(costs) else 0.0 for costs in ending], []
    for prior, looks in zip_longest(priors[1:], expected):
        gain = scatter.likeness(looks)
        best, prior = best + gain, prior - gain
        totals = [(best[:end] + ending[end])[: max(0, end - shortest + 1)] for end in range(scatter.size + 1)]
        backs.append([int(costs.argmin()) if len(costs) else 0 for costs in totals])
        best = prior + [costs.min() if len(costs) else np.inf for costs in totals]
    cuts = [int((best + np.append(ending[-1], 0.0)).argmin())]
    for back in reversed(backs):
        cuts.append(back[cuts[-1]])
    return [float(t_s) for t_s in edges[cuts[::-1]]]


def _near(edges: Table, t_s: float) -> Table:
    away_s = np.abs(edges - t_s)
    return np.asarray((away_s / LOOSENESS_S) ** 2 / 2 + 100 * np.maximum(0, away_s - FARTHEST_S))


def _edges(embedded: EmbeddedTake) -> Table:
    return np.append(embedded.times_s, embedded.times_s[-1] + 1 / FPS).astype(np.float64).round(2)
