"""A run's record: entries that are only ever added, and a row that sums them up."""

import time
import uuid
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any

RUNNING, INTERRUPTED = "running", "interrupted"
COMPLETED, INCOMPLETE, CANCELLED, FAILED = "completed", "incomplete", "cancelled", "failed"
OUTCOMES = (COMPLETED, INCOMPLETE, CANCELLED, FAILED, INTERRUPTED, RUNNING)
# Entries of these kinds mean that the work was not right first time.
SETBACKS = ("mistake", "taken_back", "value_rejected", "deadline_passed", "restarted")


@dataclass(frozen=True)
class Entry:
    """One thing that happened in a run, or was added to its record afterwards."""

    kind: str  # as in the JSON lines of `run`, or one of those that docs/records/formats.md adds
    step: str = ""
    details: dict[str, Any] = field(default_factory=dict)
    stamp_s: float | None = None  # on the clock of the camera's stamps
    by_person: bool = False  # it follows from something that they said or pressed
    at: float = field(default_factory=time.time)
    key: str = field(default_factory=lambda: uuid.uuid4().hex[:16])  # so that adding it twice adds it once


@dataclass(frozen=True)
class ReportRow:
    """One repetition of a step, an attempt at one, or one that is lacking. Its times are stamps."""

    step: str
    basis: str
    began_s: float | None = None
    done_s: float | None = None
    value: str = ""


@dataclass(frozen=True)
class RunRow:
    """What is known of a run without reading its entries. The fields are the columns of the table `runs`."""

    id: str
    task: str
    task_name: str
    task_version: int
    task_sha256: str
    fit_sha256: str  # of what training has added; empty if nothing
    task_path: str
    station: str
    played: str  # the recording that stood in for a camera, if any
    started_at: float
    operator: str = ""
    serial: str = ""
    outcome: str = RUNNING
    ended_at: float | None = None
    origin_s: float | None = None  # the stamp at which it began
    right_first_time: bool = True  # so far. It counts only once the run has ended
    report: tuple[ReportRow, ...] = ()  # as it stood at the last event
    entry_count: int = 0
    is_pooled: bool = False

    @property
    def has_ended(self) -> bool:
        """An interrupted run has not, since it may be taken up again."""
        return self.outcome not in (RUNNING, INTERRUPTED)

    def since_start_s(self, stamp_s: float | None) -> float | None:
        """A stamp as seconds from the run's start."""
        return None if stamp_s is None else round(max(0.0, stamp_s - (self.origin_s or stamp_s)), 3)

    def after(self, entries: Iterable[Entry]) -> "RunRow":
        """The row once these entries have been added."""
        row = self
        for entry in entries:
            row = replace(row, **_changes(row, entry), entry_count=row.entry_count + 1, is_pooled=False)
            if row.origin_s is None and entry.stamp_s:
                row = replace(row, origin_s=entry.stamp_s)
        return row


@dataclass(frozen=True)
class RunRecord:
    """A whole record."""

    row: RunRow
    entries: tuple[Entry, ...]
    task_source: str  # the task file's text, as it was run


def _changes(row: RunRow, entry: Entry) -> dict[str, Any]:
    details = entry.details
    if entry.kind in ("identified", "amended"):
        return {name: details[name] for name in ("operator", "serial") if name in details}
    if entry.kind == "end":
        is_right = row.right_first_time and details["outcome"] == COMPLETED and not details.get("out_of_order")
        return {"outcome": details["outcome"], "ended_at": entry.at, "right_first_time": is_right}
    if entry.kind == "interrupted" and not row.has_ended:
        return {"outcome": INTERRUPTED, "ended_at": entry.at}
    if entry.kind == "recovered" and not row.has_ended:
        return {"outcome": RUNNING, "ended_at": None}
    return {"right_first_time": False} if entry.kind in SETBACKS else {}
