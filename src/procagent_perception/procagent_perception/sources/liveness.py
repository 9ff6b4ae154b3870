"""Whether a live source gives a usable picture. A frozen one would be taken for a step that goes on and on."""

import time
from collections import deque
from collections.abc import Callable

import numpy as np

from procagent_runtime.io.images import Pixels

FROZEN_S, LOST_S, FIRST_FRAME_S = 3.0, 5.0, 10.0
BLACK = 20  # no pixel is brighter
STEADY_FRAMES = 3  # within LOST_S, so that a trickle of frames is not news each time
ABSENT = "no picture is coming from the camera"


class Liveness:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock, self._began_s = clock, clock()
        self._last: Pixels | None = None
        self._changed_s = 0.0
        self._good_s: deque[float] = deque(maxlen=STEADY_FRAMES)
        self._flaw, self._flawed_s = ABSENT, 0.0
        self._lost = False

    def admits(self, pixels: Pixels) -> bool:
        now_s = self._clock()
        # A sensor's noise makes any two real frames differ.
        if self._last is None or not np.array_equal(pixels, self._last):
            self._last, self._changed_s = pixels, now_s
        if pixels.max() <= BLACK:
            self.refuse("the camera's picture is black")
        elif now_s - self._changed_s > FROZEN_S:
            self.refuse("the camera's picture has frozen")
        else:
            self._good_s.append(now_s)
            return True
        return False

    def refuse(self, flaw: str) -> None:
        self._flaw, self._flawed_s = flaw, self._clock()

    def problem(self) -> str:
        now_s, good_s = self._clock(), self._good_s
        if now_s > (good_s[-1] + LOST_S if good_s else self._began_s + FIRST_FRAME_S):
            self._lost = True
        elif len(good_s) == STEADY_FRAMES and now_s - good_s[0] < LOST_S:
            self._lost = False
        return (self._flaw if now_s - self._flawed_s < LOST_S else ABSENT) * self._lost
