"""Refuses a step that can never begin, a choice with no way through, and a deadline that cannot be met."""

import math
from collections.abc import Iterator
from itertools import product

from procagent_fsm.model.procedure import Procedure
from procagent_fsm.model.rules import Progress, dead_ends, prerequisites, way_to
from procagent_fsm.model.values import Bounds, Choice, Value, failures_of, written
from procagent_fsm.model.variants import given

from .step_index import StepIndex

MOST_COMBINATIONS = 64  # beyond this, one value is varied at a time
NUDGE = 1e-5
Values = dict[str, Value]


def check_ways_through(procedure: Procedure, index: StepIndex) -> None:
    """Raises InputError, at the line of the step at fault. `procedure` has none of its conditions decided."""
    for i in range(len(procedure.steps)):
        _check_loop(procedure, index, i)
    if unreachable := _unreachable(procedure):
        cause = "can never begin: what it waits for is circular, or needs more than a step's count"
        raise index.error(min(unreachable), f"'{procedure.ids[min(unreachable)]}' {cause}")
    if all(step.is_removal for step in procedure.steps):
        raise index.error(0, "the task has no step to do")
    if procedure.conditions or any(step.alternatives for step in procedure.steps):
        _check_choices(procedure, index)
    for i in range(len(procedure.steps)):
        _check_deadline(procedure, index, i)


def _unreachable(procedure: Procedure) -> list[int]:
    """The steps to which there is no way. The last comes first, since the way to it vouches for most of the others."""
    start, found = Progress.start(procedure).counts, []
    reached: set[int] = set()
    for i, step in reversed(list(enumerate(procedure.steps))):
        if step.is_removal or i in reached:
            continue
        if (way := way_to(procedure, start, i)) is None:
            found.append(i)
        else:
            reached.update(way)
    return found


def _check_choices(procedure: Procedure, index: StepIndex) -> None:
    start, outcomes = Progress.start(procedure).counts, outcomes_of(procedure)
    unreached = {i for i, step in enumerate(procedure.steps) if step.decided_by}
    for values in _combinations(outcomes):
        variant = given(procedure, values)
        case = ", ".join(f"{name} is {written(value)}" for name, value in values.items() if value != 0)
        beginnings: dict[str, tuple[int, ...]] = {"": ()}
        for i, step in enumerate(variant.steps):
            if (step.alternatives or i in unreached) and (way := way_to(variant, start, i)) is not None:
                unreached.discard(i)
                if step.alternatives:
                    beginnings[f"'{step.id}' is chosen"] = (*way, *[i] * step.count)
        for chosen, first in beginnings.items():
            short, stuck = dead_ends(variant, first)
            where = " and ".join(filter(None, (case, chosen)))
            cause = f"there is no way through when {where}" if where else "there is no way through"
            if short:
                raise index.error(short[0], f"{cause}: '{procedure.ids[short[0]]}' is needed, and cannot be done")
            if stuck:
                raise index.document.error(("phases", stuck[0]), f"{cause}: this phase never ends")
    if unreached and math.prod(map(len, outcomes.values())) <= MOST_COMBINATIONS:
        for i in sorted(unreached):
            if not any(i in step.retry.way_out for step in procedure.steps if step.retry):
                raise index.error(i, f"'{procedure.ids[i]}' never applies: no values meet its conditions", "when")


def outcomes_of(procedure: Procedure) -> dict[str, list[Value]]:
    """For each value that conditions test, an example of each case with which the work goes on."""
    outcomes: dict[str, list[Value]] = {}
    for step in procedure.steps:
        tests = [condition.test for condition in procedure.conditions if condition.name == step.id]
        spec = step.evidence.value if step.evidence else None
        if tests and isinstance(spec, Choice):
            outcomes[step.id] = list(spec.accepted)
        elif tests and isinstance(spec, Bounds):
            edges = [edge for test in (spec, *tests) if isinstance(test, Bounds) for edge in (test.least, test.most)]
            near = [edge + side * NUDGE * (abs(edge) or 1) for edge in edges for side in (0, 1, -1)]
            cases = {tuple(t.accepts(x) for t in tests): x for x in near[::-1] if math.isfinite(x) and spec.accepts(x)}
            outcomes[step.id] = list(cases.values())
        if step.retry:
            counts = [0, min(1, step.retry.tries - 1), step.retry.tries if step.retry.goes_on else 0]
            outcomes[failures_of(step.id)] = list(dict.fromkeys(counts))
    return outcomes


def _combinations(outcomes: dict[str, list[Value]]) -> Iterator[Values]:
    if math.prod(map(len, outcomes.values())) <= MOST_COMBINATIONS:
        yield from (dict(zip(outcomes, values, strict=True)) for values in product(*outcomes.values()))
        return
    first = {name: values[0] for name, values in outcomes.items()}
    yield first
    yield from (first | {name: value} for name, values in outcomes.items() for value in values[1:])


def _check_loop(procedure: Procedure, index: StepIndex, i: int) -> None:
    if (retry := index.entries[i].retry) is None:
        return
    for step in index.named_by(i, retry.redo, "retry"):
        is_later = index.phase_of[step] > index.phase_of[i] or procedure.ids[i] in index.entries[step].after
        if is_later:
            raise index.error(i, f"'redo' names '{procedure.ids[step]}', which comes later; use 'repair'", "retry")
        if any(step in other.decided_by for other in procedure.steps):
            raise index.error(i, f"'redo' names '{procedure.ids[step]}', whose value decides other steps", "retry")
    out_of_tries = given(procedure, {failures_of(procedure.ids[i]): retry.tries})
    for step in index.named_by(i, retry.otherwise, "retry"):
        if way_to(out_of_tries, Progress.start(procedure).counts, step) is None:
            cause = f"'{procedure.ids[step]}' waits for what cannot be done once '{procedure.ids[i]}' has failed"
            raise index.error(step, cause)


def _check_deadline(procedure: Procedure, index: StepIndex, i: int) -> None:
    if (deadline := procedure.steps[i].deadline) is None:
        return
    for step in (*prerequisites(procedure, i), i):
        evidence = index.entries[step].evidence
        if evidence and evidence.timer_s >= deadline.within_s and deadline.after in prerequisites(procedure, step):
            cause = f"the deadline cannot be met: the timer of '{procedure.ids[step]}' alone takes that long"
            raise index.error(i, cause, "deadline")
