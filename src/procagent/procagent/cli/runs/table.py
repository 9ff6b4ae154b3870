"""Prints aligned columns. Nothing is wrapped or cut short, so a line can be searched and an id copied."""

from collections.abc import Sequence

from rich.cells import cell_len

from procagent_runtime.io.text import printable


def print_table(lines: Sequence[Sequence[str]], indent: str = "") -> None:
    cells = [[printable(text) for text in line] for line in lines]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    for line in cells:
        padded = (text + " " * (width - cell_len(text)) for text, width in zip(line, widths, strict=True))
        print(indent + "  ".join(padded).rstrip())
