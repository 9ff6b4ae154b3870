"""Checks that a live source gives a usable picture. A frozen one would be taken for a step that goes on and on."""

import time
from collections import deque
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from procagent_runtime.io.images import Pixels
from procagent_runtime.language import sentence

FROZEN_S, LOST_S, FIRST_FRAME_S = 3.0, 5.0, 10.0
BLACK = 20  # no pixel is brighter
NOISE_LEVELS, NOISY_SHARE, SHIFTED_SHARE = 12, 0.06, 0.5
STEADY_FRAMES = 3  # within LOST_S, so that a trickle of frames is not news each time


class Liveness:
    """Notices a camera that is absent, black or frozen, and that it has come back."""

    def __init__(self, clock: Callable[[], float] = time.monotonic, has_noise: bool = True) -> None:
        """Without noise, a still scene gives the same frame again and again.

        That is so in a compressed stream, for which `has_noise` is False. Of any other source, such as a simulation
        or a screen, it is taken to be so until its frames have shown noise.
        """
        self._can_have_noise, self._has_noise = has_noise, False
        self._clock, self._began_s = clock, clock()
        self._last: Pixels | None = None
        self._changed_s = 0.0
        self._good_s: deque[float] = deque(maxlen=STEADY_FRAMES)
        self._flaw, self._flawed_s = sentence("camera_faults.absent"), 0.0
        self._lost = False

    def admits(self, pixels: Pixels) -> bool:
        """Whether this picture is usable."""
        now_s = self._clock()
        if self._last is None or not np.array_equal(pixels, self._last):
            self._has_noise |= self._can_have_noise and self._last is not None and _is_noise(self._last, pixels)
            self._last, self._changed_s = pixels, now_s
        if pixels.max() <= BLACK:
            self.refuse(sentence("camera_faults.black"))
        elif self._has_noise and now_s - self._changed_s > FROZEN_S:
            self.refuse(sentence("camera_faults.frozen"))
        else:
            self._good_s.append(now_s)
            return True
        return False

    def refuse(self, flaw: str) -> None:
        """Notes that a frame was unusable, and why."""
        self._flaw, self._flawed_s = flaw, self._clock()

    def problem(self) -> str:
        """What has been wrong for some seconds, or an empty text."""
        now_s, good_s = self._clock(), self._good_s
        if now_s > (good_s[-1] + LOST_S if good_s else self._began_s + FIRST_FRAME_S):
            self._lost = True
        elif len(good_s) == STEADY_FRAMES and now_s - good_s[0] < LOST_S:
            self._lost = False
        if not self._lost:
            return ""
        return self._flaw if now_s - self._flawed_s < LOST_S else sentence("camera_faults.absent")


def _is_noise(before: Pixels, after: Pixels) -> bool:
    """Whether most parts of the picture have changed a little, and both ways, as neither motion nor light does."""
    if before.shape != after.shape or min(before.shape[:2]) < 16:
        return False
    grey = before[..., 1].astype(np.float32)
    layers = np.dstack([after[..., 1] - grey, *np.gradient(grey)])[::4, ::4]
    parts = [part.reshape(-1, 3) for rows in np.array_split(layers, 4) for part in np.array_split(rows, 4, axis=1)]
    return bool(np.median([_noisy_share(part[:, 0], part[:, 1:]) for part in parts]) > NOISY_SHARE)


def _noisy_share(change: NDArray[np.float32], slopes: NDArray[np.float32]) -> float:
    """The share of a part's pixels that went a little up, or down if less. None do where a shift explains it."""
    shifted = slopes @ np.linalg.lstsq(slopes, change, rcond=None)[0]
    if (shifted**2).sum() > SHIFTED_SHARE * (change**2).sum():
        return 0.0
    return min(float(((sign * change > 0) & (sign * change <= NOISE_LEVELS)).mean()) for sign in (1, -1))
