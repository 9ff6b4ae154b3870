"""What a page's picture shows: which words can be seen, which are struck out, and the cells of ruled tables."""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from procagent_runtime.io.images import Pixels

from .lines import Piece

CONTRAST = 40  # of 255, between ink and its ground
SHORTEST_RULE = 0.012  # of the page's height


@dataclass(frozen=True)
class Box:
    """A rectangle on the page."""

    left: float
    top: float
    right: float
    bottom: float

    def holds(self, piece: Piece) -> bool:
        return self.left <= (piece.left + piece.right) / 2 <= self.right and self.top <= piece.middle <= self.bottom


class PageImage:
    """One rendered or scanned page. All boxes are in its pixels."""

    def __init__(self, pixels: Pixels) -> None:
        self.pixels = pixels
        self._grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
        self._ink = cv2.adaptiveThreshold(self._grey, 1, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY_INV, 31, 15)

    def shows(self, word: Piece, is_boxed_exactly: bool = False) -> bool:
        """Whether a word is there to be read: not white on white, covered, off the page or struck out."""
        rows, columns = (
            slice(max(0, round(a)), max(0, round(b))) for a, b in ((word.top, word.bottom), (word.left, word.right))
        )
        grey = self._grey[rows, columns]
        if grey.shape[0] < 5 or not grey.size or int(grey.max()) - int(grey.min()) < CONTRAST:
            return False
        height, width = grey.shape
        ink = np.abs(grey.astype(int) - int(np.median(np.concatenate([grey[0], grey[-1]])))) > CONTRAST
        middle = ink[round(0.35 * height) : round(0.68 * height)]
        is_struck = bool(((middle[:-1] | middle[1:]).mean(axis=1) > 0.985).any())
        # The bars of a letter or two can pass for a stroke, but no digit's reach across its whole width.
        is_telling = len(word.text) > 2 or width > 0.9 * height or (is_boxed_exactly and word.text.isdecimal())
        return not (is_struck and is_telling and any(map(str.isalnum, word.text)))

    def tables(self) -> Iterator[list[list[Box]]]:
        """The cells of each table that has rules both ways, by row."""
        length = round(SHORTEST_RULE * len(self._ink))
        across = cv2.morphologyEx(self._ink, cv2.MORPH_OPEN, np.ones((1, 2 * length), np.uint8))
        down = cv2.morphologyEx(self._ink, cv2.MORPH_OPEN, np.ones((length, 1), np.uint8))
        rules = cv2.dilate(across | down, np.ones((5, 5), np.uint8))
        contours, tree = cv2.findContours(rules, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
        grids: dict[int, list[Box]] = {}
        for contour, links in zip(contours, tree[0] if tree is not None else (), strict=True):
            x, y, width, height = cv2.boundingRect(contour)
            if links[3] >= 0 and min(width, height) > length / 2:
                grids.setdefault(int(links[3]), []).append(Box(x, y, x + width, y + height))
        for cells in grids.values():
            tops, lefts = (
                _edges([cell.top for cell in cells], length / 2),
                _edges([cell.left for cell in cells], length / 2),
            )
            if len(tops) > 1 and len(lefts) > 1:
                yield [[_cell_at(cells, left, top, length / 2) for left in lefts] for top in tops]


def _edges(values: list[float], slack: float) -> list[float]:
    edges: list[float] = []
    for value in sorted(values):
        if not edges or value - edges[-1] > slack:
            edges.append(value)
    return edges


def _cell_at(cells: list[Box], left: float, top: float, slack: float) -> Box:
    """The cell at a corner of the grid. One that spans rows is in each, and one that spans columns in its first."""
    found = (cell for cell in cells if abs(cell.left - left) <= slack and cell.top - slack <= top < cell.bottom - slack)
    return next(found, Box(0, 0, 0, 0))
