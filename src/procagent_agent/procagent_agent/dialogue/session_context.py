"""The paper's Session Context: the task's state, which holds the errors so far, and the conversation."""

from collections import defaultdict, deque
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import lru_cache
from itertools import count

from procagent_agent.routing.intents import Intent
from procagent_fsm.model.events import Countdown, State
from procagent_fsm.model.procedure import Procedure, Step

from .task_progress import TaskProgress

TURNS_KEPT = 200
_progress_of = lru_cache(maxsize=1)(TaskProgress.of)


class Role(Enum):
    """Who spoke a turn."""

    PERSON = auto()
    ASSISTANT = auto()


@dataclass(frozen=True)
class Topic:
    """What was last spoken of, which a follow-up such as "why?" or "and the bolts?" refers to."""

    step: Step | None = None
    intent: Intent | None = None  # of their question, if it was one
    question: str = ""
    place: int | None = None  # of the step, among the repetitions that remain


@dataclass
class SessionContext:
    """All that the dialogue knows of one run."""

    procedure: Procedure
    state: State
    usual_s: Mapping[str, float] = field(default_factory=dict)  # for one repetition; 0 or absent if unknown
    turns: deque[tuple[Role, str]] = field(default_factory=lambda: deque(maxlen=TURNS_KEPT))
    countdowns: tuple[Countdown, ...] = ()
    can_look: bool = True
    topic: Topic = Topic()
    elapsed_s: float | None = None  # since the run began, if the agent was there
    is_instructed: bool = False  # they have been told the step that is due

    @property
    def progress(self) -> TaskProgress:
        return _progress_of(self.procedure, self.state)

    @property
    def begun(self) -> list[tuple[str, int]]:
        """Each repetition that has begun, in order, as its step's id and its number."""
        numbers = defaultdict[str, Iterator[int]](lambda: count(1))
        return [(name, next(numbers[name])) for name in self.state.begun]
