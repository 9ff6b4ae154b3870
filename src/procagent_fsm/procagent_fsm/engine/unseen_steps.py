"""When to ask the person about a step that the camera cannot follow."""

from collections import Counter

from procagent_fsm.formats.fit import Fit
from procagent_fsm.history.run_state import RunState
from procagent_fsm.history.step_history import by_repetition
from procagent_fsm.model.events import Basis, Kind
from procagent_fsm.model.hypothesis import Repetition, steps_ahead

UNFAMILIAR_S = 5.0  # a scene must be unfamiliar for this long before that is believed
SOONEST_S, UNTIMED_S = 5.0, 20.0
LEEWAY = 1.3  # times a step's usual length
MOST_ASKINGS = 2  # about one repetition. After that it waits to be told


class UnseenSteps:
    """Asks for the person's word on steps that training found unseeable, and on every step in an unfamiliar scene."""

    def __init__(self, run_state: RunState, fit: Fit, is_trained: bool) -> None:
        self._run_state, self._history = run_state, run_state.history
        self._fit = fit
        self.familiar = True
        self._unfamiliar_s = 0.0
        self._warned = not is_trained  # an untrained task says so at its start
        self._askings: Counter[Repetition] = Counter()
        self._confirming: set[Repetition] = set()

    @property
    def is_blind(self) -> bool:
        """Whether the scene is so unfamiliar that the camera follows no step."""
        return self._unfamiliar_s >= UNFAMILIAR_S

    def restart(self) -> None:
        self._askings.clear()
        self._confirming.clear()

    def keep_time(self, passed_s: float, unchanged_s: float) -> None:
        """Ask whatever has become due. `unchanged_s` is how long the step history has stood as it is."""
        run_state, questions = self._run_state, self._run_state.questions
        self._unfamiliar_s = 0.0 if self.familiar else self._unfamiliar_s + passed_s
        if self.is_blind and not self._warned:
            self._warned = True
            run_state.events.emit(Kind.UNFAMILIAR)
        if questions.open or run_state.checking:
            return
        if repetition := self._guessed(unchanged_s):
            self._confirming.add(repetition)
            questions.ask(Kind.CONFIRM, *repetition)
        elif repetition := self._overdue(unchanged_s):
            self._askings[repetition] += 1
            questions.ask(Kind.CONFIRM, *repetition)

    def _needs_word(self, step: int) -> bool:
        details = self._history.procedure.steps[step]
        return self._fit.needs_word(details.id) and not details.minor

    def _guessed(self, unchanged_s: float) -> Repetition | None:
        """A repetition, finished or overdue, that was counted by sight, though that is not good enough for its step."""
        for repetition, entry in by_repetition(self._history.entries).items():
            if entry.basis is Basis.TOLD:
                self._confirming.discard(repetition)  # should their word be undone, it is asked for again
            overdue = unchanged_s >= (LEEWAY * self._fit.usual_s(self._history.procedure.ids[entry.step]) or UNTIMED_S)
            guessed = entry.basis in (Basis.SEEN, Basis.INFERRED) and (entry.done_s is not None or overdue)
            if guessed and self._needs_word(entry.step) and repetition not in self._confirming:
                return repetition
        return None

    def _overdue(self, unchanged_s: float) -> Repetition | None:
        """The next repetition that matters, if it cannot be seen and there has been time to do it."""
        history, procedure = self._history, self._history.procedure
        if history.in_hand is not None or unchanged_s < SOONEST_S:
            return None
        usual_s = 0.0
        for step in steps_ahead(procedure, history.hypothesis):
            details, repetition = procedure.steps[step], (step, history.progress.counts[step] + 1)
            usual_s += self._fit.usual_s(details.id)
            if not details.minor:
                unseen = (self.is_blind or self._needs_word(step)) and not details.evidence
                askings = self._askings[repetition]
                wait_s = max(SOONEST_S, LEEWAY * usual_s or UNTIMED_S) * 3**askings
                return repetition if unseen and askings < MOST_ASKINGS and unchanged_s >= wait_s else None
        return None
