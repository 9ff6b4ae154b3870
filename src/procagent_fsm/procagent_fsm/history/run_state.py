"""The parts of a run's state, held together."""

import time
from collections.abc import Callable

from procagent_fsm.model.events import Checking, Kind, State
from procagent_fsm.model.evidence_spec import Patch
from procagent_fsm.model.procedure import Procedure
from procagent_fsm.model.values import Value

from .clock import RunClock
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
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        """`unseeable` has the ids of the steps that the camera cannot follow."""
        self.is_paused, self.clock = is_paused, RunClock(clock)
        self.events = EventLog(procedure, self.state)
        self.history = StepHistory(procedure, self.events, self._on_change, self._on_rewritten, self.clock)
        self.phases = Phases(self.history, self.events)
        self.questions = Questions(procedure, self.events, unseeable)
        self.mistakes = Mistakes(self.history, self.questions)
        self.checking: Checking | None = None
        self.changes: Patch = ()  # to the typed state, by the step that is being checked

    @property
    def procedure(self) -> Procedure:
        """The variant that the values so far have decided. Whoever applies the rules must ask for it each time."""
        return self.history.procedure

    @property
    def values(self) -> dict[str, Value]:
        """The typed state: its initial values, then what the steps have written."""
        initial = {field.name: field.initial for field in self.procedure.fields if field.initial is not None}
        return initial | self.history.values | dict(self.changes)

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
        self.phases.follow()
        alarm = self.questions.open_of(Kind.ALARM)
        if alarm and (alarm.step, alarm.number) not in self.history.hypothesis.faults:
            self.questions.close()  # what it asks about has been taken back
        if self.questions.open_of(Kind.FINISH):
            self.questions.close()
        self.mistakes.note_mended()
