"""Finding paragraphs, lists, headings and tables without rules in a document's lines."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby, pairwise
from statistics import median

from procagent_runtime.language import word_pattern

from .blocks import HEADING_WORDS, UNSTYLED, Block, marker_of, rows_of
from .lines import Line, Piece, joined

LARGER = 1.14  # than the body's type, for a heading
PARAGRAPH_GAP = 0.3  # of the type's size, beyond the usual gap between lines


@dataclass
class _Paragraph:
    """The lines of one paragraph, and where the text of its first begins after any number or bullet."""

    lines: list[Piece] = field(default_factory=list)
    place: str = ""

    @property
    def text(self) -> str:
        text = ""
        for line in self.lines:
            is_broken = re.search(r"\w-$", text)
            is_one_word = re.search(r"[a-z]{2}-$", text) and line.text[:1].islower()
            text = f"{text[:-1] if is_one_word else text}{'' if is_broken else ' '}{line.text}"
        return text.strip()


def laid_out(content: Sequence[Line | Block], is_size_known: bool = True) -> list[Block]:
    """The blocks of some lines, with those that are known already kept in their places."""
    lines = [one.whole for one in content if isinstance(one, Line)]
    sizes = [line.size for line in lines for _ in range(len(line.text) // 10 + 1)]
    body = median(sizes) if sizes else 1.0
    gaps = sorted(b.top - a.bottom for a, b in pairwise(lines) if b.text[:1].islower() and b.middle > a.middle)
    usual_gap = gaps[len(gaps) // 2] if gaps else 0.2 * body
    page = _Page(body, usual_gap, max((line.right for line in lines), default=0), is_size_known)
    blocks: list[Block] = []
    for is_text, run in groupby(content, lambda one: isinstance(one, Line)):
        items = list(run)
        if is_text:
            blocks += page.blocks([_with_marker_joined(one) for one in items if isinstance(one, Line)])
        else:
            blocks += [one for one in items if isinstance(one, Block)]
    return _with_heading_levels(blocks, page.heading_sizes)


class _Page:
    """What is usual in a document: the size of its type, the gap between lines and the right margin."""

    def __init__(self, body: float, usual_gap: float, margin: float, is_size_known: bool) -> None:
        self._body, self._usual_gap, self._margin, self._is_size_known = body, usual_gap, margin, is_size_known
        self._indents: list[float] = []  # of the items that the next paragraph may lie within
        self.heading_sizes: dict[Block, float] = {}

    def blocks(self, lines: list[Line]) -> Iterator[Block]:
        paragraph, at = _Paragraph(), 0
        while at < len(lines):
            if table := _table_at(lines, at):
                yield from self._finished(paragraph)
                yield from rows_of(_cells_of(table))
                paragraph, at = _Paragraph(), at + len(table)
                continue
            line = lines[at].whole
            if not (paragraph.lines and self._continues(paragraph, line)):
                yield from self._finished(paragraph)
                paragraph = _Paragraph(place=lines[at].place)
            paragraph.lines.append(line)
            at += 1
        yield from self._finished(paragraph)

    def _continues(self, paragraph: _Paragraph, line: Piece) -> bool:
        last = paragraph.lines[-1]
        is_open = bool(word_pattern("manuals.unfinished").search(last.text))
        is_indented = line.left > paragraph.lines[0].left + self._body / 2
        if marker_of(line.text) and not (is_open and (is_indented or not marker_of(paragraph.lines[0].text))):
            return False
        if word_pattern("manuals.warning").match(line.text) or self._is_large(last) != self._is_large(line):
            return False
        if self._is_large(line):
            return abs(line.size / last.size - 1) < 0.05 and 0 < line.middle - last.middle < 1.35 * line.size
        is_near = 0 < line.middle - last.middle < self._body * (1 + PARAGRAPH_GAP) + self._usual_gap
        if line.text[:1].islower() or is_open:
            return is_near or (last.text[-1] not in ".!?:" and (line.middle < last.middle or is_open))
        first_word = (line.right - line.left) * (len(line.text.split()[0]) + 1) / len(line.text)
        is_full = last.right + first_word > self._margin - self._body
        # With no stop before a capital, it is a list of one instruction a line.
        is_running_on = last.text[-1] in ".!?:)" or not line.text[:1].isupper() or line.text[1:2].isupper()
        hangs = is_indented and marker_of(paragraph.lines[0].text) is not None
        return is_near and ((is_full and is_running_on) or hangs)

    def _is_large(self, line: Piece) -> bool:
        return line.size > self._body * (LARGER if self._is_size_known else LARGER**2)

    def _finished(self, paragraph: _Paragraph) -> Iterator[Block]:
        if not paragraph.lines:
            return
        first, text = paragraph.lines[0], paragraph.text
        is_bold = all(line.is_bold for line in paragraph.lines) and len(text.split()) <= HEADING_WORDS
        is_title = text[-1] not in ".!?,;" and len(text.split()) <= 2 * HEADING_WORDS and not text[:1].islower()
        is_marked = (marked := marker_of(text)) is not None
        is_set_apart = is_bold or (self._is_large(first) and (self._is_size_known or not is_marked))
        if is_set_apart and is_title and not (marked and not marked[0]):
            self._indents = []
            heading = Block("heading", text.rstrip(":"), paragraph.place, UNSTYLED)
            self.heading_sizes[heading] = first.size if self._is_large(first) else 0
            yield heading
            return
        # Numbers may be set flush right, so that "10." begins further left than "9.".
        slack = self._body * (0.8 if is_marked else 0.4)
        self._indents = [indent for indent in self._indents if first.left > indent + slack]
        yield Block("paragraph", text, paragraph.place, len(self._indents))
        self._indents += [first.left] if is_marked else []


def _with_heading_levels(blocks: list[Block], sizes: dict[Block, float]) -> list[Block]:
    """The larger a heading's type, the higher its level."""
    levels: dict[float, int] = {}
    level, above = 0, float("inf")
    for size in sorted(filter(None, set(sizes.values())), reverse=True):
        if size * 1.08 < above:
            level, above = min(level + 1, UNSTYLED - 1), size
        levels[size] = level
    return [replace(one, level=levels[sizes[one]]) if sizes.get(one) else one for one in blocks]


