"""Writes a run's record as it goes."""

import hashlib
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from procagent_fsm.formats.fit import Fit
from procagent_fsm.formats.task import Task
from procagent_fsm.model.event_lines import TIMED, details_of, kind_name
from procagent_fsm.model.events import Event, Kind, Outcome
from procagent_fsm.model.values import Serial

from .folders import LiveMark
from .outbox import Outbox
from .run_record import CANCELLED, COMPLETED, FAILED, INCOMPLETE, Entry
from .store import StationRecords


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
        changed = [event.step for event in events if event.kind in (Kind.STEP_BEGUN, Kind.STEP_WITHDRAWN)]
        finished = [event.step for event in events if event.kind is Kind.STEP_DONE]
        for event in events:
            details = _details(event) | (_ending(report, cancelled) if event.kind is Kind.ENDED else {})
            step = event.step
            if event.kind in (Kind.CORRECTED, Kind.UNDONE):
                step, details["changed"] = step or next(iter(changed + finished), ""), bool(changed)
            entry = Entry(kind_name(event), step, details, event.state.t_s or None, by_person)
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
