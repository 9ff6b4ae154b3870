"""How a step that the proposer does not follow is shown to be done, and the typed state that such steps share."""

import math
from dataclasses import dataclass
from typing import Literal

from .patterns import matches
from .values import Bounds, Value, ValueSpec

Patch = tuple[tuple[str, Value], ...]
ValueType = Literal["boolean", "integer", "number", "string"]
Tool = Literal["current_view", "clock__now", "clock__timer"]
LONGEST_QUESTION = 500
LONGEST_MESSAGE = 240
LONGEST_TIMER_S = 2**32 - 1  # what a message can carry
SCANNER_TOPIC = "scanner/codes"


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
    background: bool = False  # it starts as soon as its step is due, and other steps go on meanwhile


@dataclass(frozen=True)
class Signal:
    """A field of the messages on a ROS topic. It gives the step's value or, if there is none, must meet a condition."""

    topic: str
    field: str = ""  # a path such as `wrench.torque.z`; empty: any message will do
    equals: Value | None = None
    bounds: Bounds | None = None
    max_age_s: float = 2.0
    settle_s: float = 0.0  # how long a reading must stand before it counts

    def is_met(self, value: Value) -> bool:
        if self.bounds:
            return self.bounds.accepts(value)
        return self.equals is None or value == self.equals


@dataclass(frozen=True)
class Policy:
    """What a language model is told, and what it may use."""

    prompt: str = ""
    tools: tuple[Tool, ...] = ()


@dataclass(frozen=True)
class EvidenceSpec:
    """A step's own evidence: what is observed, what completes the step, and what it writes and says."""

    trigger: View | Timer | None  # None: the person's word, a value or a signal
    interval_s: float = 0.0
    pattern: str = ""
    value: ValueSpec | None = None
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
    signal: Signal | None = None
    by_hand: bool = True  # the person may say or type the value
    needs_proof: bool = False  # their word that it is done is not enough

    @property
    def runs_in_background(self) -> bool:
        return isinstance(self.trigger, Timer) and self.trigger.background

    @property
    def is_scanned(self) -> bool:
        return self.signal is not None and self.signal.topic == SCANNER_TOPIC

    @property
    def is_word(self) -> bool:
        """Whether the person's word is all that it asks for."""
        return self.trigger is None and self.value is None and self.signal is None

    @property
    def counts_findings(self) -> bool:
        """Whether the streak counts the observer's findings. It does where there is no pattern to match."""
        return self.observer is not None and not self.pattern

    def matches_pattern(self, observation: str) -> bool:
        """Whether an observation matches the pattern, if there is one."""
        return not self.pattern or matches(self.pattern, observation.strip())


@dataclass(frozen=True)
class Guide:
    """The details of a guide file that a task does not have."""

    version: int
    foreground_prompt: str
    complete_message: str