def _with_marker_joined(line: Line) -> Line:
    """A number or a bullet is often a tab away from its text, and is no cell."""
    first, *rest = line.pieces
    marked = marker_of(f"{first.text} X")
    return Line((joined([first, rest[0]]), *rest[1:]), line.place) if rest and marked and marked[1] == "X" else line


def _table_at(lines: list[Line], start: int) -> list[Line]:
    """The lines of a table that begins here: two or more whose pieces keep to the first one's columns."""
    head, table = lines[start].pieces, [lines[start]]
    for line in lines[start + 1 :] if len(head) > 1 else ():
        columns, above = [_column_of(piece, head) for piece in line.pieces], table[-1].whole
        is_near = line.whole.top - above.bottom < (3 if len(columns) > 1 else 0.5) * above.size
        is_within = all(
            piece.right < head[c + 1].right for piece, c in zip(line.pieces, columns, strict=True) if c + 1 < len(head)
        )
        if not (is_near and is_within) or (columns == [0] and marker_of(line.whole.text)):
            break
        table.append(line)
    return table if sum(len(line.pieces) > 1 for line in table) > 1 else []


def _column_of(piece: Piece, head: Sequence[Piece]) -> int:
    def overlap(column: int) -> tuple[bool, float]:
        is_flush = abs(piece.left - head[column].left) < piece.size / 2
        return is_flush, min(piece.right, head[column].right) - max(piece.left, head[column].left)

    return max(range(len(head)), key=overlap)


def _cells_of(table: list[Line]) -> list[tuple[str, list[str]]]:
    """Each row's place and cells. A line carries on the row above if it has no first cell, or that runs on."""
    head, rows = table[0].pieces, list[tuple[str, list[str]]]()
    for line in table:
        cells = [""] * len(head)
        for piece in line.pieces:
            cells[_column_of(piece, head)] += f" {piece.text}"
        cells = [cell.strip() for cell in cells]
        runs_on = cells[0][:1].islower() and len(rows) > 1 and not rows[-1][1][0][:1].islower()
        if rows and (runs_on or not cells[0] or not any(cells[1:])):
            rows[-1] = (rows[-1][0], [f"{a} {b}".strip() for a, b in zip(rows[-1][1], cells, strict=True)])
        else:
            rows.append((line.place, cells))
    return rows
