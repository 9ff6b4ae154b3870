"""A trial's scores. Each figure is a list of values, which are pooled over trials; docs/evaluate/evaluation.md defines them."""

import bisect
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from statistics import fmean

from procagent_fsm.model.events import QUESTIONS, Basis, Event, Kind

from .trial import Trial
from .truth import SLACK_S, Repetition, Truth

CAUGHT_WITHIN_S = 10.0
SAMPLES_A_SECOND = 2


@dataclass(frozen=True)
class Decision:
    """A step that was confirmed or inferred, and then tested against the task's order."""

    t_s: float
    step: int
    number: int
    accepted: bool


def figures(trial: Trial, truth: Truth) -> dict[str, list[float]]:
    decisions, alarms = list(_decisions(trial, truth)), _of(trial, Kind.ALARM)
    return {
        "state_accuracy": _share([true == held for true, held in _states(trial, truth)]),
        "sequence_adherence": _share([d.accepted == truth.is_legal(d.step, d.number, d.t_s) for d in decisions]),
        "decisions_right": _share([d.accepted == _really_happened(d, truth) for d in decisions]),
        "progress": _share(list(_progress(trial, truth))),
        "false_alarms": [
            sum(not any(_is_about(alarm, repetition) for repetition in truth.mistakes) for alarm in alarms)
        ],
        "mistakes_caught": [any(_is_about(alarm, repetition) for alarm in alarms) for repetition in truth.mistakes],
        "delay_s": list(_delays(trial, truth)),
        "questions": [len(_of(trial, *QUESTIONS))],
        "verifier_calls": [trial.checks],
    }


def confusions(trial: Trial, truth: Truth) -> list[tuple[str, str, int]]:
    """The true state, the system's, and at how many candidates."""
    return sorted((*pair, count) for pair, count in Counter(_states(trial, truth)).items())


def held_steps(trial: Trial) -> list[tuple[float, str]]:
    """From each time on, the step that the system holds to be in hand, or else the last one."""
    begun: list[tuple[str, int]] = []
    held = [(0.0, "")]
    for event in trial.events:
        if event.kind is Kind.STEP_BEGUN:
            begun.append((event.step, event.number))
        elif event.kind is Kind.STEP_WITHDRAWN:
            begun = [repetition for repetition in begun if repetition != (event.step, event.number)]
        if (step := event.state.in_hand or (begun[-1][0] if begun else "")) != held[-1][1]:
            held.append((event.state.t_s, step))
    return held


def _states(trial: Trial, truth: Truth) -> Iterator[tuple[str, str]]:
    times, steps = zip(*held_steps(trial), strict=True)
    for candidate in trial.candidates:
        true = truth.state(candidate.middle_s)
        yield "" if true is None else truth.procedure.ids[true], steps[bisect.bisect(times, candidate.t_s) - 1]


def _decisions(trial: Trial, truth: Truth) -> Iterator[Decision]:
    """One that the person is asked about counts as rejected, whatever they answer."""
    rejected = _of(trial, Kind.ALARM, Kind.STEP_REJECTED)
    doubted = {(event.state.t_s, event.step, event.number) for event in rejected}
    seen = [event for event in _of(trial, Kind.STEP_BEGUN) if event.basis is not Basis.TOLD]
    accepted = [event for event in seen if (event.state.t_s, event.step, event.number) not in doubted]
    for event in (*accepted, *rejected):
        step = truth.procedure.ids.index(event.step)
        yield Decision(event.state.t_s, step, event.number, event.kind is Kind.STEP_BEGUN)


def _really_happened(decision: Decision, truth: Truth) -> bool:
    repetition = truth.repetition(decision.step, decision.number, decision.t_s)
    return truth.has_begun(decision.step, decision.number, decision.t_s) and not (repetition and repetition.mistake)


def _progress(trial: Trial, truth: Truth) -> Iterator[bool]:
    times, start = [event.state.t_s for event in trial.events], (0,) * len(truth.procedure.steps)
    for t_s in (i / SAMPLES_A_SECOND for i in range(int(SAMPLES_A_SECOND * trial.length_s))):
        known = bisect.bisect(times, t_s)
        yield truth.agrees(tuple(row.begun for row in trial.events[known - 1].state.steps) if known else start, t_s)


def _delays(trial: Trial, truth: Truth) -> Iterator[float]:
    for repetition in (repetition for repetition in truth.repetitions if repetition.step in truth.major):
        same = (
            e
            for e in _of(trial, Kind.STEP_BEGUN)
            if (e.step, e.number) == (truth.procedure.ids[repetition.step], repetition.number)
        )
        if event := next((event for event in same if event.state.t_s >= repetition.start_s - SLACK_S), None):
            yield max(0.0, event.state.t_s - repetition.start_s)


def _is_about(alarm: Event, repetition: Repetition) -> bool:
    return repetition.start_s - SLACK_S <= alarm.state.t_s <= repetition.start_s + CAUGHT_WITHIN_S


def _of(trial: Trial, *kinds: Kind) -> list[Event]:
    return [event for event in trial.events if event.kind in kinds]


def _share(marks: list[bool]) -> list[float]:
    """One value for each trial, as the paper averages over sessions."""
    return [fmean(marks)] if marks else []
