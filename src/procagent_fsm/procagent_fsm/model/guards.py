"""Guards: conditions over step counters. They are parsed into a few kinds of node, and never executed as code."""

import ast
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

from procagent_runtime.io.text import hint

from .values import Condition

Counts = tuple[int, ...]
MAX_LENGTH = 2000
OUT_OF_REACH = 10**6
GRAMMAR = "a guard compares sums of step ids and whole numbers with == != < <= > >=, joined by and, or, not"


@dataclass(frozen=True)
class AtLeast:
    """A weighted sum of counters is at least `bound`."""

    weights: tuple[tuple[int, int], ...]  # (step's index, weight)
    bound: int

    def holds(self, counts: Sequence[int]) -> bool:
        total = 0
        for index, weight in self.weights:
            total += counts[index] * weight
        return total >= self.bound

    def shortfall(self, counts: Sequence[int]) -> int:
        """How far the guard is from holding; 0 if it holds."""
        return max(0, self.bound - sum(counts[index] * weight for index, weight in self.weights))

    def helpers(self, counts: Sequence[int]) -> list[int]:
        """Steps that would bring it nearer to holding."""
        return [] if self.holds(counts) else [index for index, weight in self.weights if weight > 0]

    @cached_property
    def is_lasting(self) -> bool:
        """Whether, once it holds, no further step can break it."""
        return all(weight > 0 for _, weight in self.weights)

    @cached_property
    def needs(self) -> frozenset[int]:
        """Steps without which it plainly cannot hold. There may be others."""
        raising = frozenset(index for index, weight in self.weights if weight > 0)
        return raising if len(raising) == 1 and self.bound > 0 else frozenset()


@dataclass(frozen=True)
class AllOf:
    """Every part holds. With no parts, it always holds."""

    parts: tuple["Guard", ...] = ()

    def holds(self, counts: Sequence[int]) -> bool:
        # From the end, since a step's guard begins with all the earlier phases, and the last is the likeliest to fail.
        for part in reversed(self.parts):  # noqa: SIM110 - the rules' innermost loop, where all() is twice as slow
            if not part.holds(counts):
                return False
        return True

    def shortfall(self, counts: Sequence[int]) -> int:
        return sum(part.shortfall(counts) for part in self.parts)

    def helpers(self, counts: Sequence[int]) -> list[int]:
        return [index for part in self.parts for index in part.helpers(counts)]

    @cached_property
    def is_lasting(self) -> bool:
        return all(part.is_lasting for part in self.parts)

    @cached_property
    def needs(self) -> frozenset[int]:
        return frozenset().union(*(part.needs for part in self.parts))


@dataclass(frozen=True)
class AnyOf:
    """At least one part holds."""

    parts: tuple["Guard", ...]

    def holds(self, counts: Sequence[int]) -> bool:
        return any(part.holds(counts) for part in self.parts)

    def shortfall(self, counts: Sequence[int]) -> int:
        return min(part.shortfall(counts) for part in self.parts)

    def helpers(self, counts: Sequence[int]) -> list[int]:
        if self.holds(counts):
            return []
        return AllOf(tuple(sorted(self.parts, key=lambda part: part.shortfall(counts)))).helpers(counts)

    @cached_property
    def is_lasting(self) -> bool:
        return all(part.is_lasting for part in self.parts)

    @cached_property
    def needs(self) -> frozenset[int]:
        return frozenset.intersection(*(part.needs for part in self.parts))


@dataclass(frozen=True)
class Given:
    """A condition on a value is met or, unless `wanted`, is not. Until the value is known, both hold."""

    condition: Condition
    wanted: bool = True
    met: bool | None = None

    def holds(self, counts: Sequence[int]) -> bool:
        return self.met in (None, self.wanted)

    def shortfall(self, counts: Sequence[int]) -> int:
        return 0 if self.holds(counts) else OUT_OF_REACH

    def helpers(self, counts: Sequence[int]) -> list[int]:
        return []

    @property
    def is_lasting(self) -> bool:
        return True

    @property
    def needs(self) -> frozenset[int]:
        return frozenset()


Guard = AtLeast | AllOf | AnyOf | Given
NEVER = AtLeast((), OUT_OF_REACH)


def holds(guard: Guard, counts: Counts) -> bool:
    return guard.holds(counts)


