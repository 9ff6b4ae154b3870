"""Fits how long steps and pauses take, how much people's paces differ, and in what order they do their rounds."""

import itertools
import math
from collections import defaultdict
from collections.abc import Sequence
from statistics import median

from procagent_fsm.formats.fit import Duration, Fit
from procagent_fsm.model.procedure import Procedure

from .demonstrations import Demonstration

# A few takes understate how much people vary, so each spread starts from a guess worth this many samples.
GUESS_WEIGHT, STEP_GUESS = 2, 0.5
SHORTEST_PAUSE_S = 0.3
SPREAD_IN_ROUNDS = 0.65  # where people retry, one repetition can take several times as long as another
MOST_SEQUENCES = 40


def fit_durations(procedure: Procedure, demos: Sequence[Demonstration], fit: Fit) -> Fit:
    """`fit` with the durations, pauses and sequences of these demonstrations."""
    logs: dict[int, list[tuple[int, float]]] = defaultdict(list)
    for step, details in enumerate(procedure.steps):
        lengths = [
            [
                math.log(repetition.end_s - repetition.start_s)
                for repetition in demo.repetitions
                if repetition.step == step
            ]
            for demo in demos
        ]
        # Where a take has another count, repetitions have probably run together in its labels.
        whole = not details.recurring and any(len(found) == details.count for found in lengths)
        for number, values in enumerate(lengths):
            if values and (len(values) == details.count or not whole):
                logs[step] += [(number, value) for value in values]
    centres = {step: median(value for _, value in found) for step, found in logs.items()}

    # Long steps say most about a person's pace.
    lateness, weight = [0.0] * len(demos), [0.0] * len(demos)
    for step, found in logs.items():
        for number, value in found:
            lateness[number] += (value - centres[step]) * math.exp(centres[step])
            weight[number] += math.exp(centres[step])
    longest = max(map(math.exp, centres.values()), default=1.0)
    tempos = [late / (total + longest / 2) for late, total in zip(lateness, weight, strict=True)]

    least_spread, least_pause_share = (SPREAD_IN_ROUNDS, 0.03) if procedure.has_rounds else (0.0, 0.2)
    durations = {
        procedure.ids[step]: _duration([value - tempos[number] for number, value in found], STEP_GUESS, least_spread)
        for step, found in logs.items()
    }
    gaps = [
        later.start_s - repetition.end_s for demo in demos for repetition, later in itertools.pairwise(demo.repetitions)
    ]
    pauses = [math.log(gap) for gap in gaps if gap >= SHORTEST_PAUSE_S]
    sequences = tuple(
        tuple(procedure.ids[repetition.step] for repetition in demo.repetitions) for demo in demos if demo.repetitions
    )
    default = Fit()
    return fit.model_copy(
        update={
            "durations": fit.durations | durations,
            "sequences": sequences[:MOST_SEQUENCES] if procedure.has_rounds else (),
            "tempo_spread": _spread(tempos, default.tempo_spread),
            "pause": _duration(pauses, default.pause.spread) if len(pauses) >= 5 else default.pause,
            "pause_share": round(min(0.9, max(least_pause_share, (len(pauses) + 1) / (len(gaps) + 2))), 2),
        }
    )


def _duration(logs: Sequence[float], guess: float, least_spread: float = 0.0) -> Duration:
    median_s = max(0.01, round(math.exp(median(logs)), 2))
    return Duration(median_s=median_s, spread=max(least_spread, _spread(logs, guess)))


def _spread(values: Sequence[float], guess: float) -> float:
    """The spread of the values, from the median absolute deviation, which one botched take does not move."""
    centre, freedom = median(values), len(values) - 1
    measured = 1.4826 * median(abs(value - centre) for value in values)
    return round(min(2.0, math.sqrt((freedom * measured**2 + GUESS_WEIGHT * guess**2) / (freedom + GUESS_WEIGHT))), 2)
