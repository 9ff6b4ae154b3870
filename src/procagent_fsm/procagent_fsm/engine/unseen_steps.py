"""When to ask the person about a step that the camera cannot follow."""

from collections import Counter

from procagent_fsm.formats.fit import Fit
from procagent_fsm.history.run_state import RunState
from procagent_fsm.history.step_history import Entries, Entry, by_repetition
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
        steps = enumerate(run_state.procedure.steps)
        self._needing_word = {i for i, step in steps if fit.needs_word(step.id) and not step.minor}
        self._entries: Entries = ()
        self._unsure: list[tuple[Repetition, Entry]] = []  # those of `_entries` whose steps need the person's word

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
        if questions.open or run_state.checking or not (self._needing_word or self.is_blind):
            return
        if repetition := self._guessed(unchanged_s):
            self._confirming.add(repetition)
            questions.ask(Kind.CONFIRM, *repetition)
        elif repetition := self._overdue(unchanged_s):
            self._askings[repetition] += 1
            questions.ask(Kind.CONFIRM, *repetition)

    def _guessed(self, unchanged_s: float) -> Repetition | None:
        """A repetition, finished or overdue, that was counted by sight, though that is not good enough for its step."""
        if self._entries is not self._history.entries:
            self._entries = self._history.entries
            self._unsure = [one for one in by_repetition(self._entries).items() if one[1].step in self._needing_word]
        for repetition, entry in self._unsure:
            if entry.basis is Basis.TOLD:
                self._confirming.discard(repetition)  # should their word be undone, it is asked for again
            if entry.basis not in (Basis.SEEN, Basis.INFERRED) or repetition in self._confirming:
                continue
            overdue = unchanged_s >= (LEEWAY * self._fit.usual_s(self._history.procedure.ids[entry.step]) or UNTIMED_S)
            if entry.done_s is not None or overdue:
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
                unseen = (self.is_blind or step in self._needing_word) and not details.evidence
                askings = self._askings[repetition]
                wait_s = max(SOONEST_S, LEEWAY * usual_s or UNTIMED_S) * 3**askings
                return repetition if unseen and askings < MOST_ASKINGS and unchanged_s >= wait_s else None
        return None
