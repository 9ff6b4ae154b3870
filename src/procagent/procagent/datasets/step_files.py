"""Reads step files: a start, an end and a step for each stretch of time, as we or other tools write them."""

import math
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from statistics import median

from procagent.jobs.progress import note
from procagent_fsm.model.procedure import Procedure
from procagent_fsm.text.removals import step_removed_by
from procagent_perception.capture.records import MANIFEST
from procagent_runtime.errors import InputError
from procagent_runtime.io.text import listed, read_bytes, read_text

from .csv_tables import DELIMITERS, LARGEST_TABLE, split_rows
from .labels import spreadsheets, subtitles, tables
from .labels.elan import read_elan
from .labels.label_studio import read_label_studio
from .labels.spans import Span as Span
from .labels.spans import checked, warn_once

COLUMNS = ("start_s", "end_s", "step")
SUFFIXES = (".csv", ".tsv", *spreadsheets.SUFFIXES, ".eaf", ".json", ".txt")  # in the order in which they are preferred
WRITTEN_ROW_S = 2.0
VIA_HEADER = "# CSV_HEADER = "


def may_hold_labels(path: Path) -> bool:
    """Whether it is no recording, by its name, and so can only be read as labels."""
    return path.suffix.lower() in (*SUFFIXES, *subtitles.SUFFIXES) and not path.is_dir() and path.name != MANIFEST


def is_step_file(path: Path) -> bool:
    """Whether it holds labels. Text may as well be a document, JSON a camera's notes, and subtitles narration."""
    try:
        if path.suffix.lower() == ".json":
            data = read_bytes(path, LARGEST_TABLE)
            return b'"annotations"' in data and b'"result"' in data
        if path.suffix.lower() == ".txt":
            text = read_text(path, LARGEST_TABLE)
            return any(tables.is_table(split_rows(path, text, delimiter)) for delimiter in ("\t", *DELIMITERS))
    except InputError:
        return False
    return path.suffix.lower() in SUFFIXES


def read_step_file(path: Path) -> list[Span]:
    """The rows, in order of time."""
    readers = {".eaf": read_elan, ".json": read_label_studio}
    readers |= dict.fromkeys(spreadsheets.SUFFIXES, spreadsheets.read_spreadsheet)
    readers |= dict.fromkeys(subtitles.SUFFIXES, subtitles.read_cues)
    return checked(path, readers.get(path.suffix.lower(), _read_table)(path))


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


def _read_table(path: Path) -> list[Span]:
    text = read_text(path, LARGEST_TABLE).replace(VIA_HEADER, "", 1)
    for delimiter in DELIMITERS:
        rows = split_rows(path, text, delimiter)
        if (place := tables.find_header(rows)) is not None:
            found = tables.spans_under_header(path, rows, place)
            if tables.may_be_minutes_as_hours(rows[place + 1 :], found):
                warn_once(f"{path}: every time is a whole minute, as when a spreadsheet has taken 1:05 for hours")
            return found
    if spans := tables.spans_without_header(path, split_rows(path, text, "\t")):
        return spans
    raise InputError(
        f"{path}, line 1: a step file needs the header {','.join(COLUMNS)}, or other names for those three"
    )
