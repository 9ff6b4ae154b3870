"""A simulated person, who did what a run's pieces say, and speaks only when the system needs it."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

from procagent.training.sight import LATE_S
from procagent_fsm.engine.run import Run
from procagent_fsm.model.events import Asking, Event, Kind
from procagent_fsm.model.procedure import Procedure
from procagent_fsm.model.refusal import Refused

from .alignment import USUAL_LATENESS_S
from .labels import Piece

MOST_ANSWERS = 20  # at one moment


class Person:
    """Says "done" for a step on their word, and for one by sight that has been missed. Answers questions truly."""

    def __init__(
        self, run: Run, procedure: Procedure, pieces: Sequence[Piece], lateness: Callable[[], float] | None = None
    ) -> None:
        self._run, self._procedure, self._pieces = run, procedure, pieces
        self._waiting: list[tuple[float, str, int]] = []  # when they would speak, of which step and repetition
        numbers, due_s = Counter[str](), 0.0
        for piece in pieces:
            numbers[piece.step] += 1
            late_s = LATE_S if procedure.step(piece.step).is_watched else lateness() if lateness else USUAL_LATENESS_S
            due_s = max(due_s, piece.end_s + late_s)
            self._waiting.append((due_s, piece.step, numbers[piece.step]))
        self._totals = numbers
        self.words = 0  # how often they said "done" or answered. Saying "skip" would be needed with any camera

    @property
    def last_word_s(self) -> float:
        return self._waiting[-1][0] if self._waiting else 0.0

    def speak(self, t_s: float) -> Iterator[Event]:
        """The events that follow from what they say by this time."""
        yield from self._reply(t_s)
        while self._waiting and self._waiting[0][0] <= t_s and not self._run.outcome:
            _, step, number = self._waiting.pop(0)
            with suppress(Refused):
                yield from self._report(step, number)
            yield from self._reply(t_s)

    def _report(self, step_id: str, number: int) -> Iterator[Event]:
        run, state, step = self._run, self._run.state(), self._procedure.step(step_id)
        row = state.of(step_id)
        if (row.begun if step.is_watched else row.done) >= number:
            return
        if step.evidence and not step.evidence.is_word:
            yield from run.observe_certain(step_id)
            return
        self.words += 1
        is_current = state.checking and state.checking.step == state.in_hand == step_id
        yield from run.next() if is_current else run.correct(step_id, number)

    def _reply(self, t_s: float) -> Iterator[Event]:
        run = self._run
        with suppress(Refused):
            for _ in range(MOST_ANSWERS):
                state = run.state()
                if run.outcome:
                    return
                if state.question and (state.question.kind is not Kind.FINISH or not self._waiting):
                    self.words += state.question.kind not in (Kind.ACKNOWLEDGE, Kind.FINISH)
                    yield from run.answer(0, self._truth(state.question, t_s))
                elif state.checking and state.checking.step == state.in_hand and self._leaves_out(state.in_hand):
                    yield from run.skip()
                else:
                    return

    def _leaves_out(self, step: str) -> bool:
        return self._run.state().of(step).done >= self._totals[step]

    def _truth(self, question: Asking, t_s: float) -> bool:
        begun = Counter(piece.step for piece in self._pieces if piece.start_s <= t_s)
        if question.kind is Kind.ALARM:
            state = self._run.state()
            is_lacking = any(begun[step] <= state.of(step).done for step in question.missing)
            return begun[question.step] >= question.number and is_lacking
        return begun[question.step] >= question.number if question.kind in (Kind.CONFIRM, Kind.REVIEW) else True
