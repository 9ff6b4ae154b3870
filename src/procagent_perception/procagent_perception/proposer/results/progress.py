"""From readings of the work area to scores: a step is proposed when its result appears."""

import math

import numpy as np

from .appearance import Floats

READING_S = 0.7  # how long a new result has to show before it outweighs the old
PROPOSED_S = 4.0


class ResultProgress:
    """Smooths the readings over time. Hands that come and go propose nothing, since only a result tells of a step."""

    def __init__(self, step_count: int) -> None:
        self._certain: Floats = np.eye(step_count + 1, dtype=np.float32)
        self._result = self._certain[-1]  # at the start, nothing has been built
        self._last_s = math.inf
        self._new_for_s = math.inf

    def add(self, t_s: float, reading: Floats | None, moving: bool) -> Floats:
        """A score for each step, then one for nothing."""
        passed_s, self._last_s = min(max(t_s - self._last_s, 0.0), 1.0), t_s
        self._new_for_s += passed_s
        if reading is not None:
            before = self._result.argmax()
            self._result = self._result + (reading - self._result) * np.float32(1 - math.exp(-passed_s / READING_S))
            if self._result.argmax() != before:
                # A still picture of a finished piece is not work.
                self._new_for_s = 0.0 if moving else math.inf
        return np.asarray(self._certain[self._result.argmax() if self._new_for_s < PROPOSED_S else -1])
