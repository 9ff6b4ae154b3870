"""How a step that the proposer does not follow is shown to be done, and the typed state that such steps share."""

import math
from dataclasses import dataclass
from typing import Literal

from .patterns import matches
from .quantities import Bounds

Value = bool | int | float | str
Patch = tuple[tuple[str, Value], ...]
ValueType = Literal["boolean", "integer", "number", "string"]
Tool = Literal["current_view", "clock__now", "clock__timer"]
LONGEST_QUESTION = 500
LONGEST_MESSAGE = 240
LONGEST_TIMER_S = 2**32 - 1  # what a message can carry


@dataclass(frozen=True)
class Field:
    """One field of the typed state."""

    name: str
    type: ValueType
    description: str
    initial: Value | None = None  # None: absent until it is written

    def accepts(self, value: object) -> bool:
        """Whether a value is of the field's type."""
        if type(value) is float:
            return self.type == "number" and math.isfinite(value)
        return type(value) is {"boolean": bool, "integer": int, "number": int, "string": str}[self.type]


@dataclass(frozen=True)
class Ref:
    """The value of a state field, in place of an argument."""

    name: str


@dataclass(frozen=True)
class View:
    """A trigger that asks the vision model a question about the current view."""

    question: str | Ref


@dataclass(frozen=True)
class Timer:
    """A trigger that reads a timer, which starts when the step is entered."""

    duration_s: int | Ref
    result_field: str = "expired"  # empty: all three fields


@dataclass(frozen=True)
class Policy:
    """What a language model is told, and what it may use."""

    prompt: str = ""
    tools: tuple[Tool, ...] = ()


@dataclass(frozen=True)
class EvidenceSpec:
    """A step's own evidence: what is observed, what completes the step, and what it writes and says."""

    trigger: View | Timer | None  # None: the person's word
    interval_s: float = 0.0
    pattern: str = ""
    bounds: Bounds | None = None
    consecutive: int = 0  # accepted observations in a row
    commit: Patch = ()
    observer: Policy | None = None  # in place of `commit`, a language model proposes the changes
    reads: tuple[str, ...] = ()
    writes: tuple[str, ...] = ()
    complete_when: Patch = ()
    on_enter: Patch = ()
    on_skip: Patch = ()
    skip_ends_run: bool = False
    waits: bool = False  # for "next", once it is complete
    voice: Policy = Policy()
    enter: str = ""
    complete: str = ""
    skip: str = ""

    @property
    def counts_findings(self) -> bool:
        """Whether the streak counts the observer's findings. It does where there is no pattern to match."""
        return self.observer is not None and not self.pattern

    def matches_pattern(self, observation: str) -> bool:
        """Whether an observation matches the pattern, if there is one. `bounds` are for evidence/reading.py."""
        return not self.pattern or matches(self.pattern, observation.strip())


@dataclass(frozen=True)
class Guide:
    """The details of a guide file that a task does not have."""

    version: int
    foreground_prompt: str
    complete_message: str
