"""Cuts a view of the work area from each still, following the workpiece where the hands have moved it."""

from dataclasses import replace
from itertools import pairwise
from typing import cast

import cv2
import numpy as np

from .appearance import (
    BLUR,
    VIEW_SIDE,
    Floats,
    blurred,
    centred,
    cut_view,
    filled,
    log_colours,
    square_pose,
    standard_size,
)
from .stills import Frame, Still
from .takes import ResultTake
from .work_area import STANDS_OUT, WorkArea

MASK_MARGIN = 0.13  # of the workpiece's longer side
FOLLOWED = 0.5  # correlation with the next result, below which the workpiece is taken not to have moved


def follow(stills: list[Still], area: WorkArea) -> list[WorkArea]:
    """The work area in each still, going out from the one in which there is the most to recognise."""
    direction = 1 if area.largest == 0 else -1
    side, reach = round(area.side), round(area.side / 2)
    areas = [area]
    for known, unknown in pairwise(stills[::direction]):
        last = areas[-1]
        template, around = _square(known, last, side), _square(unknown, last, side + 2 * reach)
        _, best, _, (x, y) = cv2.minMaxLoc(cv2.matchTemplate(around, template, cv2.TM_CCOEFF_NORMED))
        areas.append(replace(last, x=last.x + x - reach, y=last.y + y - reach) if best >= FOLLOWED else last)
    return areas[::direction]


def pose_in(frame: Frame, area: WorkArea) -> Floats:
    """The work area's pose in a frame. It is never skewed, since a homography is unsure far from its keypoints."""
    corners = np.array([[[-1, 0], [1, 0], [0, -1], [0, 1]]]) * area.side / 2 + (area.x, area.y)
    left, right, top, bottom = cv2.perspectiveTransform(corners, frame.homography)[0]
    (x, y), across = (left + right + top + bottom) / 4, right - left
    side = float(np.linalg.norm(across) + np.linalg.norm(bottom - top)) / 2
    return square_pose(x, y, side, np.degrees(np.arctan2(across[1], across[0])))


def view_of(take: ResultTake, still: Still, area: WorkArea) -> Floats:
    """The work area in the frame nearest to the median, which is as free of hands and is sharper."""
    sigma = BLUR * area.side / VIEW_SIDE
    images = (blurred(log_colours(standard_size(take.pixels[frame.index])), sigma) for frame in still.frames)
    views = [cut_view(image, pose_in(frame, area)) for image, frame in zip(images, still.frames, strict=True)]
    median = np.median(views, axis=0)
    return min(views, key=lambda view: float(np.square(centred(view - median)).sum()))


def mask_of(view: Floats, area: WorkArea) -> Floats:
    """1 on the workpiece and just around it, and 0 on what may be different another day."""
    y, x = np.abs(np.indices((VIEW_SIDE, VIEW_SIDE)) - (VIEW_SIDE - 1) / 2) * area.side / VIEW_SIDE
    margin = MASK_MARGIN * max(area.width, area.height)
    near = (x < area.width / 2 + margin) & (y < area.height / 2 + margin)
    # What reaches in from outside, and stops short of the middle, is a neighbour of the workpiece.
    stands_out = np.linalg.norm(view - np.median(view, axis=(0, 1)), axis=2) > STANDS_OUT
    labels = cv2.connectedComponents(stands_out.astype(np.uint8))[1]
    at_border, in_middle = np.append(labels[[0, -1]], labels[:, [0, -1]]), labels[np.maximum(x, y) < area.side / 5]
    neighbours = stands_out & np.isin(labels, np.setdiff1d(at_border, in_middle))
    return cast(Floats, (near & (cv2.dilate(neighbours.astype(np.uint8), None) == 0)).astype(np.float32))


def _square(still: Still, area: WorkArea, side: int) -> Floats:
    shift = np.array([[1, 0, side / 2 - area.x], [0, 1, side / 2 - area.y]])
    return cast(Floats, cv2.warpAffine(filled(still.image), shift, (side, side), borderMode=cv2.BORDER_REPLICATE))
