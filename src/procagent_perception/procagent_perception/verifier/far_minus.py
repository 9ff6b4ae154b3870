"""Finds a minus sign that stands apart from its number, as on a tared scale. A text detector passes it by."""

import cv2
import numpy as np

from procagent_runtime.io.images import Pixels

from .text_recognition import ROW_PX, Row

REACH = 4  # in heights of the row, as are the three below
WIDTH, THICKNESS, LEVEL = (0.12, 0.7), 0.2, (0.25, 0.8)
SPECK_PX = 6
SHADING = 0.1  # of the digits' contrast; a greater change on the way to the bar is the display's edge


def has_far_minus(frame: Pixels, row: Row) -> bool:
    """Whether the nearest mark before the row, in the ink of its digits, is a short bar at half their height."""
    grey = cv2.cvtColor(row.strip(frame, REACH, 1.0), cv2.COLOR_RGB2GRAY).astype(np.float32)
    start = REACH * ROW_PX
    digits = grey[:, start:-start]
    ground = np.median(digits)
    ink = max(np.percentile(digits, (2, 98)), key=lambda level: abs(level - ground))
    is_ink = np.abs(grey[:, :start] - ink) < np.abs(grey[:, :start] - ground)
    _, _, boxes, _ = cv2.connectedComponentsWithStats(is_ink.astype(np.uint8))
    marks = [box for box in np.asarray(boxes)[1:] if box[cv2.CC_STAT_AREA] >= SPECK_PX]
    if not marks:
        return False
    left, top, width, height, area = max(marks, key=lambda box: box[cv2.CC_STAT_LEFT] + box[cv2.CC_STAT_WIDTH])
    # A piece of a digit has more ink above or below it, or reaches the row.
    stands_alone = left + width < start and is_ink[:, left : left + width].sum() < area + SPECK_PX
    is_bar = WIDTH[0] < width / ROW_PX < WIDTH[1] and height < min(THICKNESS * ROW_PX, width / 1.5)
    between = np.median(grey[:, left + width : start + 1], axis=0)
    is_on_display = np.abs(between - ground).max() < SHADING * abs(ink - ground)
    return bool(stands_alone and is_on_display and is_bar and LEVEL[0] < (top + height / 2) / ROW_PX < LEVEL[1])
