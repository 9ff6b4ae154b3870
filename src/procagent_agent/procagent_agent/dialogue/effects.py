"""What the dialogue takes in, and what it asks its node to do."""

from dataclasses import dataclass
from enum import Enum, auto

from procagent_agent.routing.by_rule import Claim
from procagent_agent.routing.intents import Intent

from .session_summary import SessionSummary


@dataclass(frozen=True)
class Heard:
    text: str
    began_s: float = 0.0  # when they began to speak, or sent what they typed
    spoken: bool = False
    indistinct: bool = False


class Tone(Enum):
    """The names match the constants of the Speech message."""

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
    id: int
    tone: Tone
    text: str


@dataclass(frozen=True)
class Retract:
    ids: tuple[int, ...]
    at_once: bool


@dataclass(frozen=True)
class Reply:
    """The person's yes or no, for the task model."""

    question_id: int
    yes: bool


@dataclass(frozen=True)
class Command:
    intent: Intent


@dataclass(frozen=True)
class Used:
    """For the record: the answer that follows came from this tool of a guide's."""

    tool: str


@dataclass(frozen=True)
class Understand:
    """Have this routed, and call `on_route`."""

    heard: Heard
    situation: str


@dataclass(frozen=True, eq=False)
class Query:
    """Have a model answer this for as long as it is the dialogue's `query`."""

    text: str
    intent: Intent
    session_summary: SessionSummary


Effect = Say | Retract | Reply | Claim | Command | Used | Understand | Query
