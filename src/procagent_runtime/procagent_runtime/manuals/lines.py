"""Words and lines with their places on a page, for the formats that have nothing more: PDF, scans and plain text."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from statistics import median

WIDE_GAP = 0.9  # of the type's size; a wider gap in a line parts two cells or columns


@dataclass(frozen=True)
class Piece:
    """Some text and its box, measured from the page's top left corner."""

    text: str
    left: float
    top: float
    right: float
    bottom: float
    is_bold: bool = False

    @property
    def size(self) -> float:
        return self.bottom - self.top

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2


@dataclass(frozen=True)
class Line:
    """The pieces that stand side by side, with wide gaps between them."""

    pieces: tuple[Piece, ...]
    place: str

    @cached_property
    def whole(self) -> Piece:
        return joined(self.pieces)


def joined(pieces: Iterable[Piece]) -> Piece:
    parts = list(pieces)
    longest = [part for part in parts for _ in range(min(len(part.text), 40))] or parts
    top, bottom = median(part.top for part in longest), median(part.bottom for part in longest)
    text, is_bold = " ".join(part.text for part in parts), all(part.is_bold for part in parts)
    return Piece(text, min(part.left for part in parts), top, max(part.right for part in parts), bottom, is_bold)


def lines_of(pieces: Iterable[Piece], place: str) -> list[Line]:
    """The lines, from the top. A piece with no text is a struck-out word, which leaves no gap between cells."""
    rows: list[list[Piece]] = []
    for piece in sorted(pieces, key=lambda one: one.middle):
        if rows and abs(piece.middle - rows[-1][0].middle) < 0.5 * max(piece.size, rows[-1][0].size):
            rows[-1].append(piece)
        else:
            rows.append([piece])
    return [Line(runs, place) for runs in map(_runs, rows) if runs]


def _runs(row: list[Piece]) -> tuple[Piece, ...]:
    runs: list[list[Piece]] = []
    for piece in sorted(row, key=lambda one: one.left):
        if runs and piece.left - runs[-1][-1].right < WIDE_GAP * piece.size:
            runs[-1].append(piece)
        else:
            runs.append([piece])
    written = ([piece for piece in run if piece.text] for run in runs)
    return tuple(joined(run) for run in written if run)
