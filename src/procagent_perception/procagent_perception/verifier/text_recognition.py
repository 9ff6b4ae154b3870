"""Finds and reads rows of text in a frame, with the two models that come with RapidOCR.

RapidOCR's own pipeline is made for pages: it scales a frame up, and pads every line to 320 pixels.
"""

from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from rapidocr.ch_ppocr_det.utils import DBPostProcess

from procagent_runtime.io.images import Pixels, resize, size_within
from procagent_runtime.models.onnx_session import open_session

SEARCH_PX = (384, 160)  # large digits fall apart into segments or dots, unless the frame is made very small
STRIDE_PX = 32
ROW_PX = 48  # the height at which the recognizer reads


@dataclass(frozen=True)
class Row:
    """A row of text in a frame."""

    corners: NDArray[np.float32]  # clockwise from the top left

    @property
    def height(self) -> float:
        return float(np.linalg.norm(self.corners[3] - self.corners[0]))

    @property
    def width(self) -> float:
        return float(np.linalg.norm(self.corners[1] - self.corners[0]))

    def gaps_to(self, other: "Row") -> tuple[float, float]:
        """The space to another row, along this one and across it; negative where they overlap."""
        ours, theirs = self._levelled(self.corners), self._levelled(other.corners)
        along, across = np.maximum(ours.min(axis=0), theirs.min(axis=0)) - np.minimum(
            ours.max(axis=0), theirs.max(axis=0)
        )
        return float(along), float(across)

    def joined(self, other: "Row") -> "Row":
        """The row that holds both, at this one's slope."""
        points = self._levelled(np.vstack([self.corners, other.corners]))
        (left, top), (right, bottom) = points.min(axis=0), points.max(axis=0)
        return Row(np.array([(left, top), (right, top), (right, bottom), (left, bottom)], np.float32) @ self._axes)

    def strip(self, frame: Pixels, margin: float, squeeze: float) -> Pixels:
        """The row, level and at the recognizer's height, with `margin` heights of the frame on either side."""
        height = max(ROW_PX, round(self.height))
        left = margin * height
        right = left + self.width / self.height * height
        level = np.array([(left, 0), (right, 0), (right, height), (left, height)], np.float32)
        warp, width = cv2.getPerspectiveTransform(self.corners, level), round(right + left)
        flat = cv2.warpPerspective(frame, warp, (width, height), borderMode=cv2.BORDER_REPLICATE)
        return resize(flat, max(ROW_PX, round(width * squeeze * ROW_PX / height)), ROW_PX)

    @property
    def _axes(self) -> NDArray[np.float32]:
        x, y = (self.corners[1] - self.corners[0]) / self.width
        return np.array([(x, y), (-y, x)], np.float32)

    def _levelled(self, points: NDArray[np.float32]) -> NDArray[np.float32]:
        return points @ self._axes.T


class TextRecognizer:
    """The text detector and the line recognizer."""

    def __init__(self, threads: int) -> None:
        models = Path(str(files("rapidocr") / "models"))
        self._detector, self._recognizer = (
            open_session(max(models.glob(f"*_{kind}_*.onnx")), threads) for kind in ("det", "rec")
        )
        self._letters = ["", *self._recognizer.get_modelmeta().custom_metadata_map["character"].splitlines(), " "]
        self._boxes = DBPostProcess(thresh=0.3, box_thresh=0.4, unclip_ratio=1.6, use_dilation=True)

    def rows(self, frame: Pixels) -> list[Row]:
        """The rows of text, tallest first. A number and the smaller unit beside it are one row."""
        height, width = frame.shape[:2]
        pieces: list[Row] = []
        for search_px in SEARCH_PX:
            size = (STRIDE_PX * max(1, round(side / STRIDE_PX)) for side in size_within(width, height, search_px))
            boxes, _ = self._boxes(_run(self._detector, resize(frame, *size)), (height, width))
            found = [Row(np.asarray(box, np.float32)) for box in boxes]
            # The coarser search runs rows together, so it only adds what is much longer than anything found there.
            pieces += [new for new in found if not _is_covered(new, pieces)]
        rows: list[Row] = []
        for piece in sorted(pieces, key=lambda piece: -piece.width * piece.height):
            same = next((i for i, row in enumerate(rows) if _is_in_line(row, piece)), None)
            if same is None:
                rows.append(piece)
            else:
                rows[same] = rows[same].joined(piece)
        return sorted(rows, key=lambda row: -row.height)

    def read(self, strip: Pixels) -> tuple[str, float]:
        """The text of a strip, and the probability of its least likely digit."""
        odds = _run(self._recognizer, strip)[0]
        best = odds.argmax(axis=1)
        starts = np.flatnonzero(np.diff(best, prepend=-1))
        letters = [self._letters[letter] for letter in best[starts]]
        peaks = np.maximum.reduceat(odds.max(axis=1), starts)
        digits = [float(peak) for letter, peak in zip(letters, peaks, strict=True) if letter.isdigit()]
        return "".join(letters).strip(), min(digits, default=1.0)


def _is_covered(row: Row, others: list[Row]) -> bool:
    overlaps = (row.gaps_to(other) for other in others)
    return sum(-along for along, across in overlaps if along < 0 and across < -row.height / 4) > 0.7 * row.width


def _is_in_line(row: Row, piece: Row) -> bool:
    along, across = row.gaps_to(piece)
    return along < row.height / 2 and across < -0.6 * min(row.height, piece.height)


def _run(session: Any, image: Pixels) -> NDArray[np.float32]:
    batch = image[None, ..., ::-1].transpose(0, 3, 1, 2).astype(np.float32) / 127.5 - 1
    return np.asarray(session.run(None, {session.get_inputs()[0].name: batch})[0])
