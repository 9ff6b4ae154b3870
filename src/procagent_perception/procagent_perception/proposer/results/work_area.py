"""Finds the work area: the place that the hands leave last, and that looks different after every step."""

from dataclasses import dataclass
from itertools import pairwise
from typing import cast

import cv2
import numpy as np
from numpy.typing import NDArray

from .appearance import Floats, blurred, filled
from .stills import Still

CHANGED = 0.15  # in log colour
STANDS_OUT = 0.3
SLACK = 5  # width of the neighbourhood within which two stills may be out of register
REACH = 41  # width of the neighbourhood within which changes count as being at one place
SMALLEST_CHANGE = 40  # pixels that count as a whole change
SMALLEST_WIDTH, LARGEST_WIDTH = 32, 240  # of a workpiece
MARGIN = 0.2  # of the workpiece's longer side, all around it


@dataclass(frozen=True)
class WorkArea:
    """The centre and size of the workpiece at its largest, in the stills of one take, and that still's index."""

    x: float
    y: float
    width: float
    height: float
    largest: int

    @property
    def side(self) -> float:
        """The side of a square view of it, with its margin."""
        return max(self.width, self.height) * (1 + 2 * MARGIN)


def find_work_area(stills: list[Still]) -> WorkArea | None:
    changes = [_changed(earlier.image, later.image) for earlier, later in pairwise(stills)]
    # Each step has one vote at a place, so that a large change at a few steps loses to a small one at all of them.
    votes = np.mean([np.minimum(_share(change) * REACH**2 / SMALLEST_CHANGE, 1) for change in changes], axis=0)
    touches = [_share(_changed(frame, still.image)) for still in stills for frame in still.before]
    if not touches:
        return None
    score = blurred(votes**2 * np.sqrt(np.mean(touches, axis=0)), REACH / 4)
    y, x = np.unravel_index(score.argmax(), score.shape)
    if votes[y, x] < 0.5:
        return None
    # A workpiece that is put together is largest at the end, and one that is taken apart at the start.
    ever_changed = np.max(changes, axis=0) > 0
    areas = [area for index in (len(stills) - 1, 0) if (area := _extent(stills, index, ever_changed, int(x), int(y)))]
    area = max(areas, key=lambda area: area.width * area.height, default=None)
    return area if area and max(area.width, area.height) <= LARGEST_WIDTH else None


def _extent(stills: list[Still], index: int, ever_changed: NDArray[np.bool_], x: int, y: int) -> WorkArea | None:
    """What stands out from its surroundings near a point of one still, and is not there throughout."""
    image = filled(stills[index].image)
    around = image[max(0, y - 2 * REACH) : y + 2 * REACH, max(0, x - 2 * REACH) : x + 2 * REACH]
    stands_out = np.linalg.norm(image - np.median(around, axis=(0, 1)), axis=2) > STANDS_OUT
    workpiece = (stands_out & ever_changed).astype(np.uint8)
    joined = cv2.morphologyEx(workpiece, cv2.MORPH_CLOSE, np.ones((15, 15), np.uint8))
    _, labels, boxes, _ = cv2.connectedComponentsWithStats(joined)
    near = labels[max(0, y - REACH // 2) : y + REACH // 2, max(0, x - REACH // 2) : x + REACH // 2]
    if not near.any():
        return None
    left, top, width, height, _ = boxes[np.bincount(near[near > 0]).argmax()].tolist()
    return WorkArea(left + width / 2, top + height / 2, max(width, SMALLEST_WIDTH), max(height, SMALLEST_WIDTH), index)


def _changed(first: Floats, second: Floats) -> Floats:
    """1 where a colour in either image is found nowhere nearby in the other, else 0."""
    seen = np.isfinite(first[..., 0] + second[..., 0])
    if not seen.any():
        return np.zeros(seen.shape, np.float32)
    # Light varies slowly across the picture, so a wide median of the difference measures it.
    light = cv2.medianBlur(filled((second - first)[::32, ::32]), 5)
    first, second = np.nan_to_num(first + cv2.resize(light, seen.shape[::-1])), np.nan_to_num(second)
    kernel = np.ones((SLACK, SLACK), np.uint8)
    excess = np.zeros_like(first)
    for one, other in ((first, second), (second, first)):
        excess = np.maximum(excess, np.maximum(one - cv2.dilate(other, kernel), cv2.erode(other, kernel) - one))
    return cast(Floats, (seen & (cv2.transform(excess**2, np.ones((1, 3))) > CHANGED**2)).astype(np.float32))


def _share(changed: Floats) -> Floats:
    return cast(Floats, np.clip(cv2.blur(changed, (REACH, REACH)), 0, 1))
