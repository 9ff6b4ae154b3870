"""What a value does to its step: one that is accepted completes it, and one that is not is recorded and holds it."""

from procagent_fsm.evidence.checker import EvidenceChecker
from procagent_fsm.evidence.signal import Signals
from procagent_fsm.evidence.visit import Visit
from procagent_fsm.history.attempts import Attempt, failures
from procagent_fsm.history.run_state import RunState
from procagent_fsm.history.undo_stack import UndoStack
from procagent_fsm.model.events import Basis, Kind
from procagent_fsm.model.refusal import Refused
from procagent_fsm.model.values import Value, written
from procagent_fsm.text.answers import stated_value
from procagent_runtime.language import sentence

from .rework import Rework


class Values:
    """Takes the current step's value or signal from the person, the camera or a topic, and runs its loop."""

    def __init__(self, run_state: RunState, checker: EvidenceChecker, rework: Rework, undo: UndoStack) -> None:
        self._run_state, self._history, self._events = run_state, run_state.history, run_state.events
        self._checker, self._rework, self._undo = checker, rework, undo
        self._signals = Signals(run_state.procedure)

    def give(self, step_id: str, text: str) -> None:
        """Take a value that the person, or a program on their behalf, states. `step_id` may be empty."""
        visit = self._waiting()
        if visit is None or visit.evidence.value is None:
            raise Refused(sentence("run_refusals.no_value_wanted"))
        if step_id not in ("", self._run_state.procedure.ids[visit.repetition[0]]):
            raise Refused(sentence("run_refusals.step_changed"))
        if not visit.evidence.by_hand:
            raise Refused(sentence("run_refusals.value_from_tool_only"))
        self.take(stated_value(text, visit.evidence.value), Basis.TOLD)

    def signal(self, topic: str, field: str, value: Value, age_s: float) -> None:
        """Take one field of a tool's message."""
        unusable = self._signals.note(topic, field, value, age_s, self._run_state.clock())
        if (visit := self._waiting()) and visit.repetition[0] in unusable and not visit.evidence.is_scanned:
            self.report_problem(topic, sentence("run_notices.unusable_signal", topic=topic))
        self.tick()

    def report_problem(self, topic: str, problem: str) -> None:
        """Say, once, why the current step's topic gives nothing."""
        visit = self._waiting()
        if visit and visit.evidence.signal and visit.evidence.signal.topic == topic and not visit.problem:
            self._checker.block(problem)
            self._events.emit(Kind.NO_SIGNAL, *visit.repetition, text=problem)

    def tick(self) -> None:
        """Take a reading that has settled."""
        self._signals.keep_time(self._run_state.clock())
        if self._run_state.is_paused():
            self._signals.discard()
        elif (visit := self._waiting()) and (
            value := self._signals.settled(visit, self._run_state.clock())
        ) is not None:
            self._checker.block("")
            self.take(value, Basis.VERIFIED if visit.evidence.is_scanned else Basis.SIGNALLED)

    def take(self, value: Value, basis: Basis) -> None:
        """Judge a value for the current step."""
        visit = self._waiting()
        assert visit is not None
        spec, signal = visit.evidence.value, visit.evidence.signal
        if spec is None:
            self._checker.complete(basis, value if signal and signal.bounds else None)
        elif spec.accepts(value):
            self._events.emit(Kind.VALUE_TAKEN, *visit.repetition, basis=basis, text=written(value, spec))
            self._checker.complete(basis, value)
        else:
            self._reject(visit, written(value, spec), basis)

    def _waiting(self) -> Visit | None:
        visit = self._checker.visit
        return visit if visit and not visit.complete else None

    def _reject(self, visit: Visit, value: str, basis: Basis) -> None:
        history, step = self._history, visit.repetition[0]
        retry = history.procedure.steps[step].retry
        self._events.emit(Kind.VALUE_REJECTED, *visit.repetition, basis=basis, text=value)
        self._undo.mark()
        rejected = Attempt(step, Basis.REJECTED, visit.began_s, history.now_s, value, history.clock())
        failed = failures((*history.attempts, rejected), step)
        self._rework.reopen(retry.steps if retry and failed < retry.tries else (), rejected)
        if retry and failed < retry.tries:
            self._events.emit(Kind.RETRY, step, failed + 1)
        elif retry:
            self._events.emit(Kind.OUT_OF_TRIES, step, failed)
