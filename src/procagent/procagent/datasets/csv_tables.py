"""Reads CSV as editors and spreadsheets save it, and writes it so that they can safely open it."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from procagent_fsm.model.procedure import fold_label
from procagent_runtime.errors import InputError
from procagent_runtime.io.text import read_text

LARGEST_TABLE = 10_000_000
DELIMITERS = ",;\t|"
COMMENT = re.compile(r"#(?![A-Z/0]+[!?]?$)")  # unlike a spreadsheet's #REF!
FORMULA = re.compile(r"\s*[=+\-@]")


@dataclass(frozen=True)
class Row:
    """One row of a table, with its place for messages."""

    place: str
    cells: list[str]


def read_table(path: Path, columns: Sequence[str], kind: str) -> Iterator[tuple[str, dict[str, str]]]:
    """Each row's place, and its cells by the header's names. `kind` names the file, as in "a list of questions"."""
    text = read_text(path, LARGEST_TABLE)
    for delimiter in DELIMITERS:
        rows = split_rows(path, text, delimiter)
        for place, header in enumerate(rows):
            names = [fold_label(cell).replace(" ", "_") for cell in header.cells]
            if set(columns) <= set(names):
                return ((row.place, dict(zip(names, row.cells, strict=True))) for row in rows_under(path, rows, place))
    raise InputError(f"{path}, line 1: {kind} needs the header {','.join(columns)}")


def split_rows(path: Path, text: str, delimiter: str) -> list[Row]:
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True)
    rows, line = [], 1
    try:
        for cells in reader:
            rows.append(Row(f"{path}, line {line}", [cell.strip() for cell in cells]))
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{path}, line {line}: {error}") from None
    return rows


def rows_under(path: Path, rows: Sequence[Row], place: int) -> list[Row]:
    """The rows under a header that hold anything, each as wide as it."""
    header = rows[place].cells
    body = [row for row in rows[place + 1 :] if any(row.cells) and row.cells != header]
    if not (body := [row for row in body if not COMMENT.match(row.cells[0])]):
        raise InputError(f"{path}: there are no rows under the header")
    for row in body:
        if any(_has_swallowed_a_row(cell, len(header)) for cell in row.cells):
            raise InputError(f"{row.place}: a quote is opened here, and not closed before the next row")
        if any(row.cells[len(header) :]):
            raise InputError(
                f"{row.place}: this row has more cells than the header; put quotes round any that holds a comma"
            )
    return [Row(row.place, (row.cells + [""] * len(header))[: len(header)]) for row in body]


def as_csv(rows: Sequence[Mapping[str, object]]) -> str:
    """The rows as CSV. Text that a spreadsheet would run as a formula gets an apostrophe."""
    columns, text = list(dict.fromkeys(name for row in rows for name in row)), io.StringIO()
    lines: Iterable[Iterable[object]] = (columns, *([row.get(name) for name in columns] for row in rows))
    csv.writer(text).writerows(
        [f"'{c}" if isinstance(c, str) and FORMULA.match(c) else c for c in line] for line in lines
    )
    return text.getvalue()


def _has_swallowed_a_row(cell: str, width: int) -> bool:
    """Whether a later line of a cell has the look of a row: its separators, and a number."""
    lines = (line for line in cell.splitlines()[1:] if re.search(r"\d", line))
    return any(line.count(delimiter) >= max(2, width - 2) for line in lines for delimiter in DELIMITERS)
