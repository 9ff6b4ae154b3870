"""The paper's Session Context: the task's state, which holds the errors so far, and the conversation."""

from collections import defaultdict, deque
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import lru_cache
from itertools import count

from procagent_fsm.model.events import Countdown, State
from procagent_fsm.model.procedure import Procedure

from .task_progress import TaskProgress

TURNS_KEPT = 200
_progress_of = lru_cache(maxsize=1)(TaskProgress.of)


class Role(Enum):
    """Who spoke a turn."""

    PERSON = auto()
    ASSISTANT = auto()


@dataclass
class SessionContext:
    """All that the dialogue knows of one run."""

    procedure: Procedure
    state: State
    usual_s: Mapping[str, float] = field(default_factory=dict)  # for one repetition; 0 or absent if unknown
    turns: deque[tuple[Role, str]] = field(default_factory=lambda: deque(maxlen=TURNS_KEPT))
    countdowns: tuple[Countdown, ...] = ()

    @property
    def progress(self) -> TaskProgress:
        return _progress_of(self.procedure, self.state)

    @property
    def begun(self) -> list[tuple[str, int]]:
        """Each repetition that has begun, in order, as its step's id and its number."""
        numbers = defaultdict[str, Iterator[int]](lambda: count(1))
        return [(name, next(numbers[name])) for name in self.state.begun]
