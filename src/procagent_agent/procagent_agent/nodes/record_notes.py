"""Adds the person's questions and calls for help to the run's record, and follows whether it can be written."""

from collections.abc import Callable

from procagent_agent.dialogue.effects import Question, Trouble
from procagent_fsm.model.event_lines import TROUBLE_KINDS
from procagent_fsm.records.outbox import PATIENCE_S, Outbox
from procagent_fsm.records.run_record import Entry
from procagent_fsm.records.store import StationRecords
from procagent_msgs.msg import ArchiveStatus, RecordStatus
from procagent_runtime.io.text import printable
from procagent_runtime.ros import names, qos
from procagent_runtime.ros.node import BaseNode


class RecordNotes:
    """Writes each entry before anyone is told of it. Nothing else that is said is kept.

    Subscribes  task/record, archive/status
    """

    def __init__(self, node: BaseNode, on_problems: Callable[[], object]) -> None:
        self._outbox, self._on_problems = Outbox(StationRecords(patience_s=PATIENCE_S)), on_problems
        self._recorded: set[str] = set()
        self.record_problem = self.media_problem = ""
        node.create_subscription(RecordStatus, names.RECORD, self._on_record, qos.LATCHED)
        node.create_subscription(ArchiveStatus, names.ARCHIVE_STATUS, self._on_archive, qos.LATCHED)
        node.create_timer(1.0, self._outbox.flush)

    def question(self, run_id: str, question: Question) -> None:
        details = {"text": printable(question.text), "intent": question.intent.name.lower()}
        self._add(run_id, Entry("question", question.step, details, by_person=True))

    def trouble(self, run_id: str, call: Trouble) -> None:
        details = {"text": printable(call.text), "urgent": call.urgent} | ({"by": call.by} if call.by else {})
        self._add(run_id, Entry(TROUBLE_KINDS[call.status.name.lower()], call.step, details, by_person=True))

    def _add(self, run_id: str, entry: Entry) -> None:
        if run_id in self._recorded:
            self._outbox.put(run_id, [entry])
            self._outbox.flush()

    def _on_record(self, status: RecordStatus) -> None:
        self._recorded |= {status.run_id} - {""}
        self.record_problem = status.problem
        self._on_problems()

    def _on_archive(self, status: ArchiveStatus) -> None:
        self.media_problem = status.problem
        self._on_problems()
