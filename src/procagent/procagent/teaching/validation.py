"""The second stage of teaching: raises doubts about what was found. They are reported, and change nothing."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise

from procagent.datasets.step_files import Span
from procagent.jobs.progress import progress
from procagent_fsm.model.procedure import Procedure
from procagent_fsm.model.rules import Order, Progress, advance, judge, short_of_count
from procagent_perception.sources.source import Source
from procagent_runtime.errors import ModelError
from procagent_runtime.io.text import listed

from .findings import Doubt, Findings, Take, at
from .integration import Plan
from .models import TeachingModels

OVERLAP = 0.5  # of the shorter of the two
WINDOWS_CHECKED = 2
MOST_NAMED = 3


def doubts_of_structure(findings: Findings, plan: Plan, procedure: Procedure) -> Iterator[Doubt]:
    """Doubts that need no model: labels left out, overlaps, and takes that break the mined rules."""
    for label, reason in plan.census.left_out.items():
        places = [at(take.name, s.start_s) for take, spans in findings.spans.items() for s in spans if s.label == label]
        yield Doubt(f"'{label}' was left out, because {reason}: {_some(places)}.")
    for label, undone in plan.rework.undoes.items():
        places = [at(take.name, s.start_s) for take, spans in findings.spans.items() for s in spans if s.label == label]
        if label in plan.removal_ids:
            yield Doubt(f"'{label}' was taken for undoing it, and no step: {_some(places)}.", plan.undone_by(label))
        else:
            what = f"'{undone}' was" if undone else "something was"
            yield Doubt(f"'{label}' was left out as a correction, since {what} put on wrongly: {_some(places)}.")
    for label, owner in plan.census.owners.items():
        if label != owner:
            yield Doubt(
                f"'{label}' was taken as a stage of it, because it goes with it and is not always shown.", owner
            )
    for first, second in plan.order.freed:
        yield Doubt(f"It came after '{first}' in every take, but that looks like chance, so it need not.", second)
    for label, step in plan.census.steps.items():
        if step.recurring and step.count == 1 and not step.optional:
            yield Doubt("It comes between rounds, so it is held to no place. If it has one, give it a guard.", label)
    found: dict[tuple[str, str], list[str]] = {}
    for take, spans in findings.spans.items():
        if not plan.census.repetitions(spans):
            yield Doubt(f"No step was found in {take.name}.")
            continue
        for a, b in pairwise(span for span in spans if span.label in plan.census.owners):
            shortest_s = min(a.end_s - a.start_s, b.end_s - b.start_s)
            if min(a.end_s, b.end_s) - b.start_s > OVERLAP * shortest_s and a.label != b.label:
                found.setdefault((b.label, f"It overlaps '{a.label}' in"), []).append(at(take.name, b.start_s))
        for label, fault, t_s in breaches(plan, procedure, spans):
            found.setdefault((label, fault), []).append(take.name if t_s is None else at(take.name, t_s))
    for (label, fault), places in found.items():
        yield Doubt(f"{fault} {_some(places)}.", plan.census.owners[label])


def breaches(plan: Plan, procedure: Procedure, spans: Sequence[Span]) -> Iterator[tuple[str, str, float | None]]:
    """Where a take goes against the rules, in ways that a run would speak up about."""
    labels, state = list(plan.rules), Progress.start(procedure)
    for repetition in plan.census.repetitions(plan.rework.standing(spans)):
        step = labels.index(repetition.label)
        ruling, details = judge(procedure, state, step), procedure.steps[step]
        lacking = Counter(labels[other] for other in ruling.missing if not procedure.steps[other].minor)
        if ruling.order is Order.EARLY and lacking and not details.minor:
            yield (
                repetition.label,
                f"It is done before {listed([repr(label) for label in lacking])} in",
                repetition.start_s,
            )
        if ruling.order is not Order.SPENT and not (ruling.order is Order.EARLY and details.minor and lacking):
            state = advance(procedure, state, step)
    for step in short_of_count(procedure, state.counts):
        if not procedure.steps[step].minor:
            yield labels[step], "It falls short of its count in" if state.counts[step] else "It is missing from", None


def doubts_of_the_validator(
    findings: Findings, plan: Plan, procedure: Procedure, models: TeachingModels
) -> Iterator[Doubt]:
    """A second model is asked whether each step's description fits its time, in a few of the takes."""
    firsts: dict[str, dict[Take, tuple[Source, Span]]] = defaultdict(dict)
    for take, spans in findings.spans.items():
        for repetition in plan.census.repetitions(spans):
            if take.source:
                firsts[repetition.label].setdefault(take, (take.source, repetition))
    windows = [
        (step, take.name, *first)
        for step, label in zip(procedure.steps, plan.rules, strict=False)
        for take, first in islice(firsts[label].items(), WINDOWS_CHECKED)
    ]
    for step, name, source, repetition in progress(windows, "checking the descriptions", len(windows)):
        try:
            if models.fits(source, repetition.start_s, repetition.end_s, step.looks_like) < 0.5:
                yield Doubt(f"The validator does not see it in {at(name, repetition.start_s)}.", repetition.label)
        except ModelError as error:
            yield Doubt(f"The validator could not check it: {error}.", repetition.label)


def _some(places: Sequence[str]) -> str:
    named = list(places[:MOST_NAMED])
    if len(places) > MOST_NAMED:
        named.append(f"{len(places) - MOST_NAMED} more")
    return listed(named)
