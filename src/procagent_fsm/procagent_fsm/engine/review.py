"""The review after "that's wrong": finding the true progress in few yes-or-no questions."""

import math
from dataclasses import dataclass

from procagent_fsm.model.hypothesis import Hypothesis, Repetition, hypothesis_of, repetitions, without
from procagent_fsm.model.procedure import Procedure
from procagent_fsm.model.rules import allowed, way_to

DISPUTED = 0.05  # the hypothesis that the person has just called wrong may still be right
NEARBY = 0.7  # each step away from it makes a hypothesis this much less likely
FAR = 0.02


@dataclass(frozen=True)
class Review:
    """The hypotheses that the answers so far leave standing, with their weights."""

    procedure: Procedure
    candidates: dict[Hypothesis, float]

    @classmethod
    def start(cls, procedure: Procedure, current: Hypothesis, belief: dict[Hypothesis, float]) -> "Review":
        """A review of the hypotheses near the current one, and of the tracker's other candidates."""
        candidates: dict[Hypothesis, float] = {}
        for hypothesis, weight in _neighbours(procedure, current):
            if _adds_no_proof(procedure, current, hypothesis):
                candidates[hypothesis] = max(candidates.get(hypothesis, 0.0), weight)
        rivals = {hypothesis: p for hypothesis, p in belief.items() if hypothesis != current}
        for hypothesis, p in rivals.items():
            if (share := p / max(sum(rivals.values()), 1e-3)) > 0.01:
                candidates[hypothesis] = candidates.get(hypothesis, 0.0) + 2 * share
        # Nobody is asked about minor steps, so hypotheses that differ only in those are one.
        merged: dict[tuple[int, ...], tuple[Hypothesis, float]] = {_major(procedure, current): (current, DISPUTED)}
        for hypothesis, weight in sorted(candidates.items(), key=lambda item: len(item[0].path)):
            first, total = merged.get(_major(procedure, hypothesis), (hypothesis, 0.0))
            merged[_major(procedure, hypothesis)] = first, total if first == current else max(total, weight)
        return cls(procedure, dict(merged.values()))

    @property
    def likeliest(self) -> Hypothesis:
        return max(self.candidates, key=self.candidates.__getitem__)

    def question(self) -> Repetition | None:
        """The repetition whose answer splits the candidates most evenly; None once one is left standing."""
        total = sum(self.candidates.values())
        shares: dict[Repetition, float] = {}
        for hypothesis, weight in self.candidates.items():
            for repetition in repetitions(hypothesis.path):
                if not self.procedure.steps[repetition[0]].minor:
                    shares[repetition] = shares.get(repetition, 0.0) + weight / total
        telling = {repetition: share for repetition, share in shares.items() if not math.isclose(share, 1)}
        return min(telling, key=lambda repetition: abs(telling[repetition] - 0.5)) if telling else None

    def answered(self, repetition: Repetition, begun: bool) -> "Review":
        step, number = repetition
        kept = {a: w for a, w in self.candidates.items() if (a.progress.counts[step] >= number) == begun}
        return Review(self.procedure, kept)


def with_count(procedure: Procedure, current: Hypothesis, step: int, count: int) -> Hypothesis:
    """The hypothesis after "I have done this so many times". Of the other steps, only minor ones change with it."""
    if count < current.progress.counts[step]:
        kept = set(repetitions(without(procedure, current, (step, count + 1)).path))
        others = (
            repetition
            for repetition in repetitions(current.path)
            if repetition in kept or not (repetition[0] == step or procedure.steps[repetition[0]].minor)
        )
        return hypothesis_of(procedure, tuple(other for other, _ in others))
    added: tuple[int, ...] = ()
    for _ in range(count - current.progress.counts[step]):
        lead = way_to(procedure, current.then(procedure, *added).progress.counts, step) or ()
        added += (
            *(lead if procedure.steps[step].minor or all(procedure.steps[other].minor for other in lead) else ()),
            step,
        )
    # What was jumped over goes ahead of the step that jumped, so that it is no longer marked as early.
    cuts = [i for i, repetition in enumerate(repetitions(current.path)) if repetition in current.faults] + [
        len(current.path)
    ]
    options = [hypothesis_of(procedure, (*current.path[:cut], *added, *current.path[cut:])) for cut in cuts]
    return min(options, key=lambda hypothesis: (len(hypothesis.faults), len(hypothesis.faults - current.faults)))


def _neighbours(procedure: Procedure, current: Hypothesis) -> list[tuple[Hypothesis, float]]:
    found = [
        (hypothesis_of(procedure, current.path[:-back]), _weight(back)) for back in range(1, len(current.path) + 1)
    ]
    found += [(without(procedure, current, repetition), FAR) for repetition in repetitions(current.path)]
    for step in allowed(procedure, current.progress):
        found.append((with_count(procedure, current, step, current.progress.counts[step] + 1), NEARBY / 2))
    ahead, distance = current, 0
    while open_steps := [step for step in allowed(procedure, ahead.progress) if not ahead.progress.skipped[step]]:
        ahead, distance = ahead.then(procedure, open_steps[0]), distance + 1
        found.append((ahead, _weight(distance)))
    return found


def _adds_no_proof(procedure: Procedure, current: Hypothesis, other: Hypothesis) -> bool:
    """Whether it has no more than the current one of the steps that a yes cannot vouch for."""
    pairs = zip(procedure.steps, current.progress.counts, other.progress.counts, strict=True)
    return all(then <= now for step, now, then in pairs if step.needs_proof)


def _weight(distance: int) -> float:
    return max(FAR, NEARBY**distance)


def _major(procedure: Procedure, hypothesis: Hypothesis) -> tuple[int, ...]:
    return tuple(n for n, step in zip(hypothesis.progress.counts, procedure.steps, strict=True) if not step.minor)
