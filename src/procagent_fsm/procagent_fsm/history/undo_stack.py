"""The earlier step histories that undo can go back to. engine/undo.py does the going back."""

from collections import Counter, deque
from collections.abc import Iterable
from dataclasses import dataclass

from procagent_fsm.model.hypothesis import Repetition

from .attempts import Attempts
from .questions import Question
from .step_history import Entries, StepHistory, by_repetition, same_start

DEPTH, SAVED_DEPTH = 200, 10


@dataclass(frozen=True)
class UndoPoint:
    """The step history as it was before something that can be undone."""

    entries: Entries
    attempts: Attempts = ()
    answered: Question | None = None  # the alarm whose answer came next
    earlier: tuple["UndoPoint", ...] = ()  # for an answer, the stack as it stood before


class UndoStack:
    """Undo points, the newest last. Whoever changes the step history reports the change here."""

    def __init__(self, history: StepHistory) -> None:
        self._history = history
        self._points: deque[UndoPoint] = deque(maxlen=DEPTH)

    def pop(self) -> UndoPoint | None:
        point = self._points.pop() if self._points else None
        if point and point.answered:
            self._points = deque(point.earlier, maxlen=DEPTH)
        return point

    def clear(self) -> None:
        self._points.clear()

    def saved(self) -> tuple[UndoPoint, ...]:
        """What a journal keeps: the newest points, without those of answers."""
        return tuple(point for point in self._points if not point.answered)[-SAVED_DEPTH:]

    def restore(self, points: Iterable[UndoPoint]) -> None:
        self._points.extend(points)

    def mark(self) -> None:
        """Note a change that the person, or a step's own evidence, is about to make."""
        self._points.append(UndoPoint(self._history.entries, self._history.attempts))

    def answered(self, alarm: Question, before: Entries, after: Entries) -> None:
        """Note the answer to an alarm, and the change that it made."""
        earlier = tuple(self._points)
        self.tracked(before, after)
        self._points.append(UndoPoint(before, self._history.attempts, alarm, earlier))

    def tracked(self, before: Entries, after: Entries) -> None:
        """Note whatever change a tracker made."""
        if before is after:
            return
        same = same_start(before, after)
        old_steps, new_steps = _steps(before[same:]), _steps(after[same:])
        if old_steps == new_steps:
            return
        if self._points and self._points[-1].answered:
            self._points.pop()  # an answer can be taken back only until something else happens
        if old_steps < new_steps:
            self._points.append(UndoPoint(before, self._history.attempts))
            return
        old, new = _repetitions(before), _repetitions(after)
        # Undo must not bring back what the tracker has withdrawn.
        while self._points and not _repetitions(self._points[-1].entries) < new:
            self._points.pop()
        if new - old:
            kept = (entry for repetition, entry in by_repetition(after).items() if repetition in old)
            self._points.append(UndoPoint(tuple(kept), self._history.attempts))


def _steps(entries: Entries) -> Counter[int]:
    return Counter(entry.step for entry in entries)


def _repetitions(entries: Entries) -> set[Repetition]:
    return set(by_repetition(entries))
