"""Candidate step histories, and the rule violations in each.

A run's step history is one of them; the belief tracker and a review weigh many.
"""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property

from .guards import holds
from .procedure import Procedure
from .rules import Order, Progress, advance, footing, judge, plan

Repetition = tuple[int, int]  # a step, and which time that it is done, from 1


@dataclass(frozen=True)
class Hypothesis:
    """One possible sequence of steps so far. Two are equal if they differ only in the order of legal steps."""

    progress: Progress
    faults: frozenset[Repetition] = frozenset()  # begun against their guard, or once too often
    path: tuple[int, ...] = field(default=(), compare=False)

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        """The hash, cached because the belief looks hypotheses up many times a second."""
        return hash((self.progress, self.faults))

    def then(self, procedure: Procedure, *steps: int) -> "Hypothesis":
        """The hypothesis in which these steps come next."""
        progress, faults = self.progress, self.faults
        for step in steps:
            if judge(procedure, progress, step).order in (Order.EARLY, Order.SPENT):
                faults |= {(step, progress.counts[step] + 1)}
            progress = advance(procedure, progress, step)
        return Hypothesis(progress, faults, self.path + steps)


def hypothesis_of(procedure: Procedure, path: tuple[int, ...]) -> Hypothesis:
    return Hypothesis(Progress.start(procedure)).then(procedure, *path)


def repetitions(path: tuple[int, ...]) -> list[Repetition]:
    """Each step of a path, with which time that it is done."""
    seen: Counter[int] = Counter()
    numbered = []
    for step in path:
        seen[step] += 1
        numbered.append((step, seen[step]))
    return numbered


def steps_ahead(procedure: Procedure, hypothesis: Hypothesis) -> tuple[int, ...]:
    """One legal way from a hypothesis to the end of the procedure."""
    return plan(procedure, footing(procedure, hypothesis.progress), *hypothesis.path[-1:])


def lacked_by(procedure: Procedure, hypothesis: Hypothesis, repetition: Repetition) -> tuple[int, ...]:
    """The steps that should have come before a repetition, and had not."""
    before = hypothesis_of(procedure, hypothesis.path[: repetitions(hypothesis.path).index(repetition)])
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


def unsupported(procedure: Procedure, path: tuple[int, ...]) -> list[Repetition]:
    """The repetitions of a path for which no order of its steps is legal, since what they rest on is not in it."""
    counts, waiting = list(Progress.start(procedure).counts), repetitions(path)
    while True:
        position = tuple(counts)
        legal = (r for r in waiting if r[1] == counts[r[0]] + 1 and holds(procedure.steps[r[0]].guard, position))
        if (placed := next(legal, None)) is None:
            return waiting
        waiting.remove(placed)
        counts[placed[0]] += 1


def is_due(procedure: Procedure, done: Hypothesis, step: int) -> bool:
    """Whether a step may come next after these finished steps, and rests on none that is owed."""
    if judge(procedure, done.progress, step).order not in (Order.LEGAL, Order.LATE):
        return False
    if not any(owed and not other.minor for owed, other in zip(done.progress.skipped, procedure.steps, strict=True)):
        return holds(procedure.steps[step].guard, done.progress.position)
    return (step, done.progress.counts[step] + 1) not in unsupported(procedure, (*done.path, step))
