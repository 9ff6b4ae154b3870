"""Fits the shipped LACK tasks as `procagent train` would, but with confusions pooled over the three tables."""

from pathlib import Path

from procagent.datasets.ikea_asm import Build, of_split, read_builds
from procagent.datasets.step_files import read_step_file
from procagent.training.confusions import of_step_files
from procagent.training.demonstrations import Demonstration, demonstration
from procagent.training.durations import fit_durations
from procagent_fsm.formats.fit import Confusions, Fit, Shares, StepConfusions
from procagent_fsm.formats.task_lookup import load_task
from procagent_fsm.model.procedure import Procedure

from .trials import TUNED_ON

TASKS = ("lack_side_table", "lack_coffee_table", "lack_tv_bench")
FULLEST_TASK = "lack_coffee_table"
LEGS = 4
CREDIT = "Summary figures from the labels of IKEA ASM (Ben-Shabat et al., WACV 2021; CC BY-NC 4.0) and its baselines."


def shipped_fits(root: Path) -> dict[str, Fit]:
    """Each task's fit: durations from the training split, and confusions from the test split, which has predictions."""
    builds = [build for build in read_builds(root) if build.furniture.lower() in TASKS and _is_worth_fitting(build)]
    fullest = load_task(FULLEST_TASK).procedure
    pairs = [
        (_demonstration(fullest, build), read_step_file(root / "predictions" / name / f"{build.name}.csv"))
        for build in of_split(builds, "test")
        for name in TUNED_ON
    ]
    confusions = of_step_files(fullest, pairs)
    return {name: _fit_task(load_task(name).procedure, of_split(builds, "train"), confusions) for name in TASKS}


def _fit_task(procedure: Procedure, builds: list[Build], confusions: Confusions) -> Fit:
    demos = [_demonstration(procedure, build) for build in builds if build.furniture.lower() == procedure.id]

    def known(shares: Shares) -> Shares:
        return {label: share for label, share in shares.items() if procedure.label_index(label) is not None}

    rows = {step: confusions.steps[step] for step in procedure.ids}
    steps = {step: StepConfusions(onset=known(row.onset), body=known(row.body)) for step, row in rows.items()}
    own = Confusions(steps=steps, nothing=known(confusions.nothing or {}))
    return fit_durations(procedure, demos, Fit(credit=CREDIT, confusions={"step_files": own}))


def _demonstration(procedure: Procedure, build: Build) -> Demonstration:
    return demonstration(procedure, Path(build.name), list(build.labels), None)


def _is_worth_fitting(build: Build) -> bool:
    """Whether the labels show four legs, then any flip, then any shelf.

    It reads the raw labels and not the task's rules, so that a change to those does not change what is fitted on.
    """

    def starts(label: str) -> list[float]:
        return [span.start_s for span in build.labels if span.label == label]

    legs_s, flip_s = _leg_starts(build), min(starts("flip table"), default=float("inf"))
    shelf_waits = all(start_s > flip_s for start_s in starts("attach shelf to table"))
    return len(legs_s) == LEGS and legs_s[-1] < flip_s and shelf_waits


def _leg_starts(build: Build) -> list[float]:
    """When the fitting of each leg begins: at a pick-up's first use, or on aligning after spinning."""
    starts, picked_up, previous = [], True, ""
    for span in build.labels:
        verb = span.label.partition(" leg")[0]
        picked_up |= verb == "pick up"
        if (picked_up and verb in ("align", "spin")) or (verb == "align" and previous in ("spin", "tighten")):
            starts.append(span.start_s)
            picked_up = False
        if verb in ("align", "spin", "tighten"):
            previous = verb
    return starts
