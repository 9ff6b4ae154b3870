"""`procagent eval run`: scores configurations on labelled recordings."""

from pathlib import Path
from typing import Annotated

import typer

from procagent.cli.options import BagTopic, Json, ProfileName, Strictness, TaskName, load

from .options import (
    Agents,
    Ask,
    Configs,
    Judges,
    Live,
    Mistakes,
    NoUser,
    Output,
    Questions,
    Simulated,
    StudyOptions,
    Sweep,
)
from .study import run_and_report


def run(
    task: TaskName,
    inputs: Annotated[list[Path], typer.Argument(metavar="INPUT...", help="Labelled bags or videos; or step files.")],
    output: Output,
    labels: Annotated[Path | None, typer.Option(help="A folder with a true step file of each input's name.")] = None,
    topic: BagTopic = "",
    configs: Configs = "ours,paper",
    ask: Ask = None,
    questions: Questions = None,
    agents: Agents = "",
    judges: Judges = "",
    sweep: Sweep = False,
    mistakes: Mistakes = False,
    no_user: NoUser = False,
    simulate_verifier: Simulated = None,
    live: Live = False,
    strictness: Strictness = 0.5,
    profile: ProfileName = "",
    as_json: Json = False,
) -> None:
    """Score configurations on labelled recordings, with the paper's measures and ours."""
    from procagent.evaluation.study.cases import load_cases

    options = StudyOptions.from_arguments(locals())
    loaded, settings = load(task, profile)
    cases = load_cases(loaded, inputs, topic, labels, settings)
    caveat = "These figures are too good if the task was trained on any of these takes."
    run_and_report(options, f"run_{loaded.procedure.id}", lambda _: cases, caveat)
