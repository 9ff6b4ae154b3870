"""Blocks from plain text, which is laid out like a page whose letters are all one size."""

import re

from .blocks import Block, tidy
from .layout import laid_out
from .lines import Line, Piece

WIDTH = 0.6  # of a letter, whose height is 1
RULE = re.compile(r"[\s|+]*[-=_~*#][-=_~*#|+:\s]{2,}")
# Two spaces part cells, but not after a full stop, where typists put them.
CELL = re.compile(r"[^\s|](?:[^\s|]| (?=[^\s|])|(?<=[.!?:])  (?=[^\s|]))*")
STRUCK_OR_COMMENTED = re.compile(r"<!--.*?-->|~~[^~\n]+~~", re.DOTALL)


def text_blocks(text: str) -> list[Block]:
    rows = STRUCK_OR_COMMENTED.sub(lambda match: "\n" * match[0].count("\n"), text).splitlines()
    content: list[Line | Block] = []
    for number, (row, below) in enumerate(zip(rows, [*rows[1:], ""], strict=False), 1):
        place, cells = f"line {number}", _cells(row)
        if RULE.fullmatch(row) or not cells:
            continue
        is_underlined = len(cells) == 1 and len(set(below.strip())) == 1 and RULE.fullmatch(below)
        if hashes := re.match(r"(#{1,6}) (.*\w.*)", row):
            content.append(Block("heading", tidy(hashes[2]), place, len(hashes[1])))
        elif is_underlined and row.strip()[-1] != ".":
            content.append(Block("heading", tidy(row), place, 1 if "=" in below else 2))
        else:
            pieces = (Piece(cell, at * WIDTH, number, (at + len(cell)) * WIDTH, number + 1) for at, cell in cells)
            content.append(Line(tuple(pieces), place))
    return laid_out(content)


def _cells(row: str) -> list[tuple[int, str]]:
    """Each run of text, with its column. Cells between tabs or bars are set far apart, since they need not line up."""
    for mark in "|\t":
        if len(parts := row.strip().strip(mark).split(mark)) > 1 and not re.match(r"\W*\w{0,3}[.)]?\t[^\t]*$", row):
            return [(1000 * i, tidy(part)) for i, part in enumerate(parts) if tidy(part)]
    return [
        (cell.start(), tidy(cell[0])) for cell in CELL.finditer(row.expandtabs(4).replace("\t", " ")) if tidy(cell[0])
    ]
