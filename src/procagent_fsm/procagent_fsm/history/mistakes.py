"""The mistakes that the person has confirmed, and whether each has been put right."""

from collections import Counter

from procagent_fsm.model.events import Basis, Kind
from procagent_fsm.model.guards import Counts

from .questions import Question, Questions
from .step_history import StepHistory, by_repetition

SavedMistakes = tuple[tuple[Question, Counts | None], ...]  # each with what would put it right, until it is


class Mistakes:
    """Confirmed mistakes. Each is known by the alarm that the person said yes to."""

    def __init__(self, history: StepHistory, questions: Questions) -> None:
        self._history, self._questions, self._steps = history, questions, history.procedure.steps
        self.confirmed: list[Question] = []
        self._unmended: dict[Question, Counts] = {}  # a mistake is put right when this much is done
        self.doubted: set[int] = set()  # steps that an alarm found lacking, with no yes from the person

    @property
    def any_unmended(self) -> bool:
        return bool(self._unmended)

    def is_put_right(self, alarm: Question) -> bool:
        return bool(alarm.missing) and alarm not in self._unmended

    def settle(self, alarm: Question, mistake: bool) -> None:
        """Record the person's answer to an alarm, and emit MISTAKE or DISMISSED."""
        if mistake and alarm.step is not None:
            self.confirmed.append(alarm)
            if owed := Counter(alarm.missing):
                targets = enumerate(zip(self._steps, self._history.progress.counts, strict=True))
                self._unmended[alarm] = tuple(min(s.count, n + owed[i]) if owed[i] else 0 for i, (s, n) in targets)
        else:
            self.doubted.update(alarm.missing)
        self._questions.emit(Kind.MISTAKE if mistake else Kind.DISMISSED, alarm)

    def retract(self, alarm: Question) -> None:
        """Forget the answer to an alarm."""
        self.confirmed = [other for other in self.confirmed if other != alarm]
        self._unmended.pop(alarm, None)

    def clear(self) -> None:
        self.confirmed, self._unmended, self.doubted = [], {}, set()

    def note_mended(self) -> None:
        """Emit PUT_RIGHT for each mistake whose missing steps are now done."""
        for alarm, target in list(self._unmended.items()):
            if self._is_reached(target):
                del self._unmended[alarm]
                self._questions.emit(Kind.PUT_RIGHT, alarm)

    def saved(self) -> SavedMistakes:
        return tuple((alarm, self._unmended.get(alarm)) for alarm in self.confirmed)

    def restore(self, saved: SavedMistakes) -> None:
        self.confirmed = [alarm for alarm, _ in saved]
        self._unmended = {alarm: target for alarm, target in saved if target}

    def _is_reached(self, target: Counts) -> bool:
        # Nobody is told that a mistake is mended on the strength of a step that was only inferred.
        entries = by_repetition(self._history.entries)
        inferred = {repetition for repetition, entry in entries.items() if entry.basis is Basis.INFERRED}
        return all(
            done >= needed and (self._steps[i].minor or (i, needed) not in inferred)
            for i, (done, needed) in enumerate(zip(self._history.done, target, strict=True))
        )
