"""A trial as plain data, and the figures of many with their intervals."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from procagent_fsm.model.events import QUESTIONS, Kind

from . import metrics
from .cases import Case
from .judging import facts_at
from .trial import Trial

Result = dict[str, Any]
RESAMPLES = 2000


def result_of(case: Case, trial: Trial) -> Result:
    truth, ids = case.truth, case.task.procedure.ids
    figures = metrics.figures(trial, truth)
    if case.cut:
        figures = {"mistakes_caught": figures["mistakes_caught"], "adherence_with_cuts": figures["sequence_adherence"]}
    asked = (event for event in trial.events if event.kind in QUESTIONS)
    costs = {name: [value] for name, value in trial.costs.items()}
    return {
        "input": case.name,
        "group": case.group,
        "task": case.task.procedure.id,
        "cut": case.cut,
        "failures": trial.failures + sum(answer.failed for answer in trial.answers),
        "length_s": round(trial.length_s, 2),
        "figures": {name: [round(float(value), 4) for value in values] for name, values in figures.items()},
        "costs": {} if case.cut else costs | {"response_s": [a.response_s for a in trial.answers if a.response_s]},
        "confusions": [] if case.cut else [list(cell) for cell in metrics.confusions(trial, truth)],
        "truth": [
            [round(repetition.start_s, 2), round(repetition.end_s, 2), ids[repetition.step], repetition.mistake]
            for repetition in truth.repetitions
        ],
        "held": [[round(t_s, 2), step] for t_s, step in metrics.held_steps(trial)],
        "asked": [[round(event.state.t_s, 2), event.kind is Kind.ALARM] for event in asked],
        "answers": [
            {"t_s": round(one.t_s, 2), "question": one.question.text, "category": one.question.category}
            | {"vision": one.question.vision, "looked": one.looked, "answer": one.text}
            | {"response_s": one.response_s, "facts": facts_at(truth, one.t_s)}
            for one in trial.answers
        ],
    }


def pooled(results: Sequence[Result], part: str) -> dict[str, dict[str, Any]]:
    names = dict.fromkeys(name for result in results for name in result[part])
    found = {name: estimate((result["group"], result[part].get(name, ())) for result in results) for name in names}
    return {name: value for name, value in found.items() if value}


def estimate(samples: Iterable[tuple[str, Sequence[float]]]) -> dict[str, Any] | None:
    """The mean, and a 95% interval from resampling whole groups. One group gives no interval."""
    groups: dict[str, list[float]] = defaultdict(list)
    for group, values in samples:
        groups[group] += values
    kept = [values for values in groups.values() if values]
    if not kept:
        return None
    sums, counts = np.array([sum(values) for values in kept]), np.array([len(values) for values in kept])
    drawn = np.random.default_rng(0).integers(0, len(kept), (RESAMPLES, len(kept)))
    ends = np.percentile(sums[drawn].sum(axis=1) / counts[drawn].sum(axis=1), (2.5, 97.5))
    low, high = (round(float(end), 4) if len(kept) > 1 else None for end in ends)
    return {"mean": round(float(sums.sum() / counts.sum()), 4), "low": low, "high": high, "n": int(counts.sum())}


def routing_f1(results: Sequence[Result]) -> dict[str, Any] | None:
    pairs = [(a["vision"], a["looked"]) for result in results for a in result["answers"] if a["looked"] is not None]
    if not (total := sum(wanted + looked for wanted, looked in pairs)):
        return None
    f1 = 2 * sum(wanted and looked for wanted, looked in pairs) / total
    return {"mean": round(f1, 4), "low": None, "high": None, "n": len(pairs)}
