"""What undo goes back to."""

from collections import deque
from dataclasses import dataclass

from procagent_fsm.model.hypothesis import Repetition, repetitions

from .run_state import History, Question

DEPTH, SAVED_DEPTH = 200, 10


@dataclass(frozen=True)
class Moment:
    history: History
    answered: Question | None = None  # the alarm whose answer came next
    earlier: tuple["Moment", ...] = ()  # for an answer, the stack as it stood before


class UndoStack:
    def __init__(self) -> None:
        self._moments: deque[Moment] = deque(maxlen=DEPTH)

    def pop(self) -> Moment | None:
        moment = self._moments.pop() if self._moments else None
        if moment and moment.answered:
            self._moments = deque(moment.earlier, maxlen=DEPTH)
        return moment

    def clear(self) -> None:
        self._moments.clear()

    def saved(self) -> tuple[History, ...]:
        return tuple(moment.history for moment in self._moments if not moment.answered)[-SAVED_DEPTH:]

    def corrected(self, before: History) -> None:
        self._moments.append(Moment(before))

    def answered(self, alarm: Question, before: History, after: History) -> None:
        earlier = tuple(self._moments)
        self.tracked(before, after)
        self._moments.append(Moment(before, alarm, earlier))

    def tracked(self, before: History, after: History) -> None:
        if before is after or (old := _repetitions(before)) == (new := _repetitions(after)):
            return
        if self._moments and self._moments[-1].answered:
            self._moments.pop()  # an answer can be taken back only until something else happens
        if old < new:
            self._moments.append(Moment(before))
            return
        # Undo must not bring back what the tracker has withdrawn.
        while self._moments and not _repetitions(self._moments[-1].history) < new:
            self._moments.pop()
        if new - old:
            numbered = zip(repetitions(tuple(entry.step for entry in after)), after, strict=True)
            self._moments.append(Moment(tuple(entry for repetition, entry in numbered if repetition in old)))


def _repetitions(history: History) -> set[Repetition]:
    return set(repetitions(tuple(entry.step for entry in history)))
