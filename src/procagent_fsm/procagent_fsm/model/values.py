"""The values that a step can ask for, their limits, and conditions on them."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from .patterns import matches

Value = bool | int | float | str
DIGITS = 7  # what a float32 holds, so that a tool's 0.1 is not above a limit of 0.1


@dataclass(frozen=True)
class Bounds:
    """A number in a unit, and the range that it must lie in."""

    unit: str = ""  # as the task writes it; empty for a bare number
    least: float = -math.inf
    most: float = math.inf

    def accepts(self, value: Value) -> bool:
        return not isinstance(value, str) and self.least <= rounded(value) <= self.most

    @property
    def can_fail(self) -> bool:
        return math.isfinite(self.least) or math.isfinite(self.most)

    @property
    def is_range(self) -> bool:
        """Whether it has both limits."""
        return math.isfinite(self.most - self.least)


@dataclass(frozen=True)
class Choice:
    """One of some options, of which only the accepted ones let the work go on."""

    options: tuple[str, ...]
    accepted: tuple[str, ...]

    def accepts(self, value: Value) -> bool:
        return value in self.accepted

    @property
    def can_fail(self) -> bool:
        return set(self.accepted) != set(self.options)


@dataclass(frozen=True)
class Serial:
    """A serial number, or any other code."""

    pattern: str = ""

    def accepts(self, value: Value) -> bool:
        return not self.pattern or matches(self.pattern, str(value))

    @property
    def can_fail(self) -> bool:
        return bool(self.pattern)


ValueSpec = Bounds | Choice | Serial


@dataclass(frozen=True)
class Condition:
    """A test of one value of the typed state."""

    name: str
    test: Bounds | Choice

    def is_met(self, values: Mapping[str, Value]) -> bool | None:
        """None while the value is not known."""
        return self.test.accepts(values[self.name]) if self.name in values else None


def failures_of(step_id: str) -> str:
    """The name under which the typed state counts a step's failed tries. No step can have it as its id."""
    return f"{step_id}.failures"


def rounded(amount: float) -> float:
    return float(f"{amount:.{DIGITS}g}")


def written(value: Value, spec: ValueSpec | None = None) -> str:
    """A value as text, with its unit."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, str):
        return value
    digits = np.format_float_positional(rounded(value) + 0.0, trim="-")
    return f"{digits} {spec.unit}".strip() if isinstance(spec, Bounds) else digits
