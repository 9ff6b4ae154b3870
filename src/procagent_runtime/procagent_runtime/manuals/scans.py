"""Reading the words of a scanned page, with RapidOCR's own models."""

import math
from functools import cache
from statistics import median
from typing import Any

import cv2
import numpy as np

from procagent_runtime.io.images import Pixels

from .blocks import tidy
from .lines import Piece

WORTH_TURNING = 0.002  # radians


def recognised(pixels: Pixels) -> tuple[Pixels, list[Piece]]:
    """The page, set straight, and its words."""
    result = _engine()(np.ascontiguousarray(pixels[..., ::-1]), use_cls=False, return_word_box=True)
    if result.boxes is None:
        return pixels, []
    slopes = [math.atan2(*(box[1] - box[0])[::-1]) for box in result.boxes if box[1][0] - box[0][0] > len(pixels) / 6]
    slope, (height, width) = median(slopes) if slopes else 0.0, pixels.shape[:2]
    turn = cv2.getRotationMatrix2D((width / 2, height / 2), math.degrees(slope if abs(slope) > WORTH_TURNING else 0), 1)
    words = []
    for text, line, found in zip(result.txts, result.boxes, result.word_results, strict=True):
        corners = cv2.transform(np.array([line], np.float32), turn)[0]
        top, bottom = corners[:2, 1].mean(), corners[2:, 1].mean()
        boxes = [box for _, _, box in found if box is not None]
        # Its words' boxes only count if it has split the line as the spaces do.
        parts = zip(text.split(), boxes, strict=True) if len(boxes) == len(text.split()) else [(text, line)]
        for part, box in parts:
            across = cv2.transform(np.array([box], np.float32), turn)[0][:, 0]
            if tidy(part).strip("|"):  # a bar in the margin marks a change
                words.append(
                    Piece(tidy(part).lstrip("|"), float(across.min()), float(top), float(across.max()), float(bottom))
                )
    return np.asarray(cv2.warpAffine(pixels, turn, (width, height), borderValue=(255, 255, 255)), np.uint8), words


@cache
def _engine() -> Any:
    from rapidocr import RapidOCR

    return RapidOCR(params={"Global.log_level": "critical", "EngineConfig.onnxruntime.intra_op_num_threads": 2})
