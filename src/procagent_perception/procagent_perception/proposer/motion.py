"""Optical flow between a camera's frames, and whether anything in view is moving."""

import math
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from procagent_perception.encoders.vectors import Vectors
from procagent_perception.frames import Frame, Thinner
from procagent_runtime.io.images import resize

SIDE, GRID = 128, 32  # flow is found at the first size, and kept at the second
MOST_FPS = 10.0
CLEAR_CHANGE = 0.03  # of brightness. Where a picture changes less, its flow is mostly a guess
NOISE_LEVELS = 10  # of 255. Averaged down, a camera's noise stays below this
WIDESPREAD = 0.5  # of the picture's width and height. A change within less is not the camera's
MOST_SHAKE = 12  # pixels of `SIDE`, from one frame to the next
STILL_S = 3.0


@dataclass(frozen=True)
class Motion:
    """What moved since the frame before, on a grid."""

    t_s: float
    flow: Vectors  # by row and column: across and down, in sides of the picture a second
    certainty: Vectors  # by row and column, from 0 to 1


class MotionMeter:
    """Measures the optical flow of one camera's frames, in their order."""

    def __init__(self) -> None:
        self._finder = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_FAST)
        self._finder.setFinestScale(1)
        self._thinner = Thinner(MOST_FPS)
        self._last: Frame | None = None
        self._still_s = math.inf

    @property
    def is_still(self) -> bool:
        """Whether nothing has moved for some seconds, or ever."""
        return self._still_s >= STILL_S

    def add(self, frame: Frame) -> Motion | None:
        """What moved since the frame before. None for the first frame, and for a fast camera's spare ones."""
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
    """Whether any spot has changed by more than noise, a change of light and a shaking camera explain."""
    old, new = _shrunk(before, SIDE // 2), _shrunk(after, SIDE // 2)
    gain = (new.mean() + 1) / (old.mean() + 1)
    changed = np.argwhere(np.abs(new - gain * old) > NOISE_LEVELS)
    if not len(changed):
        return False
    if np.ptp(changed, axis=0).min() < WIDESPREAD * len(new):
        return True
    window = cv2.createHanningWindow((SIDE, SIDE), cv2.CV_32F)
    shake, _ = cv2.phaseCorrelate(before.astype(np.float32), after.astype(np.float32), window)
    across, down = np.clip(shake, -MOST_SHAKE, MOST_SHAKE)
    move = np.array([[1, 0, across], [0, 1, down]], np.float32)
    steadied = cv2.warpAffine(before.astype(np.float32), move, (SIDE, SIDE), borderMode=cv2.BORDER_REPLICATE)
    old = gain * _shrunk(steadied, SIDE // 2)
    # An edge never lies exactly where it did.
    edges = cv2.morphologyEx(old, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    margin = int(max(abs(across), abs(down)) / 2) + 2
    return bool((np.abs(new - old) - 0.2 * edges)[margin:-margin, margin:-margin].max() > NOISE_LEVELS)


def _shrunk(image: NDArray[Any], side: int) -> Vectors:
    return np.asarray(cv2.resize(np.asarray(image, np.float32), (side, side), interpolation=cv2.INTER_AREA), np.float32)
