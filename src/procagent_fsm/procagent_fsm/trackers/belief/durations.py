"""How likely whatever the person is doing is to end now, given its age and their tempo."""

import math

import numpy as np
from numpy.typing import NDArray

from procagent_fsm.formats.fit import Duration, Fit
from procagent_fsm.model.procedure import Procedure

Table = NDArray[np.float64]
TICK_S = 0.25
# Ages are kept in bins that double in width, so that a step of ten minutes costs no more than one of ten seconds.
WIDTHS = np.array([1] * 8 + [2**power for power in range(1, 11) for _ in range(4)])
AGES_S = TICK_S * np.concatenate([[0], np.cumsum(WIDTHS)])
TEMPOS = np.linspace(-2.4, 2.4, 7)  # in standard deviations
UNKNOWN_STEP = Duration(median_s=10, spread=0.9)
UNKNOWN_MINOR_STEP = Duration(median_s=2, spread=0.7)
LEAST_SPREAD, LEAST_TEMPO_SPREAD = 0.17, 0.2
ODD_SHARE, ODD_SPREAD = 0.03, 1.0  # some repetitions take far longer than usual
AWAY_SHARE, AWAY = 0.03, Duration(median_s=60, spread=1.2)  # demonstrations hold no tea breaks, but life does


def tempo_prior() -> Table:
    weights = np.exp(-(TEMPOS**2) / 2)
    return np.asarray(weights / weights.sum())


def step_durations(procedure: Procedure, fit: Fit) -> list[Duration]:
    return [fit.durations.get(s.id, UNKNOWN_MINOR_STEP if s.minor else UNKNOWN_STEP) for s in procedure.steps]


def hazards(procedure: Procedure, fit: Fit) -> Table:
    """The chance of ending within a tick, by mode (each step, each step revisited, the pause), tempo and age."""
    steps = step_durations(procedure, fit)
    revisits = [Duration(median_s=min(step.median_s, max(2.0, step.median_s / 4)), spread=0.9) for step in steps]
    stretch = np.exp(TEMPOS * max(LEAST_TEMPO_SPREAD, fit.tempo_spread))
    distinct = {(duration.median_s, duration.spread): duration for duration in (*steps, *revisits)}
    tables = {key: [_hazard(_survival(duration, by)) for by in stretch] for key, duration in distinct.items()}
    working = [tables[duration.median_s, duration.spread] for duration in (*steps, *revisits)]
    pausing = [_hazard((1 - AWAY_SHARE) * _survival(fit.pause, by) + AWAY_SHARE * _survival(AWAY, 1)) for by in stretch]
    return np.array([*working, pausing])


def grow_older(mass: Table, tick: int) -> None:
    """Age the mass by a tick. The last axis is age: a bin of n ticks hands on every n-th, and the first is emptied."""
    moving = min(int(np.count_nonzero(tick % WIDTHS == 0)), len(WIDTHS) - 1)
    mass[..., moving] += mass[..., moving - 1]
    mass[..., 1:moving] = mass[..., : moving - 1]
    mass[..., 0] = 0


def _survival(duration: Duration, stretch: float) -> Table:
    """The chance of lasting to the start of each bin."""

    def log_normal(spread: float) -> Table:
        scores = np.log(np.maximum(AGES_S, 1e-9) / (duration.median_s * stretch)) / spread
        return np.array([math.erfc(score / math.sqrt(2)) / 2 for score in scores.tolist()])

    spread = max(duration.spread, LEAST_SPREAD)
    usual = log_normal(spread)
    # Never far shorter, or a step that was left out would pass for one that was done in a moment.
    odd = np.maximum(usual, log_normal(math.hypot(spread, ODD_SPREAD)))
    return np.asarray((1 - ODD_SHARE) * usual + ODD_SHARE * odd + 1e-300)


def _hazard(survival: Table) -> Table:
    return np.asarray(np.clip(1 - (survival[1:] / survival[:-1]) ** (1 / WIDTHS), 1e-5, 0.5))
