"""A trial's result as plain data for report.json, and the figures of many results together."""

from collections.abc import Sequence
from typing import Any

from procagent.evaluation.scoring import scorer
from procagent.evaluation.scoring.estimates import estimate
from procagent.evaluation.scoring.trial import Trial
from procagent_fsm.model.events import QUESTIONS, Kind

from .cases import Case
from .judges import facts_at

Result = dict[str, Any]


def result_of(case: Case, trial: Trial) -> Result:
    truth, ids = case.truth, case.task.procedure.ids
    figures, asked = _figures(case, trial), trial.events_of(*QUESTIONS)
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
        "confusions": [] if case.cut else [list(cell) for cell in scorer.confusions(trial, truth)],
        "truth": [[round(r.start_s, 2), round(r.end_s, 2), ids[r.step], r.mistake] for r in truth.repetitions],
        "held": [[round(t_s, 2), step] for t_s, step in scorer.held_steps(trial)],
        "asked": [[round(event.state.t_s, 2), event.kind is Kind.ALARM] for event in asked],
        "answers": [
            {"t_s": round(one.t_s, 2), "question": one.question.text, "category": one.question.category}
            | {"vision": one.question.vision, "looked": one.looked, "answer": one.text}
            | {"response_s": one.response_s, "facts": facts_at(truth, one.t_s)}
            for one in trial.answers
        ],
    }


def _figures(case: Case, trial: Trial) -> dict[str, list[float]]:
    """The measures that a case counts towards. A cut one repeats most of its whole take, so it has keys of its own."""
    found = scorer.figures(trial, case.truth)
    if case.ends_early:
        return {"early_steps_caught": found["mistakes_caught"]}
    if case.cut:
        return {
            "mistakes_caught": found["mistakes_caught"],
            "adherence_with_cuts": found["sequence_adherence"],
            "false_alarms_with_cuts": found["false_alarms"],
        }
    return found


def pooled(results: Sequence[Result], part: str) -> dict[str, dict[str, Any]]:
    """An estimate of each measure in that part of the results: "figures" or "costs"."""
    names = dict.fromkeys(name for result in results for name in result[part])
    found = {name: estimate((result["group"], result[part].get(name, ())) for result in results) for name in names}
    return {name: value for name, value in found.items() if value}


def routing_f1(results: Sequence[Result]) -> dict[str, Any] | None:
    """The F1 of looking at the picture, against the questions that need it."""
    pairs = [(a["vision"], a["looked"]) for result in results for a in result["answers"] if a["looked"] is not None]
    if not (total := sum(wanted + looked for wanted, looked in pairs)):
        return None
    f1 = 2 * sum(wanted and looked for wanted, looked in pairs) / total
    return {"mean": round(f1, 4), "low": None, "high": None, "n": len(pairs)}
