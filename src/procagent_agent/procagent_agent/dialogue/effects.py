"""What the dialogue takes in, and what it asks its node to do."""

from dataclasses import dataclass
from enum import Enum, auto

from procagent_agent.routing.intents import Intent
from procagent_agent.routing.timer_requests import SetTimer
from procagent_fsm.model.procedure import Step

from .session_summary import SessionSummary


@dataclass(frozen=True)
class Heard:
    """An utterance, spoken or typed."""

    text: str
    began_s: float = 0.0  # when they began to speak, or sent what they typed
    spoken: bool = False
    indistinct: bool = False
    cuts_in: bool = False  # the agent had not finished speaking
    is_addressed: bool = False  # it came with the wake word, or while the talk button was held

    @property
    def may_be_overheard(self) -> bool:
        return self.spoken and not self.is_addressed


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
    source: str = ""  # where it is written, if it is quoted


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
class Claim:
    """The person's statement of how often they have done a step."""

    step: str
    count: int


@dataclass(frozen=True)
class TakeBack:
    """The person's statement that they have taken a step off again."""

    step: str
    times: int = 1


@dataclass(frozen=True)
class GiveValue:
    """The value for a step, as the task model reads it."""

    step: str
    text: str


class TroubleStatus(Enum):
    """Where a call for help stands. The names match the constants of the Trouble message."""

    RAISED = auto()
    ACKNOWLEDGED = auto()
    WITHDRAWN = auto()


@dataclass(frozen=True)
class Trouble:
    """A call for help, for whoever watches the station. It is sent again whenever its status changes."""

    id: int
    urgent: bool  # the person is hurt or in danger
    text: str  # what they said
    step: str = ""
    status: TroubleStatus = TroubleStatus.RAISED
    by: str = ""  # who acknowledged it, if they said


@dataclass(frozen=True)
class Used:
    """A note for the record that the next answer came from this tool of a guide's."""

    tool: str


@dataclass(frozen=True)
class Question:
    """Something that the person has asked the agent, for the run's record."""

    text: str
    intent: Intent
    step: str  # that they were at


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
    about: Step | None = None  # the step that was last spoken of
    otherwise: str | None = None  # what is said if the notes have no answer; None: that it does not know

    @property
    def is_optional(self) -> bool:
        return self.otherwise == ""


Act = Claim | Command | GiveValue | TakeBack | SetTimer  # what changes a run
Effect = Say | Retract | Reply | Act | Trouble | Used | Question | Understand | Query


@dataclass(frozen=True)
class Response:
    """What one request comes to. A `question` is asked first, and a yes then leads to the `acts`."""

    acts: tuple[Act | Reply, ...] = ()
    reply: str = ""
    question: str = ""
    query: Query | None = None
    is_minor: bool = False  # the reply is left out if they have asked for more
