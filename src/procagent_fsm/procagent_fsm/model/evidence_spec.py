"""How a step that the proposer does not follow is shown to be done, and the typed state that such steps share."""

import math
from dataclasses import dataclass
from typing import Literal

from .bounds import Bounds
from .patterns import matches

Value = bool | int | float | str
Patch = tuple[tuple[str, Value], ...]
ValueType = Literal["boolean", "integer", "number", "string"]
Tool = Literal["current_view", "clock__now", "clock__timer"]
LONGEST_QUESTION = 500
LONGEST_MESSAGE = 240
LONGEST_TIMER_S = 2**32 - 1  # what a message can carry


@dataclass(frozen=True)
class Field:
    name: str
    type: ValueType
    description: str
    initial: Value | None = None  # None: absent until it is written

    def accepts(self, value: object) -> bool:
        if type(value) is float:
            return self.type == "number" and math.isfinite(value)
        return type(value) is {"boolean": bool, "integer": int, "number": int, "string": str}[self.type]


@dataclass(frozen=True)
class Ref:
    """The value of a state field, in place of an argument."""

    name: str


@dataclass(frozen=True)
class View:
    question: str | Ref


@dataclass(frozen=True)
class Timer:
    duration_s: int | Ref
    result_field: str = "expired"  # empty: all three fields


@dataclass(frozen=True)
class Policy:
    """What a language model is told, and what it may use."""

    prompt: str = ""
    tools: tuple[Tool, ...] = ()


@dataclass(frozen=True)
class EvidenceSpec:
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
        """With no pattern, it is the observer that must agree several times in a row."""
        return self.observer is not None and not self.pattern

    def accepts(self, observation: str) -> bool:
        if self.bounds:
            return self.bounds.hold_in(observation)
        return not self.pattern or matches(self.pattern, observation.strip())


@dataclass(frozen=True)
class Guide:
    """What a guide file says of itself."""

    version: int
    foreground_prompt: str
    complete_message: str
