"""What the dialogue takes in, and what it asks its node to do."""

from dataclasses import dataclass
from enum import Enum, auto

from procagent_agent.routing.claims import Claim
from procagent_agent.routing.intents import Intent
from procagent_agent.routing.rework import TakeBack
from procagent_agent.routing.timer_requests import SetTimer

from .session_summary import SessionSummary


@dataclass(frozen=True)
class Heard:
    """An utterance, spoken or typed."""

    text: str
    began_s: float = 0.0  # when they began to speak, or sent what they typed
    spoken: bool = False
    indistinct: bool = False


class Tone(Enum):
    """The kind of a piece of speech. The names match the constants of the Speech message."""

    NOTICE = auto()
    QUESTION = auto()
    GUIDANCE = auto()
    ANSWER = auto()
    SUMMARY = auto()
    FAILURE = auto()
    HOLD = auto()
    WARNING = auto()


@dataclass(frozen=True)
class Say:
    """Speech for the person."""

    id: int
    tone: Tone
    text: str


@dataclass(frozen=True)
class Retract:
    """The withdrawal of speech that is out of date. Unless `at_once`, a sentence that has begun is finished."""

    ids: tuple[int, ...]
    at_once: bool


@dataclass(frozen=True)
class Reply:
    """The person's yes or no, for the task model."""

    question_id: int
    yes: bool


@dataclass(frozen=True)
class Command:
    """A control for the task model."""

    intent: Intent


@dataclass(frozen=True)
class GiveValue:
    """The value for a step, as the task model reads it."""

    step: str
    text: str


@dataclass(frozen=True)
class Used:
    """A note for the record that the next answer came from this tool of a guide's."""

    tool: str


@dataclass(frozen=True)
class Understand:
    """A request to route an utterance, and then to call the dialogue's `on_route`."""

    heard: Heard
    situation: str


@dataclass(frozen=True, eq=False)
class Query:
    """A question for a model, to be answered for as long as it is the dialogue's `query`."""

    text: str
    intent: Intent
    summary: SessionSummary


Act = Claim | Command | GiveValue | TakeBack | SetTimer  # what changes a run
Effect = Say | Retract | Reply | Act | Used | Understand | Query
