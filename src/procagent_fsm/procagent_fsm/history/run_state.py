"""The parts of a run's state, held together."""

from collections.abc import Callable

from procagent_fsm.model.events import Checking, Kind, State
from procagent_fsm.model.evidence_spec import Patch, Value
from procagent_fsm.model.procedure import Procedure

from .event_log import EventLog
from .mistakes import Mistakes
from .phases import Phases
from .questions import Questions
from .snapshot import snapshot
from .step_history import StepHistory


class RunState:
    """Holds the parts, and keeps the others consistent with the step history when that changes.

    It decides nothing: trackers, the evidence checker and the person's corrections do, and write to the parts.
    """

    def __init__(
        self,
        procedure: Procedure,
        unseeable: frozenset[str] = frozenset(),
        is_paused: Callable[[], bool] = lambda: False,
    ) -> None:
        """`unseeable` has the ids of the steps that the camera cannot follow."""
        self.procedure, self.is_paused = procedure, is_paused
        self.events = EventLog(procedure, self.state)
        self.history = StepHistory(procedure, self.events, self._on_change, self._on_rewritten)
        self.phases = Phases(procedure, self.events)
        self.questions = Questions(procedure, self.events, unseeable)
        self.mistakes = Mistakes(self.history, self.questions)
        self.checking: Checking | None = None
        self.changes: Patch = ()  # to the typed state, by the step that is being checked

    @property
    def values(self) -> dict[str, Value]:
        """The typed state: its initial values, then what the steps have written."""
        initial = {field.name: field.initial for field in self.procedure.fields if field.initial is not None}
        return initial | dict(pair for entry in self.history.entries for pair in entry.writes) | dict(self.changes)

    def state(self) -> State:
        return snapshot(
            self.history,
            self.mistakes,
            self.questions.open,
            self.phases.current,
            self.is_paused(),
            self.checking,
            tuple(self.values.items()),
        )

    def _on_change(self, shorter: bool) -> None:
        # Until the evidence checker has looked again, no event may call a step current that this has changed.
        if self.checking and (shorter or not self.checking.complete):
            self.checking = None

    def _on_rewritten(self) -> None:
        self.phases.follow(self.history.progress)
        alarm = self.questions.open_of(Kind.ALARM)
        if alarm and (alarm.step, alarm.number) not in self.history.hypothesis.faults:
            self.questions.close()  # what it asks about has been taken back
        self.mistakes.note_mended()
