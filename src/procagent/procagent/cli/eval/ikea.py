"""`procagent eval ikea`: trains and scores on IKEA ASM."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from procagent.cli.options import Json, ProfileName, Strictness
from procagent_runtime.errors import InputError
from procagent_runtime.models.profiles import load_profile

from .options import (
    Agents,
    Ask,
    Configs,
    Finetune,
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


def ikea(
    root: Annotated[Path, typer.Argument(help="IKEA ASM: the folder with gt_segments.json and the furniture folders.")],
    output: Output,
    paper_rule: Annotated[
        bool, typer.Option("--paper-rule", help="Choose five builds of each table as it did.")
    ] = False,
    predictions: Annotated[
        list[Path] | None, typer.Option(help="Follow a recognizer's step files, as FURNITURE/BUILD.csv in this folder.")
    ] = None,
    finetune: Finetune = False,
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
    """Train on the LACK tables of IKEA ASM's training split, and score its test split."""
    from procagent.evaluation.study.ikea import CAVEAT, filmed_cases, recognized_cases

    options = StudyOptions.from_arguments(locals())
    if predictions:
        if finetune:
            raise InputError("--finetune trains on videos, so it does not go with --predictions")
        cases = recognized_cases(root, paper_rule, predictions)
        run_and_report(options, "ikea_predictions", lambda _: cases, CAVEAT)
    else:
        settings, verify = load_profile(profile), simulate_verifier is None
        run_and_report(
            options, "ikea", partial(filmed_cases, root, paper_rule, output, settings, finetune, verify), CAVEAT
        )
