"""Reads step files: CSV with the columns start_s, end_s and step, as editors and spreadsheets save it."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from procagent.jobs.progress import note
from procagent_fsm.model.procedure import Procedure
from procagent_fsm.text.removals import step_removed_by
from procagent_runtime.errors import InputError
from procagent_runtime.io.text import listed

from .csv_tables import read_table

COLUMNS = ("start_s", "end_s", "step")
SUFFIXES = (".csv", ".tsv")
WRITTEN_ROW_S = 2.0
LONGEST_S = 24 * 3600
TIME = re.compile(r"(?:(?:(\d+):)?(\d+):)?\+?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d{1,2})?\s*s?", re.ASCII)


@dataclass(frozen=True)
class Span:
    """One row of a step file: a labelled stretch of time."""

    start_s: float
    end_s: float
    label: str


def is_step_file(path: Path) -> bool:
    return path.suffix.lower() in SUFFIXES


def read_step_file(path: Path) -> list[Span]:
    """The rows, in order of time."""
    spans = (_span(*row) for row in read_table(path, COLUMNS, "a step file"))
    return sorted(spans, key=lambda span: (span.start_s, span.end_s))


def looks_written(spans: Sequence[Span]) -> bool:
    """Whether a person wrote these rows. A recognizer's flicker, so that most of its rows are brief."""
    return bool(spans) and median(span.end_s - span.start_s for span in spans) >= WRITTEN_ROW_S


def without(spans: Sequence[Span], start_s: float, end_s: float) -> list[Span]:
    """The spans with that stretch of time cut out, and the later ones moved up."""
    shift_s = end_s - start_s
    before = [Span(s.start_s, min(s.end_s, start_s), s.label) for s in spans]
    after = [Span(max(s.start_s, end_s) - shift_s, s.end_s - shift_s, s.label) for s in spans]
    return [span for span in before + after if span.start_s < span.end_s]


def labels_at_rate(spans: Sequence[Span], rate: float) -> Iterator[tuple[float, str]]:
    """The time and label of each frame, at `rate` frames a second. Of rows that overlap, the later counts.

    It samples mid-frame, where rounding in the file does not matter.
    """
    end_s, waiting = max(span.end_s for span in spans), list(spans)[::-1]
    begun: list[Span] = []
    for frame in range(math.ceil(end_s * rate - 0.5)):
        t_s = (frame + 0.5) / rate
        while waiting and waiting[-1].start_s <= t_s:
            begun.append(waiting.pop())
        begun = [span for span in begun if t_s < span.end_s]
        yield t_s, begun[-1].label if begun else ""


def unmatched_labels(procedure: Procedure, spans: list[Span]) -> list[str]:
    """The labels that name no step of the procedure, and undo none."""
    unnamed = {span.label for span in spans if span.label and procedure.labelled(span.label) is None}
    return sorted(label for label in unnamed if step_removed_by(procedure, label) is None)


def note_unmatched(labels: Iterable[str]) -> None:
    if found := sorted(set(labels)):
        note(f"note: these labels name no step, and count as nothing being done: {listed(found)}")


def _span(place: str, cells: dict[str, str]) -> Span:
    start_s, end_s = (_seconds(place, column, cells[column]) for column in COLUMNS[:2])
    if end_s < start_s:
        raise InputError(f"{place}: it ends at {end_s:g} s, before it starts at {start_s:g} s")
    return Span(start_s, end_s, cells["step"])


def _seconds(place: str, column: str, text: str) -> float:
    match = TIME.fullmatch(text)
    if not match:
        raise InputError(f"{place}: {column} is '{text[:40]}'; write seconds, as in 12.5, or minutes, as in 1:05")
    hours, minutes, seconds, exponent = match.groups()
    total = float(hours or 0) * 3600 + float(minutes or 0) * 60 + float(seconds.replace(",", ".") + (exponent or ""))
    if total > LONGEST_S:
        raise InputError(f"{place}: {column} is '{text[:40]}', more than 24 hours; times count from the video's start")
    return total
