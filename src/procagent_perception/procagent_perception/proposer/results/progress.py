"""From readings of the work area to the step that is being done: the one that follows the last result."""

from collections.abc import Sequence

import numpy as np

from .appearance import Floats

READING_S = 0.7  # how long a new result has to show before it outweighs the old
DISTURBED_S = 0.9  # the work area is out of sight for this long once the next step has begun
DOUBT = 0.02


def successors(sequences: Sequence[Sequence[int]], step_count: int) -> Floats:
    """By result, the share of times that each step came next. The last row is the start, the last column nothing."""
    counts = np.zeros((step_count + 1, step_count + 1), np.float32)
    for steps in sequences:
        np.add.at(counts, ([step_count, *steps], [*steps, step_count]), 1)
    counts[counts.sum(axis=1) == 0, -1] = 1
    return np.asarray(counts / counts.sum(axis=1, keepdims=True), np.float32)


class ResultProgress:
    """A step stays in hand until its own result shows, however long that takes."""

    def __init__(self, successors: Floats) -> None:
        self._successors = successors
        self._nothing: Floats = np.eye(len(successors), dtype=np.float32)[-1]
        self._result = self._nothing  # at the start, nothing has been built
        self._working = False
        self._last_s: float | None = None
        self._unread_s = 0.0

    def add(self, t_s: float, reading: Floats | None, moving: bool) -> Floats:
        """A score for each step, then one for nothing."""
        passed_s = 0.0 if self._last_s is None else min(max(t_s - self._last_s, 0.0), 1.0)
        self._last_s = t_s
        if reading is None:
            self._unread_s += passed_s
            self._working |= moving and self._unread_s >= DISTURBED_S
        else:
            before, self._unread_s = int(self._result.argmax()), 0.0
            self._result = self._result + (reading - self._result) * np.float32(1 - np.exp(-passed_s / READING_S))
            self._working &= int(self._result.argmax()) == before
        if not self._working:
            return self._nothing
        return np.asarray((1 - DOUBT) * self._successors[self._result.argmax()] + DOUBT / len(self._result), np.float32)
