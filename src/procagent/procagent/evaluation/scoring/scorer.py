"""The measures of tracking: one trial's events, compared with what really happened.

Each measure is a list of values, which are pooled over trials. docs/evaluate/evaluation.md defines them.
"""

import bisect
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from statistics import fmean

from procagent_fsm.model.events import QUESTIONS, Basis, Event, Kind
from procagent_fsm.model.guards import Counts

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
    """Every measure of one trial, by its key in report.json."""
    decisions, alarms = list(_decisions(trial, truth)), trial.events_of(Kind.ALARM)
    counted = list(_counts_over_time(trial, truth))
    return {
        "state_accuracy": _share([true == held for true, held in _states(trial, truth)]),
        "sequence_adherence": _share([d.accepted == truth.is_legal(d.step, d.number, d.t_s) for d in decisions]),
        "decisions_right": _share([d.accepted == _really_happened(d, truth) for d in decisions]),
        "progress": _share([truth.agrees(counts, t_s) for t_s, counts in counted]),
        "furthest_step": _share([truth.agrees_on_furthest(counts, t_s) for t_s, counts in counted]),
        "false_alarms": [sum(not any(catches(alarm, one, truth) for one in truth.mistakes) for alarm in alarms)],
        "mistakes_caught": [any(catches(alarm, one, truth) for alarm in alarms) for one in truth.mistakes],
        "delay_s": list(_delays(trial, truth)),
        "questions": [len(trial.events_of(*QUESTIONS))],
        "check_ins": [len(trial.events_of(Kind.CHECK_IN))],
        "verifier_calls": [trial.checks],
    }


def catches(alarm: Event, mistake: Repetition, truth: Truth) -> bool:
    """Whether an alarm comes in time and names a step that was really left out. Any other alarm is false.

    A step that breaks the order with nothing left out, as by coming too late, must itself be the alarm's step.
    """
    if not mistake.start_s - SLACK_S <= alarm.state.t_s <= mistake.start_s + CAUGHT_WITHIN_S:
        return False
    ids = truth.procedure.ids
    if mistake.left_out:
        return any(ids[step] in alarm.missing for step in mistake.left_out)
    return alarm.step == ids[mistake.step]


def confusions(trial: Trial, truth: Truth) -> list[tuple[str, str, int]]:
    """Rows of the true state, the system's, and the number of candidates with that pair."""
    return sorted((*pair, count) for pair, count in Counter(_states(trial, truth)).items())


def held_steps(trial: Trial) -> list[tuple[float, str]]:
    """The system's state at each change: the step that it holds to be in hand, or else the last one begun."""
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
    """The true state and the system's, at each candidate."""
    times, steps = zip(*held_steps(trial), strict=True)
    for candidate in trial.candidates:
        true = truth.state(candidate.middle_s)
        yield "" if true is None else truth.procedure.ids[true], steps[bisect.bisect(times, candidate.t_s) - 1]


def _decisions(trial: Trial, truth: Truth) -> Iterator[Decision]:
    """The system's decisions. A step that the person is asked about counts as rejected, whatever they answer."""
    rejected = trial.events_of(Kind.ALARM, Kind.STEP_REJECTED)
    doubted = {(event.state.t_s, event.step, event.number) for event in rejected}
    seen = [event for event in trial.events_of(Kind.STEP_BEGUN) if event.basis is not Basis.TOLD]
    accepted = [event for event in seen if (event.state.t_s, event.step, event.number) not in doubted]
    for event in (*accepted, *rejected):
        step = truth.procedure.ids.index(event.step)
        yield Decision(event.state.t_s, step, event.number, event.kind is Kind.STEP_BEGUN)


def _really_happened(decision: Decision, truth: Truth) -> bool:
    repetition = truth.repetition(decision.step, decision.number, decision.t_s)
    return truth.has_begun(decision.step, decision.number, decision.t_s) and not (repetition and repetition.mistake)


def _counts_over_time(trial: Trial, truth: Truth) -> Iterator[tuple[float, Counts]]:
    """The system's count of each step, at evenly spaced times."""
    times, start = [event.state.t_s for event in trial.events], (0,) * len(truth.procedure.steps)
    for t_s in (i / SAMPLES_A_SECOND for i in range(int(SAMPLES_A_SECOND * trial.length_s))):
        known = bisect.bisect(times, t_s)
        yield t_s, tuple(row.begun for row in trial.events[known - 1].state.steps) if known else start


def _delays(trial: Trial, truth: Truth) -> Iterator[float]:
    begun = trial.events_of(Kind.STEP_BEGUN)
    for true in (repetition for repetition in truth.repetitions if repetition.step in truth.major):
        same = (event for event in begun if (event.step, event.number) == (truth.procedure.ids[true.step], true.number))
        if event := next((event for event in same if event.state.t_s >= true.start_s - SLACK_S), None):
            yield max(0.0, event.state.t_s - true.start_s)


def _share(marks: list[bool]) -> list[float]:
    """The share that is true, as one value for the trial, since the paper averages over sessions."""
    return [fmean(marks)] if marks else []
