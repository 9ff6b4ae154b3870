"""Fits a task to its kept runs, and decides for each step whether it has earned being followed by sight."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from procagent.jobs.cache import Memo
from procagent.jobs.progress import note
from procagent.offline.models import Models
from procagent.training import confusions
from procagent.training.demonstrations import Demonstration
from procagent.training.durations import fit_durations
from procagent.training.heads import MOTION_SHOTS, HeldOut, MotionFitter, Trained
from procagent.training.sight import BY_SIGHT, stands_out
from procagent.training.trainer import with_verifier
from procagent_fsm.formats.editable import EditableTask
from procagent_fsm.formats.fit import Fit, Sight
from procagent_fsm.formats.parsing import parse_procedure
from procagent_fsm.formats.task import Task
from procagent_fsm.model.procedure import Procedure, Step
from procagent_fsm.records.writer import fit_sha256
from procagent_perception.proposer.head import Head
from procagent_perception.sources.source import Source
from procagent_runtime.models.profiles import Profile

from .alignment import align
from .comparison import Scored, Tally, summed, tallies_of
from .kept_runs import KeptRun

LEAST_RUNS = 3  # in which a step was confirmed, before it can go by sight


@dataclass(frozen=True)
class Learnt:
    """A new fit, with how each step fares under the old one and under it."""

    source: str  # of the task file
    fit: Fit
    head: Head
    before: dict[str, Tally]
    after: dict[str, Tally]
    examples: dict[str, int]  # by step, how many runs confirm it
    trained: Trained
    demos: list[Demonstration]


def can_earn_sight(step: Step) -> bool:
    return step.is_watched or (step.evidence is not None and step.evidence.is_word)


def goes_by_sight(task: Task, step: Step) -> bool:
    return step.is_watched and task.weights is not None and not task.fit.needs_word(step.id)


def learn(task: Task, runs: Sequence[KeptRun], profile: Profile, shots: int | None) -> Learnt:
    """It takes at least two runs, since each is judged by what was fitted on the others."""
    procedure, fitter = task.procedure, MotionFitter(task.procedure, profile)
    takes = [fitter.encode(run.demonstration(procedure), int(run.id[:4].encode().hex(), 16), run.memo) for run in runs]
    note("aligning the steps with the pictures")
    runs = [replace(run, pieces=own) for run, own in zip(runs, align([run.pieces for run in runs], takes), strict=True)]
    demos = [run.demonstration(procedure) for run in runs]
    note("fitting the proposer")
    trained = fitter.fit(demos, takes, shots or MOTION_SHOTS)
    note("following each run with what was fitted on the others")
    shown = {
        step: sum(any(one.step == i for one in demo.repetitions) for demo in demos)
        for i, step in enumerate(procedure.ids)
    }
    candidates = [(i, step) for i, step in enumerate(procedure.steps) if can_earn_sight(step)]
    by_sight = {step.id for i, step in candidates if shown[step.id] >= LEAST_RUNS and stands_out(trained.held_out, i)}
    tried: dict[str, Tally] = {}
    while True:
        proposed = _with_sight(task, by_sight)
        after = summed(
            (_held_out(proposed, runs, trained, number, profile) for number in range(len(runs))), procedure.ids
        )
        tried |= {step: after[step] for step in by_sight}
        if not (failing := {step for step in by_sight if after[step].f1 < BY_SIGHT}):
            break
        # The worst go first: with the person's word on those, their neighbours may do well enough.
        worst = min(after[step].f1 for step in failing)
        by_sight -= {step for step in failing if after[step].f1 <= worst + 0.1}
    sight = {step.id: _verdict(step.id in by_sight, tried.get(step.id), shown[step.id]) for _, step in candidates}
    fit = _fit(proposed.procedure, runs, trained.held_out, trained.by_results, task.fit)
    fit = fit.model_copy(update={"sight": sight, "footage": "real", "runs": tuple(run.id for run in runs)})
    after = {step: tally if step in by_sight else Tally(tally.done) for step, tally in after.items()}
    return Learnt(proposed.source, fit, trained.head, _before(task, runs, profile), after, shown, trained, demos)


def with_second_look(learnt: Learnt, task: Task, profile: Profile, clips: int) -> Learnt:
    """With the verifier fitted, and its trust measured. That is slow, so it is done only for a fit that is offered."""
    head, record = with_verifier(task.procedure, learnt.trained, learnt.demos, profile, clips, Memo())
    return replace(learnt, head=head, fit=learnt.fit.model_copy(update={"verifier": record}))


def _with_sight(task: Task, by_sight: set[str]) -> Task:
    """The task with those steps followed by sight, and the others that could be on the person's word."""
    edited, is_changed = EditableTask(task.source), False
    for step, entry in zip(task.procedure.steps, edited.steps.values(), strict=True):
        if can_earn_sight(step) and step.evidence and step.id in by_sight:
            edited.give_to_the_camera(entry)
            is_changed = True
    source = edited.text() if is_changed else task.source
    procedure = parse_procedure(source, task.path)
    asked = Sight(verdict="word", done=0, found=0, reported=0)
    sight = {step.id: asked for step in procedure.steps if step.is_watched and step.id not in by_sight}
    sight |= dict.fromkeys(by_sight, asked.model_copy(update={"verdict": "sight"}))
    return replace(task, source=source, procedure=procedure, fit=task.fit.model_copy(update={"sight": sight}))


