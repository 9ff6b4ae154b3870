"""Writes a run's record as it goes. A failure never reaches the run: the entries wait, and are tried again."""

import hashlib
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from procagent_fsm.formats.fit import Fit
from procagent_fsm.formats.task import Task
from procagent_fsm.model.event_lines import TIMED, details_of, kind_name
from procagent_fsm.model.events import Event, Kind, Outcome
from procagent_fsm.model.values import Serial

from .database import RecordsError
from .folders import LiveMark
from .run_record import CANCELLED, COMPLETED, FAILED, INCOMPLETE, Entry, ReportRow
from .store import StationRecords

PATIENCE_S = 1.0  # for another writer. The run waits meanwhile
RETRY_S = 5.0


class Outbox:
    """The entries that wait to be added to records, by run."""

    def __init__(self, records: StationRecords) -> None:
        self._records = records
        self._waiting: dict[str, list[Entry]] = {}
        self._reports: dict[str, tuple[ReportRow, ...]] = {}
        self._task_files: dict[str, dict[str, str]] = {}
        self._failed_s = 0.0
        self.problem = ""  # why the last write failed

    def waiting(self, run_id: str) -> tuple[Entry, ...]:
        return tuple(self._waiting.get(run_id, ()))

    def put(
        self, run_id: str, entries: Iterable[Entry], report: Outcome | None = None, task: Task | None = None
    ) -> None:
        self._waiting.setdefault(run_id, []).extend(entries)
        if report:
            rows = (ReportRow(one.step, one.basis.value, one.began_s, one.done_s, one.value) for one in report.report)
            self._reports[run_id] = tuple(rows)
        if task:
            self._task_files[run_id] = {task.sha256: task.source}

    def flush(self, at_once: bool = False) -> None:
        """Writes what waits. After a failure it does so only now and then, unless told `at_once`."""
        if self.problem and not at_once and time.monotonic() - self._failed_s < RETRY_S:
            return
        for run_id, entries in list(self._waiting.items()):
            try:
                self._records.add(run_id, entries, self._reports.get(run_id), self._task_files.get(run_id))
            except RecordsError as error:
                self.problem, self._failed_s = error.cause, time.monotonic()
                return
            self.problem = ""
            for held in (self._waiting, self._reports, self._task_files):
                held.pop(run_id, None)


class RunWriter:
    """Turns what happens in one run into entries, and marks the run as under way until `close`."""

    def __init__(self, records: StationRecords, outbox: Outbox, run_id: str, task: Task) -> None:
        self._outbox, self._run_id, self._task = outbox, run_id, task
        self.operator = self.serial = ""
        self._mark: LiveMark | None = None
        with suppress(OSError):  # the first write will say why
            self._mark = LiveMark(records.folder, run_id)

    def start(self, station: str, played: str, unrecorded: Sequence[Entry] | None = None) -> None:
        """Opens the record. A run that is taken up again gives the entries that its journal holds."""
        task, procedure = self._task, self._task.procedure
        version = {"task_sha256": task.sha256, "fit_sha256": fit_sha256(task)}
        details = {"task": procedure.id, "task_name": procedure.name, "task_version": procedure.version, **version}
        details |= {"task_path": str(task.path), "station": station, "played": played}
        entries = [Entry("started", details=details, key="started")]
        if unrecorded is not None:
            entries = [*unrecorded] if any(one.key == "started" for one in unrecorded) else [*entries, *unrecorded]
            entries.append(Entry("recovered", details=version))
        self._outbox.put(self._run_id, entries, task=task)

    def note(self, entry: Entry) -> None:
        self._outbox.put(self._run_id, [entry])

    def identify(self, operator: str, serial: str) -> None:
        """Notes who does the run, and on which unit. An empty one is left as it is."""
        given = {"operator": operator, "serial": serial}
        if changed := {name: value for name, value in given.items() if value not in ("", getattr(self, name))}:
            self.operator, self.serial = operator or self.operator, serial or self.serial
            self.note(Entry("identified", details=changed))

    def note_events(self, events: Sequence[Event], by_person: bool, report: Outcome, cancelled: bool = False) -> None:
        """Notes events that have one cause, and so one time. `report` is as it stands after them."""
        at = time.time()
        for event in events:
            details = _details(event) | (_ending(report, cancelled) if event.kind is Kind.ENDED else {})
            entry = Entry(kind_name(event), event.step, details, event.state.t_s or None, by_person)
            self._outbox.put(self._run_id, [replace(entry, at=at)], report)
            if event.kind is Kind.VALUE_TAKEN and event.step == self._serial_step():
                self.identify("", event.text)

    def fail(self, cause: str) -> None:
        self.note(Entry("end", details={"outcome": FAILED, "message": cause}))

    def close(self) -> None:
        if self._mark:
            self._mark.release()

    def _serial_step(self) -> str:
        """The first step that takes a serial number, which is that of the unit. Later ones are of its parts."""
        steps = self._task.procedure.steps
        return next((step.id for step in steps if step.evidence and isinstance(step.evidence.value, Serial)), "")


def fit_sha256(task: Task) -> str:
    """Names what training has added to a task; empty if nothing."""
    if task.weights is None and task.fit == Fit():
        return ""
    digest = hashlib.sha256(task.fit.model_dump_json(exclude_defaults=True).encode())
    with suppress(OSError):  # the proposer will say that it cannot be read
        digest.update(task.weights.read_bytes() if task.weights else b"")
    return digest.hexdigest()


def _details(event: Event) -> dict[str, Any]:
    details = details_of(event)
    if event.number and event.kind not in TIMED:
        details["number"] = event.number
    if event.kind is Kind.STEP_DONE:
        details["basis"] = event.basis.value
    if event.missing:
        details["missing"] = list(dict.fromkeys(event.missing))
    if event.text and "value" not in details:
        details["text"] = event.text
    return details


def _ending(report: Outcome, cancelled: bool) -> dict[str, Any]:
    outcome = CANCELLED if cancelled else COMPLETED if report.is_complete else INCOMPLETE
    return {"outcome": outcome, "out_of_order": list(report.out_of_order)}
