"""What a run gives out: events, its state and its outcome. The enumerations' names match the messages' constants."""

from dataclasses import dataclass, field
from enum import Enum, auto

from .evidence_spec import Patch


class Named(Enum):
    """An enumeration whose values are its members' names. Journals hold them, so they must not depend on order."""

    @staticmethod
    def _generate_next_value_(name: str, start: int, count: int, last_values: list[str]) -> str:
        return name.lower()


class Kind(Named):
    """What an event is about."""

    STEP_BEGUN = auto()
    STEP_DONE = auto()
    STEP_WITHDRAWN = auto()
    PHASE_ENTERED = auto()
    ALARM = auto()
    CHECK_IN = auto()
    REVIEW = auto()
    MISTAKE = auto()
    DISMISSED = auto()
    PUT_RIGHT = auto()
    CORRECTED = auto()
    UNDONE = auto()
    PAUSED = auto()
    RESUMED = auto()
    ENDED = auto()
    STEP_SKIPPED = auto()
    RESTARTED = auto()
    STEP_ENTERED = auto()
    NOTED = auto()
    STEP_REJECTED = auto()
    CONFIRM = auto()
    UNFAMILIAR = auto()
    TAKEN_BACK = auto()
    REWORK = auto()
    STEP_DECLINED = auto()
    STEP_AHEAD = auto()
    ACKNOWLEDGE = auto()
    VALUE_TAKEN = auto()
    VALUE_REJECTED = auto()
    RETRY = auto()
    OUT_OF_TRIES = auto()
    NO_SIGNAL = auto()
    TIMER_STARTED = auto()
    TIMER_UP = auto()
    TIMER_CANCELLED = auto()
    DEADLINE_STARTED = auto()
    DEADLINE_NEAR = auto()
    DEADLINE_PASSED = auto()
    STILL_OPEN = auto()
    FINISH = auto()


OWN_QUESTION_S = 30.0  # how long the agent waits for the answer to a question that is not one of these
QUESTIONS = (Kind.ALARM, Kind.CHECK_IN, Kind.REVIEW, Kind.CONFIRM, Kind.REWORK, Kind.ACKNOWLEDGE, Kind.FINISH)


class Basis(Named):
    """How a step is known to have been done, or else what became of it."""

    SEEN = auto()
    VERIFIED = auto()
    INFERRED = auto()
    TOLD = auto()
    TIMED = auto()
    SIGNALLED = auto()
    LATE = auto()  # done after its deadline
    SKIPPED = auto()
    MISSING = auto()
    UNFINISHED = auto()  # in hand when the run was stopped
    TAKEN_BACK = auto()
    REJECTED = auto()  # a value that was not accepted
    DECLINED = auto()  # an optional step, or one way of a choice, that was not wanted
    ACKNOWLEDGED = auto()  # its warnings


DONE = (Basis.SEEN, Basis.VERIFIED, Basis.INFERRED, Basis.TOLD, Basis.TIMED, Basis.SIGNALLED, Basis.LATE)


@dataclass(frozen=True)
class StepState:
    """The counters of one step."""

    id: str
    required: int
    begun: int
    done: int
    skipped: int  # passed over, and still owed
    left_out: int = 0  # on purpose


@dataclass(frozen=True)
class TimerReading:
    """A step's timer, in whole seconds."""

    elapsed_s: int  # rounded down
    remaining_s: int  # rounded up
    expired: bool


class Purpose(Named):
    """What a countdown is for."""

    STEP = auto()
    DEADLINE = auto()
    ASKED_FOR = auto()


@dataclass(frozen=True)
class Countdown:
    """A timer or a deadline that runs beside the work."""

    purpose: Purpose
    step: str  # empty for a timer that the person asked for
    duration_s: int
    remaining_s: int  # rounded up


@dataclass(frozen=True)
class Gate:
    """The steps that may be worked on at this moment, with their tools and the topics that they listen to."""

    steps: tuple[str, ...] = ()
    tools: tuple[str, ...] = ()
    topics: tuple[str, ...] = ()


@dataclass(frozen=True)
class Checking:
    """The step whose evidence is being gathered, or that is complete and waits for "next"."""

    step: str
    visit: int  # rises each time that a step is entered
    complete: bool = False
    answer: str = ""  # the last observation
    streak: int = 0
    timer: TimerReading | None = None
    problem: str = ""  # why it is blocked


@dataclass(frozen=True)
class Asking:
    """The open question."""

    kind: Kind
    step: str
    number: int
    missing: tuple[str, ...]


@dataclass(frozen=True)
class Mistake:
    """A mistake that the person has confirmed."""

    question_id: int
    step: str
    missing: tuple[str, ...]
    put_right: bool = False


@dataclass(frozen=True)
class State:
    """A snapshot of a run: all that someone who joins it midway needs to know."""

    t_s: float
    revision: int
    phase: str
    in_hand: str
    steps: tuple[StepState, ...]
    allowed: tuple[str, ...]
    question_id: int
    paused: bool
    checking: Checking | None = None
    values: Patch = ()
    begun: tuple[str, ...] = ()  # in order, once for each repetition
    question: Asking | None = field(default=None, compare=False)
    mistakes: tuple[Mistake, ...] = field(default=(), compare=False)  # undoing a restart does not bring them back

    def of(self, step_id: str) -> StepState:
        return next(step for step in self.steps if step.id == step_id)

    @property
    def visit(self) -> int:
        return self.checking.visit if self.checking else 0

    @property
    def marks(self) -> tuple[object, ...]:
        """A value that changes when the current step does. Unlike the revision, it stays the same within a step."""
        return (self.visit, *((step.begun, step.left_out) for step in self.steps))


@dataclass(frozen=True)
class Record:
    """One line of the final report: one repetition of a step, an attempt at one, or one that is lacking."""

    step: str
    basis: Basis
    began_s: float | None = None
    done_s: float | None = None
    value: str = ""  # with its unit


@dataclass(frozen=True)
class Event:
    """One thing that has happened in a run."""

    kind: Kind
    state: State  # after the event
    step: str = ""
    number: int = 0  # which repetition of the step, from 1
    basis: Basis = Basis.SEEN
    missing: tuple[str, ...] = ()
    question_id: int = 0
    report: tuple[Record, ...] = ()
    text: str = ""


@dataclass(frozen=True)
class Outcome:
    """The result of a run that is over."""

    report: tuple[Record, ...]
    missed: tuple[str, ...]
    out_of_order: tuple[str, ...]

    @property
    def late(self) -> tuple[str, ...]:
        return late_steps(self.report)

    @property
    def is_complete(self) -> bool:
        return not (self.missed or self.late)


def late_steps(report: tuple[Record, ...]) -> tuple[str, ...]:
    """The steps that were done after their deadlines."""
    return tuple(dict.fromkeys(record.step for record in report if record.basis is Basis.LATE))
