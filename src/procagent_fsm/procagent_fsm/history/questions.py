"""The questions that a run puts to the person: alarms, check-ins, reviews and confirmations. One is open at most."""

from dataclasses import dataclass

from procagent_fsm.model.events import Kind
from procagent_fsm.model.procedure import Procedure

from .event_log import EventLog


@dataclass(frozen=True)
class Question:
    """A yes-or-no question about one repetition of a step, or, in a check-in, perhaps about none."""

    id: int
    kind: Kind
    step: int | None
    number: int = 0
    missing: tuple[int, ...] = ()  # in an alarm, the steps that should have come first


class Questions:
    """The open question, and the numbering of questions."""

    def __init__(self, procedure: Procedure, events: EventLog, unseeable: frozenset[str]) -> None:
        """Nobody is accused of leaving out a step whose id is `unseeable`."""
        self._procedure, self._events, self._unseeable = procedure, events, unseeable
        self.open: Question | None = None
        self.last_id = 0

    @property
    def open_id(self) -> int:
        """The open question's id; 0 without one."""
        return self.open.id if self.open else 0

    def open_of(self, kind: Kind) -> Question | None:
        """The open question, if it is of this kind."""
        return self.open if self.open and self.open.kind is kind else None

    def ask(self, kind: Kind, step: int | None, number: int = 0, missing: tuple[int, ...] = ()) -> None:
        """Open a question in place of any other, unless all that is missing is unseeable."""
        seeable = tuple(one for one in missing if self._procedure.ids[one] not in self._unseeable)
        if seeable or not missing:
            self.open = self.numbered(kind, step, number, seeable)
            self.emit(kind, self.open)

    def numbered(self, kind: Kind, step: int | None, number: int, missing: tuple[int, ...]) -> Question:
        """A question with a new id. It is not opened."""
        self.last_id += 1
        return Question(self.last_id, kind, step, number, missing)

    def close(self) -> None:
        self.open = None

    def emit(self, kind: Kind, question: Question) -> None:
        """Emit an event about a question."""
        missing = self._procedure.ids_of(question.missing)
        self._events.emit(kind, question.step, question.number, missing=missing, question_id=question.id)
