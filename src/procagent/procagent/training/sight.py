"""Judges which steps the camera can follow, by following each take with what was fitted on the others."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Literal

import numpy as np

from procagent_fsm.engine.run import Run, Tracking
from procagent_fsm.formats.fit import Fit, Sight
from procagent_fsm.formats.task import Task
from procagent_fsm.model.events import Basis, Event, Kind
from procagent_fsm.model.observations import Observation
from procagent_fsm.model.procedure import Procedure
from procagent_fsm.model.refusal import Refused
from procagent_runtime.io.text import printable

from . import confusions
from .demonstrations import Demonstration, Stretch
from .durations import fit_durations
from .heads import HeldOut, Trained

LATE_S = 3.0  # after its end, a repetition can still be reported in time
BY_SIGHT, UNSURE = 0.75, 0.3  # the least F1 over a step's repetitions
LEAST_CONTRAST = 1.3  # how much higher a step must score while it is done than during the other steps
ENOUGH_TAKES = 3
BRIEF_S = 2.0
VERDICTS = {"sight": "followed by sight", "unsure": "unsure", "word": "needs the person's word"}


def judge_sight(task: Task, demos: Sequence[Demonstration], trained: Trained) -> dict[str, Sight]:
    """For each step without evidence of its own: whether it is followed by sight, and if not what would help."""
    procedure, held_out = task.procedure, trained.held_out
    found_by_take, reported = [], Counter[int]()
    for number, own in enumerate(held_out):
        fit = fit_durations(procedure, [demo for i, demo in enumerate(demos) if i != number], Fit())
        if not trained.by_results:
            measured = confusions.of_proposer(procedure, [one for one in held_out if one is not own])
            fit = fit.model_copy(update={"confusions": {"proposer": measured}})
        events = follow(replace(task, fit=fit.model_copy(update={"by_results": trained.by_results})), own)
        reports = reports_in(procedure, (event for event in events if event.basis is not Basis.INFERRED))
        found_by_take.append(found_in_time(reports, demos[number].repetitions))
        reported.update(step for _, step in reports)
    judged = {}
    for i, step in enumerate(procedure.steps):
        if i not in trained.learnt and step.is_watched:
            advice = "No take shows it: record one that does."
            judged[step.id] = Sight(verdict="word", done=0, found=0, reported=0, advice=advice)
        elif step.is_watched:
            found = [own[i] for own in found_by_take]
            judged[step.id] = _judge(procedure, i, demos, held_out, found, reported[i])
    return judged


def follow(task: Task, take: HeldOut) -> Iterator[Event]:
    """The events of a run on a take's held-out scores."""
    assert take.times_s is not None
    procedure = task.procedure
    run, aliases = (
        Run(task, Tracking(), (0.0,) * len(procedure.steps)),
        (0.0,) * (len(procedure.labels) - len(procedure.steps)),
    )
    for t_s, scores in zip(take.times_s.tolist(), take.scores.tolist(), strict=True):
        yield from run.observe(Observation(t_s, (*scores[:-1], *aliases, scores[-1])))
        # Nobody is there to give a step's own evidence.
        if not run.outcome and (checking := run.state().checking) and run.state().in_hand == checking.step:
            with suppress(Refused):
                yield from run.skip()
    yield from run.end()


def reports_in(procedure: Procedure, events: Iterable[Event]) -> list[tuple[float, int]]:
    """When each step was reported as begun, whether or not that was withdrawn later."""
    return [(event.state.t_s, procedure.ids.index(event.step)) for event in events if event.kind is Kind.STEP_BEGUN]


def found_in_time(reports: Iterable[tuple[float, int]], repetitions: Sequence[Stretch]) -> Counter[int]:
    """By step: the repetitions that have a report of their own, while they last or just after."""
    waiting, found = list(repetitions), Counter[int]()
    for t_s, step in reports:
        for repetition in waiting:
            if repetition.step == step and repetition.start_s <= t_s <= repetition.end_s + LATE_S:
                waiting.remove(repetition)
                found[step] += 1
                break
    return found


def stands_out(held_out: Sequence[HeldOut], step: int) -> bool:
    """Whether a step scores higher while it is done. Order and durations alone can get it right, which is not sight."""
    scores, truth = np.concatenate([one.scores for one in held_out]), np.concatenate([one.classes for one in held_out])
    own, others = (
        scores[truth == step, step],
        scores[(truth != step) & (truth >= 0) & (truth < scores.shape[1] - 1), step],
    )
    return bool(len(own) and (not len(others) or own.mean() > LEAST_CONTRAST * others.mean()))


def describe(sight: Sight) -> str:
    """A step's verdict and advice, as one line for people."""
    measured = (
        f" (found {sight.found} of {sight.done}, with {sight.reported - sight.found} false)" if sight.done else ""
    )
    return f"{VERDICTS[sight.verdict]}{measured}. {sight.advice}".strip()


def print_sight(sights: Mapping[str, Sight]) -> None:
    if sights:
        print("What the camera can follow, in takes that it was not fitted on:")
    for step_id, sight in sights.items():
        print(printable(f"  {step_id}: {describe(sight)}"))


def _judge(
    procedure: Procedure,
    step: int,
    demos: Sequence[Demonstration],
    held_out: Sequence[HeldOut],
    found: Sequence[int],
    reported: int,
) -> Sight:
    repetitions = [
        [repetition for repetition in demo.repetitions if repetition.step == step] for demo in demos[: len(held_out)]
    ]
    takes, done = sum(map(bool, repetitions)), sum(map(len, repetitions))
    if takes < 2:
        advice = "Only one take shows it, so it could not be tried: record another."
        return Sight(verdict="unsure", done=0, found=0, reported=0, advice=advice)
    scores, truth = np.concatenate([one.scores for one in held_out]), np.concatenate([one.classes for one in held_out])
    own, is_distinct = scores[truth == step], stands_out(held_out, step)
    f1 = 2 * sum(found) / (done + reported) if is_distinct else 0.0
    verdict: Literal["sight", "unsure", "word"] = "sight" if f1 >= BY_SIGHT else "unsure" if f1 >= UNSURE else "word"
    shares = [
        hits / len(own_repetitions) for hits, own_repetitions in zip(found, repetitions, strict=True) if own_repetitions
    ]
    if verdict == "sight":
        advice = ""
    elif takes < ENOUGH_TAKES:
        advice = "Record another take."
    elif (
        not len(own)
        or np.median(
            [repetition.end_s - repetition.start_s for own_repetitions in repetitions for repetition in own_repetitions]
        )
        < BRIEF_S
    ):
        advice = "It is over in a moment: join it to the step beside it, or mark it as minor."
    elif is_distinct and max(shares) - min(shares) >= 0.5:
        advice = "It is seen in some takes and not in others: record another person."
    else:
        rival = max((i for i in range(own.shape[1]) if i != step), key=lambda i: own[:, i].mean())
        like = procedure.ids[rival] if rival < len(procedure.steps) else "doing nothing"
        advice = f"It looks like {like}: move the camera closer, to where the two differ."
    return Sight(verdict=verdict, done=done, found=sum(found), reported=reported, advice=advice)
