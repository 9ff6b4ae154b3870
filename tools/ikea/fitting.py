"""The same fitting as `procagent train`, with confusions pooled over the three tables."""

from pathlib import Path

from procagent.training.confusions import of_step_files
from procagent.training.demonstrations import Demonstration, demonstration
from procagent.training.durations import fit_durations
from procagent_fsm.formats.fit import Confusions, Fit, Shares, StepConfusions
from procagent_fsm.formats.task_lookup import load_task
from procagent_fsm.model.procedure import Procedure

from .builds import Build

FITTED_ON = ("i3d_dev3", "p3d")
FULLEST_TASK = "lack_coffee_table"
CREDIT = "Summary figures from the labels of IKEA ASM (Ben-Shabat et al., WACV 2021; CC BY-NC 4.0) and its baselines."


def fit_confusions(builds: list[Build]) -> Confusions:
    procedure = load_task(FULLEST_TASK).procedure
    builds = [build for build in builds if build.is_orderly]
    pairs = [(_demonstration(procedure, build), build.recognized(name)) for build in builds for name in FITTED_ON]
    return of_step_files(procedure, pairs)


def fit_task(procedure: Procedure, builds: list[Build], confusions: Confusions) -> Fit:
    """Durations come from the training split alone."""
    demos = [
        _demonstration(procedure, build)
        for build in builds
        if build.task == procedure.id and build.is_orderly and not build.is_test
    ]

    def known(shares: Shares) -> Shares:
        return {label: share for label, share in shares.items() if procedure.label_index(label) is not None}

    rows = {step: confusions.steps[step] for step in procedure.ids}
    steps = {step: StepConfusions(onset=known(row.onset), body=known(row.body)) for step, row in rows.items()}
    own = Confusions(steps=steps, nothing=known(confusions.nothing or {}))
    return fit_durations(procedure, demos, Fit(credit=CREDIT, confusions={"step_files": own}))


def _demonstration(procedure: Procedure, build: Build) -> Demonstration:
    return demonstration(procedure, Path(build.name), list(build.labels), None)