def _fit(procedure: Procedure, runs: Sequence[KeptRun], held_out: Sequence[HeldOut], by_results: bool, old: Fit) -> Fit:
    """Durations from the repetitions that nothing cut into, and an order from the runs in which nothing went wrong."""
    whole = [replace(run, pieces=[piece for piece in run.pieces if piece.is_whole]) for run in runs]
    fit = fit_durations(procedure, [run.demonstration(procedure) for run in whole], old)
    sound = [run for run in runs if run.is_flawless and all(piece.is_confirmed for piece in run.pieces)]
    sequences = [tuple(piece.step for piece in run.pieces) for run in sound] if procedure.has_rounds else []
    measured = dict(old.confusions)
    measured.pop("proposer", None)
    if not by_results:
        measured["proposer"] = confusions.of_proposer(procedure, held_out)
    changes = {"sequences": tuple(sequences) or old.sequences, "confusions": measured, "by_results": by_results}
    return fit.model_copy(update=changes | {"verifier": None})


def _held_out(task: Task, runs: Sequence[KeptRun], trained: Trained, number: int, profile: Profile) -> dict[str, Tally]:
    if number >= len(trained.held_out):
        return dict.fromkeys(task.procedure.ids, Tally())
    others = [run for i, run in enumerate(runs) if i != number]
    own, scores = trained.held_out[number], [one for i, one in enumerate(trained.held_out) if i != number]
    assert own.times_s is not None
    fit = _fit(task.procedure, others, scores, trained.by_results, Fit(sight=task.fit.sight))
    frames = ((t_s, row, True) for t_s, row in zip(own.times_s.tolist(), own.scores.tolist(), strict=True))
    return tallies_of(replace(task, fit=fit), runs[number].pieces, frames, profile)


def _before(task: Task, runs: Sequence[KeptRun], profile: Profile) -> dict[str, Tally]:
    """The present fit on the same runs. For those that it was fitted on, its own record of leaving each out stands."""
    procedure, old = task.procedure, task.fit
    done = {
        step: sum(piece.is_confirmed and piece.step == step for run in runs for piece in run.pieces)
        for step in procedure.ids
    }
    by_sight = [step.id for step in procedure.steps if goes_by_sight(task, step)]
    before = {step: Tally(count) for step, count in done.items()}
    if not by_sight:
        return before
    with closing(Models(task, profile)) as models:
        new = [run for run in runs if run.id not in old.runs]
        fresh = summed((tallies_of(task, run.pieces, _scored(models, run), profile) for run in new), procedure.ids)
    for step in by_sight:
        kept = old.sight.get(step) if len(new) < len(runs) else None
        before[step] = fresh[step] + (Tally(kept.done, kept.found, kept.reported) if kept else Tally())
    return before


def _scored(models: Models, run: KeptRun) -> Iterator[Scored]:
    def score(source: Source) -> np.ndarray:
        note(f"following run {run.id} with the present fit")
        return np.array([(frame.t_s, familiar, *scores) for frame, scores, familiar in models.scored(source) if scores])

    key = ("scores", fit_sha256(models.task), models.task.procedure.ids, models.profile.proposer)
    for t_s, familiar, *scores in run.memo.array(key, partial(score, Source(video=str(run.video)))).tolist():
        yield t_s, scores, bool(familiar)


def _verdict(is_by_sight: bool, tally: Tally | None, shown: int) -> Sight:
    if is_by_sight:
        advice = ""
    elif shown < LEAST_RUNS:
        advice = f"It has been confirmed in {shown} of the {LEAST_RUNS} runs that it takes."
    elif tally is None:
        advice = "It looks like the other steps: move the camera closer, to where they differ."
    else:
        advice = "It is not yet followed well enough. More runs may help."
    return Sight(verdict="sight" if is_by_sight else "word", **vars(tally or Tally()), advice=advice)
