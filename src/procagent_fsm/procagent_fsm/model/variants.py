"""Variants of a procedure: as its values have decided it, and as it is followed with no camera."""

from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache

from .evidence_spec import EvidenceSpec, Timer
from .guards import Guard, decided
from .procedure import Procedure, Step
from .values import Value


def given(procedure: Procedure, values: Mapping[str, Value]) -> Procedure:
    """The procedure with its conditions decided by these values. Its steps are the same, in the same order."""
    if not procedure.conditions:
        return procedure
    truths = tuple(condition.is_met(values) for condition in procedure.conditions)
    return _variant(procedure.undecided or procedure, truths)


@lru_cache(maxsize=256)
def _variant(procedure: Procedure, truths: tuple[bool | None, ...]) -> Procedure:
    met = dict(zip(procedure.conditions, truths, strict=True))
    known: dict[int, Guard] = {}
    steps = tuple(
        replace(step, guard=decided(step.guard, met, known), waived=decided(step.waived, met, known))
        for step in procedure.steps
    )
    phases = tuple(replace(phase, until=decided(phase.until, met, known)) for phase in procedure.phases)
    return replace(procedure, steps=steps, phases=phases, undecided=procedure)


def without_camera(procedure: Procedure) -> Procedure:
    """The task with the person's word in place of all that a camera would show. A guide takes nobody's word."""
    if procedure.guide:
        return procedure
    steps = tuple(step if step.is_removal else replace(step, evidence=_unseen(step)) for step in procedure.steps)
    undecided = without_camera(procedure.undecided) if procedure.undecided else None
    return replace(procedure, steps=steps, fields=(), has_camera=False, undecided=undecided)


def _unseen(step: Step) -> EvidenceSpec:
    evidence = step.evidence
    if evidence is None:
        return EvidenceSpec(None)
    if isinstance(evidence.trigger, Timer):
        return evidence
    if evidence.value is None:
        return evidence if evidence.signal else EvidenceSpec(None)
    tool = None if evidence.is_scanned else evidence.signal
    return replace(evidence, trigger=None, signal=tool, by_hand=evidence.by_hand or tool is None, waits=False)
