"""Reads CSV as editors and spreadsheets save it, and writes it so that they can safely open it."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from procagent_fsm.model.procedure import fold_label
from procagent_runtime.errors import InputError
from procagent_runtime.io.text import read_text

LARGEST_TABLE = 10_000_000
COMMENT = re.compile(r"#(?![A-Z/0]+[!?]?$)")  # unlike a spreadsheet's #REF!
FORMULA = re.compile(r"\s*[=+\-@]")


def read_table(path: Path, columns: Sequence[str], kind: str) -> Iterator[tuple[str, dict[str, str]]]:
    """Each row's place for messages, and its cells. `kind` names the file, as in "a step file"."""
    text = read_text(path, LARGEST_TABLE)
    for delimiter in ",;\t|":
        try:
            reader = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True)
            rows = [(reader.line_num, [cell.strip() for cell in row]) for row in reader]
        except csv.Error as error:
            raise InputError(f"{path}, line {reader.line_num}: {error}") from None
        for at, (_, header) in enumerate(rows):
            names = [fold_label(cell).replace(" ", "_") for cell in header]
            if set(columns) <= set(names):
                body = [
                    (n, row) for n, row in rows[at + 1 :] if any(row) and row != header and not COMMENT.match(row[0])
                ]
                if not body:
                    raise InputError(f"{path}: there are no rows under the header")
                return (_cells(f"{path}, line {line}", names, row) for line, row in body)
    raise InputError(f"{path}, line 1: {kind} needs the header {','.join(columns)}")


def as_csv(rows: Sequence[Mapping[str, object]]) -> str:
    """The rows as CSV. Text that a spreadsheet would run as a formula gets an apostrophe."""
    columns, text = list(dict.fromkeys(name for row in rows for name in row)), io.StringIO()
    lines: Iterable[Iterable[object]] = (columns, *([row.get(name) for name in columns] for row in rows))
    csv.writer(text).writerows(
        [f"'{c}" if isinstance(c, str) and FORMULA.match(c) else c for c in line] for line in lines
    )
    return text.getvalue()


def _cells(place: str, names: list[str], row: list[str]) -> tuple[str, dict[str, str]]:
    if any(row[len(names) :]):
        raise InputError(f"{place}: this row has more cells than the header; put quotes round any that holds a comma")
    return place, dict.fromkeys(names, "") | dict(zip(names, row, strict=False))