def decided(guard: Guard, met: Mapping[Condition, bool | None], known: dict[int, Guard]) -> Guard:
    """The guard with each of its conditions marked as met, not met or unknown.

    `known` gathers the results by id(), so that a part which many guards share is decided once, and stays shared.
    """
    if isinstance(guard, Given):
        return replace(guard, met=met[guard.condition])
    if isinstance(guard, AtLeast):
        return guard
    if id(guard) not in known:
        known[id(guard)] = type(guard)(tuple(decided(part, met, known) for part in guard.parts))
    return known[id(guard)]


def parse_guard(text: str, step_ids: Sequence[str]) -> Guard:
    """The guard that a text states. Raises ValueError, with the cause, for anything outside the grammar."""
    if len(text) > MAX_LENGTH:
        raise ValueError(f"a guard is at most {MAX_LENGTH} characters long")

    def rename(match: re.Match[str]) -> str:
        # Numbered names let a step be called `pass` or `return`.
        word = match[0]
        if word.lower() in ("and", "or", "not"):
            return word.lower()
        if word not in step_ids:
            raise ValueError(f"no step is called '{word}'; {hint(word, step_ids)}")
        return f"_{step_ids.index(word)}"

    if stray := re.search(r"[^\w\s()<>=!+-]", text):
        raise ValueError(f"'{stray[0]}' has no meaning here: {GRAMMAR}")
    if re.search(r"(?<![<>=!])=(?!=)", text):
        raise ValueError("write == to compare")
    try:
        return _condition(ast.parse(re.sub(r"(?!\d+\b)\w+", rename, " ".join(text.split())), mode="eval").body, True)
    except (SyntaxError, RecursionError, MemoryError):
        raise ValueError(GRAMMAR) from None


def _condition(node: ast.expr, wanted: bool) -> Guard:
    """The guard that holds where `node` has the wanted truth value; so `not` needs no node of its own."""
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
        return _condition(node.operand, not wanted)
    if isinstance(node, ast.BoolOp):
        parts = tuple(_condition(value, wanted) for value in node.values)
        return AllOf(parts) if isinstance(node.op, ast.And) == wanted else AnyOf(parts)
    if isinstance(node, ast.Compare):
        sides = pairwise([node.left, *node.comparators])
        parts = tuple(_comparison(a, op, b, wanted) for (a, b), op in zip(sides, node.ops, strict=True))
        return AllOf(parts) if wanted else AnyOf(parts)
    raise SyntaxError


def _comparison(left: ast.expr, op: ast.cmpop, right: ast.expr, wanted: bool) -> Guard:
    opposite = {
        ast.Eq: ast.NotEq,
        ast.NotEq: ast.Eq,
        ast.Lt: ast.GtE,
        ast.GtE: ast.Lt,
        ast.Gt: ast.LtE,
        ast.LtE: ast.Gt,
    }
    if type(op) not in opposite:
        raise SyntaxError
    forms: dict[type, Guard] = {
        ast.GtE: _exceeds(left, right, 0),
        ast.Gt: _exceeds(left, right, 1),
        ast.LtE: _exceeds(right, left, 0),
        ast.Lt: _exceeds(right, left, 1),
    }
    forms[ast.Eq] = AllOf((forms[ast.GtE], forms[ast.LtE]))
    forms[ast.NotEq] = AnyOf((forms[ast.Gt], forms[ast.Lt]))
    return forms[type(op) if wanted else opposite[type(op)]]


def _exceeds(larger: ast.expr, smaller: ast.expr, by: int) -> AtLeast:
    weights: Counter[int] = Counter()
    constant = _add_up(larger, 1, weights) + _add_up(smaller, -1, weights)
    return AtLeast(tuple(sorted((index, weight) for index, weight in weights.items() if weight)), by - constant)


def _add_up(node: ast.expr, sign: int, weights: Counter[int]) -> int:
    """Adds a sum's counters to `weights` and returns its constant part."""
    if isinstance(node, ast.Name):
        weights[int(node.id[1:])] += sign
        return 0
    if isinstance(node, ast.Constant) and type(node.value) is int:
        return sign * node.value
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Sub):
        other = sign if isinstance(node.op, ast.Add) else -sign
        return _add_up(node.left, sign, weights) + _add_up(node.right, other, weights)
    raise SyntaxError
