"""The question that awaits a yes or a no: the task model's, or the agent's own."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from transitions import Machine

from procagent_agent.routing.intents import TROUBLE, Clause, Intent
from procagent_fsm.model.events import OWN_QUESTION_S, Event, Kind

from .effects import Act, Claim, Command, Heard, Reply, TakeBack

MODES = [["ask", "*", "asking"], ["confirm", "*", "confirming"], ["settle", "*", "watching"]]
Request = Clause | Act | Reply  # something that is still to be done for the person


@dataclass(frozen=True)
class Asked:
    """A question. The agent's own has what it would do on a yes."""

    text: str
    at_s: float
    event: Event | None = None
    on_yes: tuple[Request, ...] = ()

    @property
    def kind(self) -> Kind | None:
        return self.event.kind if self.event else None

    @property
    def awaits_their_word(self) -> bool:
        """Whether it asks if the step that is due has been done, so that "next" means yes."""
        is_own = any(isinstance(one, Claim) or one == Command(Intent.NEXT) for one in self.on_yes[:1])
        return is_own or self.kind is Kind.CONFIRM

    @property
    def is_of_removal(self) -> bool:
        return any(isinstance(one, TakeBack) for one in self.on_yes[:1]) or self.kind is Kind.REWORK

    @property
    def about_a_deed(self) -> bool:
        """Whether it asks if they did something, so that "I did" means yes. To an alarm, that could mean either."""
        return self.awaits_their_word or self.is_of_removal or self.kind is Kind.REVIEW

    @property
    def is_of_trouble(self) -> bool:
        return any(isinstance(one, Clause) and one.route.intent in TROUBLE for one in self.on_yes[:1])

    @property
    def is_of_injury(self) -> bool:
        """Whether it asks if they are hurt. Nothing but time ends that question."""
        return any(isinstance(one, Clause) and one.route.intent is Intent.HURT for one in self.on_yes[:1])

    @property
    def is_grave(self) -> bool:
        """Whether a yes would end the run or clear it."""
        return self.kind is Kind.FINISH or self.on_yes[:1] in ((Command(Intent.STOP),), (Command(Intent.RESTART),))


class OpenQuestion:
    """It is in one of three modes: watching, asking the task model's question, or confirming something of its own."""

    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self._mode: Any = Machine(states=["watching", "asking", "confirming"], initial="watching", transitions=MODES)
        self._asked = Asked("", 0.0)
        self._interrupted: Asked | None = None  # the task model's last question
        self._has_pressed = False

    @property
    def asked(self) -> Asked | None:
        return None if self._mode.is_watching() else self._asked

    @property
    def event(self) -> Event | None:
        """The task model's question, if that is the open one."""
        return self._asked.event if self._mode.is_asking() else None

    @property
    def is_own(self) -> bool:
        return bool(self._mode.is_confirming())

    def ask(self, text: str, event: Event | None = None, on_yes: tuple[Request, ...] = ()) -> None:
        self._asked, self._has_pressed = Asked(text, self._clock(), event, on_yes), False
        self._interrupted = self._asked if event else self._interrupted
        self._mode.trigger("ask" if event else "confirm")

    @property
    def is_of_injury(self) -> bool:
        return self.is_own and self._asked.is_of_injury

    def postpone(self, text: str, event: Event) -> None:
        """Keeps the task model's question until the agent's own is over."""
        self._interrupted = Asked(text, self._clock(), event)

    def settle(self) -> None:
        self._mode.settle()

    def lapse(self, question_id: int) -> None:
        """Ends the agent's own question, if that is open. The task model's, which has this id, may still be."""
        earlier = self._interrupted
        if self.is_own and earlier and earlier.event and earlier.event.question_id == question_id:
            self._asked = earlier
            self._mode.ask()
        elif self.is_own:
            self._mode.settle()

    def keep_time(self, question_id: int) -> None:
        """Lets the agent's own question lapse. A clock that was set back must not make all speech seem too early."""
        now_s = self._clock()
        if self._asked.at_s > now_s:
            self._asked = replace(self._asked, at_s=now_s - OWN_QUESTION_S / 2)
        if now_s - self._asked.at_s > OWN_QUESTION_S:
            self.lapse(question_id)

    def awaiting(self, heard: Heard) -> Asked | None:
        """The question that an utterance can answer. One that was begun before the question cannot."""
        return self.asked if heard.began_s >= self._asked.at_s else None

    def may_press(self) -> bool:
        """Whether to ask for a plain answer: once for each question, so that other talk in the room is not nagged."""
        has_pressed, self._has_pressed = self._has_pressed, True
        return not has_pressed
