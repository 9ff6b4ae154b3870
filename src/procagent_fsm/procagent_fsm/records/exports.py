"""Many records as CSV or JSON, written as they are read. docs/records/formats.md describes both."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import asdict, astuple
from datetime import datetime
from typing import Any, TextIO

from procagent_runtime.io.text import printable

from .run_record import RunRecord, RunRow
from .step_times import run_duration_s, timed_steps
from .store import Records, RunFilter, task_versions
from .summary import TOPICS, is_judged

JSON_FORMAT = 1
BYTE_ORDER_MARK = "\ufeff"  # without it, Excel does not take the file for UTF-8
RUN = ("run", "task", "task_version", "station", "operator", "serial", "started", "utc_offset_h", "outcome")
RUN_COLUMNS = (
    *RUN,
    *("duration_s", "right_first_time", "mistakes", "rework", "questions", "trouble", "notes"),
    *("task_name", "task_sha256", "fit_sha256", "played"),
)
STEP_COLUMNS = (*RUN, "step", "title", "basis", "began_s", "done_s", "duration_s", "value", "number", "unit")

FORMULA_START = r"""\s*["=+\-@\uff1d\uff0b\uff0d\uff20]"""
WHOLE_NUMBER = re.compile(r"0|[1-9][0-9]{0,10}")  # which a spreadsheet shows as it is
# Letters that a spreadsheet reads as part of a number, a time or a date: some after a digit, and months anywhere.
NUMERIC_LETTERS = re.compile(r"(?<=\d) ?([etz]|[ap]m?)|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}")
MEASUREMENT = re.compile(r"(-?(?:0|[1-9][0-9]{0,10})(?:\.[0-9]+)?)(?: (.+))?")


def runs_csv(records: Records, wanted: RunFilter) -> Iterator[str]:
    """A line for each run. Like the next two, it yields a beginning, a piece for each run, and an end."""
    found = records.matching(wanted, (*TOPICS, "trouble", "amended"))
    return _csv(RUN_COLUMNS, ([_run_line(record)] for record in found))


def steps_csv(records: Records, wanted: RunFilter) -> Iterator[str]:
    """A line for each row of each run's report."""
    return _csv(STEP_COLUMNS, map(_step_lines, records.matching(wanted, ())))


def records_json(records: Records, wanted: RunFilter) -> Iterator[str]:
    """One document with the whole records, and the text of each task file that they name."""
    yield f'{{"format": {JSON_FORMAT}, "runs": ['
    versions: set[str] = set()
    for number, record in enumerate(records.matching(wanted)):
        yield (",\n" if number else "\n") + json.dumps(record_json(record))
        versions |= task_versions(record.entries)
    yield f'\n], "task_files": {json.dumps(records.task_files(versions), sort_keys=True)}}}\n'


def write_runs_csv(records: Records, wanted: RunFilter, out: TextIO) -> int:
    """Like the next two, it returns the number of runs."""
    return _write(runs_csv(records, wanted), out)


def write_steps_csv(records: Records, wanted: RunFilter, out: TextIO) -> int:
    return _write(steps_csv(records, wanted), out)


def write_json(records: Records, wanted: RunFilter, out: TextIO) -> int:
    return _write(records_json(records, wanted), out)


def row_json(row: RunRow) -> dict[str, Any]:
    fields = {name: value for name, value in vars(row).items() if name not in ("report", "is_pooled")}
    return fields | {"right_first_time": _right_first_time(row)}


def record_json(record: RunRecord) -> dict[str, Any]:
    steps = [asdict(step) for step in timed_steps(record)]
    entries = [vars(entry) | {"t_s": record.row.since_start_s(entry.stamp_s)} for entry in record.entries]
    return row_json(record.row) | {"steps": steps, "entries": entries}


def as_text(text: str) -> str:
    """The text, behind an apostrophe if a spreadsheet would run it, or turn it into a number, a date or a truth."""
    # Where the list separator is a semicolon, Excel begins a new cell after one.
    text = re.sub(f";(?={FORMULA_START})", ";'", printable(text))
    plain = text.strip().lower()
    looks_numeric = any(map(str.isdigit, plain)) and not any(map(str.isalpha, NUMERIC_LETTERS.sub("", plain)))
    is_changed = plain in ("true", "false") or (looks_numeric and not WHOLE_NUMBER.fullmatch(text))
    return f"'{text}" if is_changed or re.match(f"{FORMULA_START}|['#]", text) else text


def _write(pieces: Iterable[str], out: TextIO) -> int:
    count = 0
    for piece in pieces:
        out.write(piece)
        count += 1
    return count - 2  # the beginning and the end


def _csv(columns: tuple[str, ...], runs: Iterable[Iterable[list[Any]]]) -> Iterator[str]:
    yield BYTE_ORDER_MARK + ",".join(columns) + csv.excel.lineterminator
    for lines in runs:
        out = io.StringIO()
        csv.writer(out).writerows([as_text(cell) if isinstance(cell, str) else cell for cell in line] for line in lines)
        yield out.getvalue()
    yield ""


def _right_first_time(row: RunRow) -> bool | None:
    return row.right_first_time if is_judged(row) else None


def _run_cells(row: RunRow) -> list[Any]:
    started = datetime.fromtimestamp(int(row.started_at)).astimezone()
    offset = started.utcoffset()
    when = [started.replace(tzinfo=None), offset.total_seconds() / 3600 if offset else 0]
    return [row.id, row.task, row.task_version, row.station, row.operator, row.serial, *when, row.outcome]


def _run_line(record: RunRecord) -> list[Any]:
    row = record.row
    topics = [TOPICS.get(entry.kind, entry.kind) for entry in record.entries]
    counts = [topics.count(topic) for topic in ("mistakes", "rework", "questions", "trouble")]
    notes = " | ".join(entry.details["note"] for entry in record.entries if entry.details.get("note"))
    source = [row.task_name, row.task_sha256, row.fit_sha256, row.played]
    return [*_run_cells(row), run_duration_s(row), _right_first_time(row), *counts, notes, *source]


def _step_lines(record: RunRecord) -> Iterator[list[Any]]:
    run = _run_cells(record.row)
    for step in timed_steps(record):
        measured = MEASUREMENT.fullmatch(step.value)
        number, unit = (float(measured[1]), measured[2]) if measured else (None, None)
        yield [*run, *astuple(step), number, unit]
