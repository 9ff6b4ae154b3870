"""The part of the task_model node that keeps the record of each run."""

from collections.abc import Sequence
from contextlib import suppress

from procagent_fsm.engine.journal import JournalFile
from procagent_fsm.formats.task import Task
from procagent_fsm.model.events import Event
from procagent_fsm.records.corrections import MOVED_TO_WORD, on_their_word, recent_runs, steps_to_move_back
from procagent_fsm.records.database import RecordsError
from procagent_fsm.records.folders import PICTURES, SOUND
from procagent_fsm.records.identity import clean_name, kept_media, station_name
from procagent_fsm.records.next_run import NextRun
from procagent_fsm.records.outbox import PATIENCE_S, Outbox, add_leftovers
from procagent_fsm.records.run_record import Entry
from procagent_fsm.records.store import StationRecords
from procagent_fsm.records.writer import RunWriter
from procagent_msgs.msg import RecordStatus
from procagent_msgs.srv import Identify
from procagent_runtime.errors import InputError
from procagent_runtime.models.profiles import RecordSettings
from procagent_runtime.ros import names, qos
from procagent_runtime.ros.node import BaseNode

from .goal import Goal


class RecordKeeper:
    """Entries go into the journal with the state that they led to, then into the record, and only then to anyone else.

    Publishes   task/record
    Serves      task/identify
    Parameters  operator, serial, keep, keeps_records
    """

    def __init__(self, node: BaseNode, settings: RecordSettings, played: str) -> None:
        operator = clean_name(node.text("operator", "", "Who does the runs", "Any name"), "operator's name")
        self.first_serial = clean_name(node.text("serial", "", "The first run's unit", "Any text"), "serial number")
        self._next = NextRun(f"{node.context.get_domain_id()}{node.get_namespace()}", operator, self.first_serial)
        self._media = kept_media(settings, node.text("keep", "", "What is kept of runs", "pictures, sound or both"))
        self._is_on = node.switch("keeps_records", True, "Record runs. Evaluations and benchmarks do not")
        self._station, self._played = station_name(settings, node.get_namespace()), played
        self._records = StationRecords(patience_s=PATIENCE_S)
        self._outbox = Outbox(self._records)
        self._writer: RunWriter | None = None
        self._run_id, self._wanted = "", set[str]()
        self._moved_back: list[str] = []
        self._published: RecordStatus | None = None
        self._status = node.create_publisher(RecordStatus, names.RECORD, qos.LATCHED)
        node.create_service(Identify, names.IDENTIFY, self._identify)
        node.create_timer(1.0, self.flush)
        with suppress(RecordsError):  # the first run will say why
            if self._is_on:
                add_leftovers(self._records)
                self._records.close_abandoned()

    @property
    def problem(self) -> str:
        return self._outbox.problem

    @property
    def unrecorded(self) -> tuple[Entry, ...]:
        return self._outbox.waiting(self._run_id)

    def is_closed(self, stored: JournalFile) -> bool:
        """Whether a journal's run has ended or been deleted, so that it must not be taken up again."""
        try:
            row = self._records.row(stored.heading.run_id) if self._is_on else None
            return row.has_ended if row else self._is_on and self._records.was_deleted(stored.heading.run_id)
        except RecordsError:
            return False

    def as_corrected(self, task: Task) -> Task:
        """The task for the next run, with the steps that people keep correcting back on their word."""
        self._moved_back = []
        with suppress(RecordsError):
            self._moved_back = steps_to_move_back(task, recent_runs(self._records, task)) if self._is_on else []
        return on_their_word(task, self._moved_back)

    def begin(self, goal: Goal, unrecorded: Sequence[Entry] | None) -> None:
        """`unrecorded` comes from the journal, for a run that is taken up again."""
        if not self._is_on:
            return
        writer = self._writer = RunWriter(self._records, self._outbox, goal.id, goal.task)
        self._run_id, self._wanted = goal.id, self._media | set(goal.task.procedure.keep)
        writer.start(self._station, self._played, unrecorded)
        if unrecorded is not None:
            self._outbox.flush(at_once=True)
            with suppress(RecordsError):
                if row := self._records.row(goal.id):
                    writer.operator, writer.serial = row.operator, row.serial
        writer.identify(self._next.operator, "" if writer.serial else self._next.serial)
        self._next.set(writer.operator, "")
        for step in self._moved_back:
            writer.note(Entry(MOVED_TO_WORD, step, key=f"{MOVED_TO_WORD} {step}"))

    def note(self, goal: Goal, events: Sequence[Event], by_person: bool) -> None:
        if self._writer and events:
            self._writer.note_events(events, by_person, goal.run.report(), goal.cancelled)

    def end(self, failure: str = "") -> None:
        if self._writer and failure:
            self._writer.fail(failure)
        self._close()

    def interrupt(self) -> None:
        """The node is stopping. Its run may be taken up again later."""
        if self._writer:
            self._writer.note(Entry("interrupted"))
        self._next.forget()
        self._close()

    def flush(self, at_once: bool = False) -> None:
        self._outbox.flush(at_once)
        status = RecordStatus(run_id=self._run_id, operator_name=self._next.operator, problem=self.problem)
        status.serial = self._writer.serial if self._writer else self._next.serial
        status.wants_pictures, status.wants_sound = (kind in self._wanted | self._media for kind in (PICTURES, SOUND))
        if status != self._published:
            self._published = status
            self._status.publish(status)

    def _close(self) -> None:
        writer, self._writer, self._run_id, self._wanted = self._writer, None, "", set()
        self.flush(at_once=True)
        if writer:
            writer.close()

    def _identify(self, request: Identify.Request, response: Identify.Response) -> Identify.Response:
        try:
            operator = clean_name(request.operator_name, "operator's name")
            serial = clean_name(request.serial, "serial number")
        except InputError as error:
            response.code, response.message = response.REFUSED, str(error)
            return response
        if self._writer:
            self._writer.identify(operator, serial)
            self._next.set(self._writer.operator, "")
        else:
            self._next.set(operator, serial)
        self.flush()
        return response
