"""Runs the stages of teaching, fits the result and writes it."""

import csv
import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from procagent.datasets.step_files import COLUMNS, Span
from procagent.jobs.cache import WORK_FOLDER, Memo
from procagent.jobs.progress import note
from procagent.training import trainer
from procagent.training.demonstrations import Demonstration, Stretch
from procagent_fsm.formats.fit import Fit, Sight
from procagent_fsm.formats.parsing import parse_procedure
from procagent_fsm.formats.task import FIT_FILE, REVIEW_FILE, TASK_FILE, Task
from procagent_fsm.model.procedure import Procedure
from procagent_runtime.models.profiles import Profile

from . import review, validation
from .drafting import draft
from .extraction import extract
from .findings import Doubt, Findings, Take
from .installing import installing
from .integration import Plan, integrate
from .models import TeachingModels

STEPS_FOLDER = "steps"
MOST_FOLDS = 10


@dataclass(frozen=True)
class TeachingSummary:
    """What `procagent teach` reports. Its fields are the keys of the JSON line."""

    out: str
    review: str
    takes: int
    steps: int
    doubts: int
    held_out_accuracy: float | None  # of frames
    sight: dict[str, Sight]


def teach(
    takes: Sequence[Take], name: str, out: Path, profile: Profile, shots: int | None, clips: int
) -> TeachingSummary:
    """Drafts and fits a task in `out`. `clips` is the most that the verifier is measured on; 0 leaves it out."""
    memo = Memo(out / WORK_FOLDER)
    with TeachingModels(profile, memo) as models:
        findings = extract(models.narrated(takes), models)
        plan, source, procedure = _drafted(name, findings, list(findings.spans.values()))
        doubts = [*findings.doubts, *validation.doubts_of_structure(findings, plan, procedure)]
        if clips:
            doubts += validation.doubts_of_the_validator(findings, plan, procedure, models)
        elif any(take.source for take in takes):
            doubts.append(Doubt("No second model checked the descriptions, because of --no-verify."))
        pictures = review.gather_pictures(findings, plan, models)
    note(f"fitting {len(procedure.steps)} steps")
    demos = [demo for take, spans in findings.spans.items() if (demo := _demonstration(take, spans, plan)).repetitions]
    with installing(out) as new:
        made = new.folder
        (made / TASK_FILE).write_bytes(source.encode())
        task = Task(made / TASK_FILE, source, hashlib.sha256(source.encode()).hexdigest(), procedure, Fit(), None)
        summary = trainer.train(task, demos, made, profile, shots, clips, None, memo)
        fit, agreement = Fit.read(made / FIT_FILE), _held_out_agreement(name, findings)
        data = review.ReviewData(procedure, plan, findings, doubts, pictures, fit, summary.held_out_accuracy, agreement)
        (made / REVIEW_FILE).write_text(review.page(data), "utf-8", errors="replace")
        review.data(data, {take: _by_id(plan, spans) for take, spans in findings.spans.items()}).write(made)
        _write_steps(made / STEPS_FOLDER, findings, plan)
    counts = (len(takes), len(plan.rules), len(doubts))
    return TeachingSummary(str(out), str(out / REVIEW_FILE), *counts, summary.held_out_accuracy, summary.sight)


def _drafted(name: str, findings: Findings, takes: Sequence[Sequence[Span]]) -> tuple[Plan, str, Procedure]:
    plan = integrate([spans for spans in takes if spans], findings.actions)
    source = draft(name, plan, findings.actions, len(takes))
    return plan, source, parse_procedure(source)


def _held_out_agreement(name: str, findings: Findings) -> tuple[int, int] | None:
    """How many takes keep to the order that is mined from the others, and how many there are."""
    takes = [spans for spans in findings.spans.values() if spans]
    if len(takes) < 2:
        return None
    agreeing, folds = 0, min(len(takes), MOST_FOLDS)
    for fold in range(folds):
        plan, _, procedure = _drafted(name, findings, [spans for i, spans in enumerate(takes) if i % folds != fold])
        for spans in takes[fold::folds]:
            agreeing += all(t_s is None for _, _, t_s in validation.breaches(plan, procedure, spans))
    return agreeing, len(takes)


def _demonstration(take: Take, spans: Sequence[Span], plan: Plan) -> Demonstration:
    labels, owners = [*plan.rules, *plan.removal_ids], plan.census.owners | {label: label for label in plan.removal_ids}
    stretches = [Stretch(labels.index(owners[s.label]), s.start_s, s.end_s) for s in spans if s.label in owners]
    repetitions = [
        Stretch(labels.index(repetition.label), repetition.start_s, repetition.end_s)
        for repetition in _with_removals(plan, spans)
    ]
    return Demonstration(
        take.path, take.source, tuple(stretches), tuple(g for g in repetitions if g.end_s > g.start_s), ()
    )


def _with_removals(plan: Plan, spans: Sequence[Span]) -> list[Span]:
    """Every attempt at a step, and every removal. All of them show the proposer what it has to know."""
    found = []
    for is_removal, run in groupby(spans, lambda span: span.label in plan.removal_ids):
        rows = list(run)
        found += rows if is_removal else plan.census.repetitions(rows)
    return found


def _by_id(plan: Plan, spans: Sequence[Span]) -> list[Span]:
    """A take's repetitions and removals, labelled with step ids."""
    ids = {label: rule.id for label, rule in plan.rules.items()} | plan.removal_ids
    return [Span(one.start_s, one.end_s, ids[one.label]) for one in _with_removals(plan, spans)]


def _write_steps(folder: Path, findings: Findings, plan: Plan) -> None:
    """Writes what was found in each take that had no labels, as a step file to correct."""
    labelled = {take.path.stem for take in findings.spans if take.labels is not None}
    for take, spans in findings.spans.items():
        if take.labels is None and take.name not in labelled:
            folder.mkdir(exist_ok=True)
            with (folder / f"{take.name}.csv").open("w", encoding="utf-8", newline="") as file:
                rows = [(f"{one.start_s:g}", f"{one.end_s:g}", one.label) for one in _by_id(plan, spans)]
                csv.writer(file).writerows([COLUMNS, *rows])
