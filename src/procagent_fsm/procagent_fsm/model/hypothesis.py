"""Candidate step histories, and the rule violations in each.

A run's step history is one of them; the belief tracker and a review weigh many.
"""

from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import compress

from .guards import holds
from .procedure import Procedure
from .rules import Order, Progress, advance, footing, judge, may_begin, plan

Repetition = tuple[int, int]  # a step, and which time that it is done, from 1


@dataclass(frozen=True)
class Hypothesis:
    """One possible sequence of steps so far. Two are equal if they differ only in the order of legal steps."""

    progress: Progress
    faults: frozenset[Repetition] = frozenset()  # begun against their guard, or once too often
    path: tuple[int, ...] = field(default=(), compare=False)
    earlier: Progress | None = field(default=None, compare=False, repr=False)  # before the last step, if known

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        """The hash, cached because the belief looks hypotheses up many times a second."""
        return hash((self.progress, self.faults))

    def then(self, procedure: Procedure, *steps: int) -> "Hypothesis":
        """The hypothesis in which these steps come next."""
        progress, faults, earlier = self.progress, self.faults, self.earlier
        for step in steps:
            if judge(procedure, progress, step).order in (Order.EARLY, Order.SPENT):
                faults |= {(step, progress.counts[step] + 1)}
            earlier, progress = progress, advance(procedure, progress, step)
        return Hypothesis(progress, faults, self.path + steps, earlier)

    @property
    def last(self) -> Repetition:
        """The repetition that its path ends with."""
        return self.path[-1], self.progress.counts[self.path[-1]]

    def without_last(self, procedure: Procedure) -> "Hypothesis":
        """The hypothesis as it was before its last step."""
        if self.earlier is None:
            return hypothesis_of(procedure, self.path[:-1])
        return Hypothesis(self.earlier, self.faults - {self.last}, self.path[:-1])

    def changed_to(self, procedure: Procedure, path: tuple[int, ...]) -> "Hypothesis":
        """The hypothesis of another path under the same rules, worked out from this one where they begin alike."""
        if path == self.path:
            return self
        if path[: len(self.path)] == self.path:
            return self.then(procedure, *path[len(self.path) :])
        if path[: len(self.path) - 1] == self.path[:-1]:
            return self.without_last(procedure).then(procedure, *path[len(self.path) - 1 :])
        return hypothesis_of(procedure, path)


def hypothesis_of(procedure: Procedure, path: tuple[int, ...]) -> Hypothesis:
    return Hypothesis(Progress.start(procedure)).then(procedure, *path)


def repetitions(path: tuple[int, ...]) -> list[Repetition]:
    """Each step of a path, with which time that it is done."""
    seen: dict[int, int] = {}
    numbered = []
    for step in path:
        number = seen[step] = seen.get(step, 0) + 1
        numbered.append((step, number))
    return numbered


def steps_ahead(procedure: Procedure, hypothesis: Hypothesis) -> tuple[int, ...]:
    """One legal way from a hypothesis to the end of the procedure."""
    return plan(procedure, footing(procedure, hypothesis.progress), *hypothesis.path[-1:])


def lacked_by(procedure: Procedure, hypothesis: Hypothesis, repetition: Repetition) -> tuple[int, ...]:
    """The steps that should have come before a repetition, and had not."""
    before = hypothesis.changed_to(procedure, hypothesis.path[: repetitions(hypothesis.path).index(repetition)])
    return judge(procedure, before.progress, repetition[0]).missing


def innocent_version(procedure: Procedure, hypothesis: Hypothesis, fault: Repetition) -> Hypothesis:
    """The hypothesis with what a fault lacked done in time, or, if it lacked nothing, without that repetition.

    A step that needs proof stays lacking.
    """
    at, lacked = repetitions(hypothesis.path).index(fault), lacked_by(procedure, hypothesis, fault)
    after = list(hypothesis.path[at:] if lacked else hypothesis.path[at + 1 :])
    lacked = tuple(step for step in lacked if not procedure.steps[step].needs_proof)
    for step in lacked:
        if step in after[1:] and not hypothesis.progress.skipped[step]:
            del after[after.index(step, 1)]  # it had been made up for
    return hypothesis_of(procedure, (*hypothesis.path[:at], *lacked, *after))


def without(procedure: Procedure, hypothesis: Hypothesis, unmade: Repetition) -> Hypothesis:
    """The hypothesis in which a repetition never happened, nor any later one of its step, nor any that needed it."""
    kept = Hypothesis(Progress.start(procedure))
    for repetition in repetitions(hypothesis.path):
        if repetition[0] != unmade[0] or repetition[1] < unmade[1]:
            longer = kept.then(procedure, repetition[0])
            if longer.faults <= hypothesis.faults:
                kept = longer
    return kept


@lru_cache(maxsize=1 << 6)
def unsupported(procedure: Procedure, path: tuple[int, ...]) -> tuple[Repetition, ...]:
    """The repetitions of a path for which no order of its steps is legal, since what they rest on is not in it."""
    counts, waiting = list(Progress.start(procedure).counts), repetitions(path)
    while True:
        position = tuple(counts)
        legal = (r for r in waiting if r[1] == counts[r[0]] + 1 and holds(procedure.steps[r[0]].guard, position))
        if (placed := next(legal, None)) is None:
            return tuple(waiting)
        waiting.remove(placed)
        counts[placed[0]] += 1


def is_due(procedure: Procedure, done: Hypothesis, step: int) -> bool:
    """Whether a step may come next after these finished steps, and rests on none that is owed."""
    progress, guard = done.progress, procedure.steps[step].guard
    if not may_begin(procedure, progress, step):
        return False
    if not any(not other.minor for other in compress(procedure.steps, progress.skipped)):
        return holds(guard, progress.position)
    if guard.is_lasting and not holds(guard, progress.counts):
        return False  # no order of these steps can make it hold
    return (step, done.progress.counts[step] + 1) not in unsupported(procedure, (*done.path, step))
