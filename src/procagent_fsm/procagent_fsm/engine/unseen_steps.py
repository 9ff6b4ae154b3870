"""When to ask the person about a step that the camera cannot follow."""

from collections import Counter

from procagent_fsm.formats.fit import Fit
from procagent_fsm.history.run_state import RunState
from procagent_fsm.model.events import Basis, Kind
from procagent_fsm.model.hypothesis import Repetition, repetitions
from procagent_fsm.model.rules import footing, plan

UNFAMILIAR_S = 5.0  # for this long, before it is believed
SOONEST_S, UNTIMED_S = 5.0, 20.0
LEEWAY = 1.3  # times a step's usual length
MOST_ASKINGS = 2  # about one go. After that it waits to be told


class UnseenSteps:
    def __init__(self, run_state: RunState, fit: Fit, is_trained: bool) -> None:
        self._run_state, self._procedure, self._fit = run_state, run_state.procedure, fit
        self.familiar = True
        self._unfamiliar_s = 0.0
        self._told = not is_trained  # an untrained task says so at its start
        self._askings: Counter[Repetition] = Counter()
        self._confirming: set[Repetition] = set()

    @property
    def is_blind(self) -> bool:
        return self._unfamiliar_s >= UNFAMILIAR_S

    def restart(self) -> None:
        self._askings.clear()
        self._confirming.clear()

    def keep_time(self, passed_s: float, unchanged_s: float) -> None:
        """Ask whatever has become due. `unchanged_s` is how long the ledger has stood as it is."""
        run_state = self._run_state
        self._unfamiliar_s = 0.0 if self.familiar else self._unfamiliar_s + passed_s
        if self.is_blind and not self._told:
            self._told = True
            run_state.tell(Kind.UNFAMILIAR)
        if run_state.question or run_state.checking:
            return
        if repetition := self._guessed(unchanged_s):
            self._confirming.add(repetition)
            run_state.ask(Kind.CONFIRM, *repetition)
        elif repetition := self._overdue(unchanged_s):
            self._askings[repetition] += 1
            run_state.ask(Kind.CONFIRM, *repetition)

    def _needs_word(self, step: int) -> bool:
        details = self._procedure.steps[step]
        return self._fit.needs_word(details.id) and not details.minor

    def _guessed(self, unchanged_s: float) -> Repetition | None:
        """A go, finished or overdue, that was counted by sight, though that is not good enough for its step."""
        for repetition, entry in zip(
            repetitions(self._run_state.hypothesis.path), self._run_state.history, strict=True
        ):
            if entry.basis is Basis.TOLD:
                self._confirming.discard(repetition)  # should their word be undone, it is asked for again
            overdue = unchanged_s >= (LEEWAY * self._fit.usual_s(self._procedure.ids[entry.step]) or UNTIMED_S)
            guessed = entry.basis in (Basis.SEEN, Basis.INFERRED) and (entry.done_s is not None or overdue)
            if guessed and self._needs_word(entry.step) and repetition not in self._confirming:
                return repetition
        return None

    def _overdue(self, unchanged_s: float) -> Repetition | None:
        """The next go that matters, if it cannot be seen and there has been time to do it."""
        run_state, procedure = self._run_state, self._procedure
        if run_state.in_hand is not None or unchanged_s < SOONEST_S:
            return None
        usual_s = 0.0
        for step in plan(procedure, footing(procedure, run_state.progress), *run_state.hypothesis.path[-1:]):
            details, repetition = procedure.steps[step], (step, run_state.progress.counts[step] + 1)
            usual_s += self._fit.usual_s(details.id)
            if not details.minor:
                unseen = (self.is_blind or self._needs_word(step)) and not details.evidence
                wait_s = max(SOONEST_S, LEEWAY * usual_s or UNTIMED_S) * 3 ** self._askings[repetition]
                return (
                    repetition
                    if unseen and self._askings[repetition] < MOST_ASKINGS and unchanged_s >= wait_s
                    else None
                )
        return None
