"""Replays one recognizer's output for one build, whole and with its last legs cut out."""

import bisect
import random
from dataclasses import dataclass

from procagent.datasets.step_files import LONGEST_S, Span, without
from procagent.offline.playback import observe_spans
from procagent_fsm.engine.run import Run, Tracking
from procagent_fsm.formats.task import Task
from procagent_fsm.model.events import Event, Kind
from procagent_fsm.trackers.belief.tuning import Tuning

from .builds import LEGS, Build

SLACK_S = 2.0
PICK_UP_S = 1.6  # a cut starts this long before a leg, to take its pick-up too
ALARM_WITHIN_S = 10.0


@dataclass(frozen=True)
class Setup:
    tracking: Tracking
    tuning: Tuning
    verifier: float = 0.5  # how often the simulated verifier is right; at 0.5 it is never asked


@dataclass(frozen=True)
class Score:
    progress: float
    false_alarms: int
    caught: tuple[bool, ...]
    checks: int
    check_ins: int


def score(task: Task, build: Build, recognizer: str, setup: Setup) -> Score:
    reported, labels = build.recognized(recognizer), list(build.labels)
    events, checks = replay(task, reported, labels, setup, seed=f"{build.name} {recognizer}")
    kinds = [event.kind for event in events]
    progress = _progress(events, build, reported[-1].end_s)
    return Score(
        progress,
        kinds.count(Kind.ALARM),
        early_flips(task, build, recognizer, setup),
        checks,
        kinds.count(Kind.CHECK_IN),
    )


def early_flips(task: Task, build: Build, recognizer: str, setup: Setup) -> tuple[bool, ...]:
    """Whether the flip raises an alarm, with the last three, two and one legs cut out."""
    reported, labels = build.recognized(recognizer), list(build.labels)
    caught = []
    for cut_s in (leg_s - PICK_UP_S for leg_s in build.legs_s[1:]):
        if build.flip_s is not None:
            shortened = (_cut(spans, cut_s, build.flip_s) for spans in (reported, labels))
            early, _ = replay(task, next(shortened), next(shortened), setup, seed=f"{build.name} {recognizer} {cut_s}")
            caught.append(any(event.kind is Kind.ALARM and event.state.t_s >= cut_s for event in early))
    return tuple(caught)


def replay(task: Task, reported: list[Span], truth: list[Span], setup: Setup, seed: str) -> tuple[list[Event], int]:
    """The events, and the number of questions to the verifier."""
    procedure, dice = task.procedure, random.Random(seed)
    run = Run(task, setup.tracking, (2 * setup.verifier - 1,) * len(procedure.steps), "step_files", setup.tuning)
    events, checks = [], 0
    for observation in observe_spans(procedure, reported):
        events += run.observe(observation)
        while check := run.check:
            # The real verifier sees the second half of the window; this one knows its middle.
            at_s = (check.window_start_s + 3 * check.window_end_s) / 4
            shows = any(s.start_s <= at_s < s.end_s and procedure.labelled(s.label) == check.step for s in truth)
            events += run.verdict(float(shows == (dice.random() < setup.verifier)))
            checks += 1
    return events + run.end(), checks


def milestone(event: Event) -> int:
    """Legs begun, or one more than all of them once the table is flipped."""
    return LEGS + 1 if event.state.of("flip_table").begun else event.state.of("align_and_spin").begun


def _progress(events: list[Event], build: Build, length_s: float) -> float:
    marks = build.legs_s + ([] if build.flip_s is None else [build.flip_s])
    times, right = [event.state.t_s for event in events], []
    for t_s in (half / 2 for half in range(int(2 * length_s))):
        known = bisect.bisect(times, t_s)
        shown = milestone(events[known - 1]) if known else 0
        right.append(bisect.bisect(marks, t_s - SLACK_S) <= shown <= bisect.bisect(marks, t_s + SLACK_S))
    return sum(right) / len(right)


def _cut(spans: list[Span], start_s: float, end_s: float) -> list[Span]:
    """Without that stretch of time, and ending when an alarm would be too late."""
    return without(without(spans, start_s, end_s), start_s + ALARM_WITHIN_S, LONGEST_S)
