"""The Session Context: the task's state, which holds the errors so far, and the conversation."""

from collections import defaultdict, deque
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import count

from procagent_fsm.model.events import State
from procagent_fsm.model.procedure import Procedure

from .allowed_steps import AllowedSteps

TURNS_KEPT = 200
_allowed_steps = lru_cache(maxsize=1)(AllowedSteps)


@dataclass
class SessionContext:
    procedure: Procedure
    state: State
    usual_s: Mapping[str, float] = field(default_factory=dict)  # for one go at a step; 0 or absent if unknown
    turns: deque[tuple[str, str]] = field(default_factory=lambda: deque(maxlen=TURNS_KEPT))  # (speaker, text)

    @property
    def allowed_steps(self) -> AllowedSteps:
        return _allowed_steps(self.procedure, self.state)

    @property
    def begun(self) -> list[tuple[str, int]]:
        """Each go at a step, in order."""
        numbers = defaultdict[str, Iterator[int]](lambda: count(1))
        return [(name, next(numbers[name])) for name in self.state.begun]
