"""Optical flow between a camera's frames, and whether anything in view is moving."""

import math
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from procagent_runtime.images import resize

from ..frames import Frame, Thinner
from .head import Vectors

SIDE, GRID = 128, 32  # flow is found at the first size, and kept at the second
MOST_FPS = 10.0
CLEAR_CHANGE = 0.03  # of brightness. Where a picture changes less, its flow is mostly a guess
NOISE_LEVELS = 10  # of 255. Averaged down, a camera's noise stays below this
STILL_S = 3.0


@dataclass(frozen=True)
class Motion:
    """What moved since the frame before, on a grid."""

    t_s: float
    flow: Vectors  # by row and column: across and down, in sides of the picture a second
    certainty: Vectors  # by row and column, from 0 to 1


class MotionMeter:
    def __init__(self) -> None:
        self._finder = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_FAST)
        self._finder.setFinestScale(1)
        self._thinner = Thinner(MOST_FPS)
        self._last: Frame | None = None
        self._still_s = math.inf

    @property
    def is_still(self) -> bool:
        """Nothing has moved for some seconds, or ever."""
        return self._still_s >= STILL_S

    def add(self, frame: Frame) -> Motion | None:
        """None for the first frame, and for those of a fast camera that are not needed."""
        if not self._thinner.admits(frame.t_s):
            return None
        grey = np.asarray(cv2.cvtColor(resize(frame.pixels, SIDE, SIDE), cv2.COLOR_RGB2GRAY), np.uint8)
        last, self._last = self._last, Frame(frame.t_s, grey)
        if last is None or frame.t_s <= last.t_s:
            return None
        flow = self._finder.calc(last.pixels, grey, None)
        shift = _shrunk(flow, GRID) / SIDE
        change = np.log(_shrunk(grey, 2 * GRID) + 10) - np.log(_shrunk(last.pixels, 2 * GRID) + 10)
        # Without its median, so that flicker and a camera's changes of exposure are not movement.
        certainty = np.minimum(_shrunk(np.abs(change - np.median(change)), GRID) / CLEAR_CHANGE, 1)
        self._still_s = 0.0 if _has_moved(last.pixels, grey) else self._still_s + frame.t_s - last.t_s
        return Motion(frame.t_s, np.asarray(shift / (frame.t_s - last.t_s), np.float32), certainty)


def _has_moved(before: NDArray[Any], after: NDArray[Any]) -> bool:
    """Whether any spot has changed by more than noise and a change of light explain."""
    old, new = _shrunk(before, 2 * GRID), _shrunk(after, 2 * GRID)
    return bool(np.abs(new - old * (new.mean() + 1) / (old.mean() + 1)).max() > NOISE_LEVELS)


def _shrunk(image: NDArray[Any], side: int) -> Vectors:
    return np.asarray(cv2.resize(np.asarray(image, np.float32), (side, side), interpolation=cv2.INTER_AREA), np.float32)
