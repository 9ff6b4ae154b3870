"""Timings and confusions for a proposer that names each step only when its result appears."""

from statistics import median

from procagent_fsm.formats.fit import Confusions, Duration, Fit, StepConfusions
from procagent_fsm.model.procedure import Procedure

from .durations import step_durations

PROPOSED = Duration(median_s=4, spread=0.3)
RIGHT = 0.95


def as_results_appear(procedure: Procedure, fit: Fit) -> tuple[Fit, Confusions]:
    """A fit in which each step is short and plain to see, and the work on it is the pause before."""
    work = Duration(median_s=median(usual.median_s for usual in step_durations(procedure, fit)), spread=1.1)
    timing = {"durations": dict.fromkeys(procedure.ids, PROPOSED), "pause": work, "pause_share": 0.9}
    steps = {step: StepConfusions(onset={step: RIGHT}, body={step: RIGHT}) for step in procedure.ids}
    return fit.model_copy(update=timing), Confusions(steps=steps, nothing={})
