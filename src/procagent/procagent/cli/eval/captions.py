"""`procagent eval captions`: checks the form of capture's captions."""

import json
from pathlib import Path
from typing import Annotated

import typer

from procagent.cli.options import Json, ProfileName
from procagent_runtime.io.text import printable
from procagent_runtime.models.profiles import load_profile

from .options import NewOutput


def captions(
    cases: Annotated[Path, typer.Argument(help="Caption cases, as YAML.")],
    output: NewOutput,
    profile: ProfileName = "",
    as_json: Json = False,
) -> None:
    """Caption drawn images as capture would. Exits 1 if a response is malformed; accuracy is for you to judge."""
    from procagent.evaluation.scenarios.captions import run_cases

    passed = True
    for row in run_cases(cases, output, load_profile(profile).verifier):
        passed &= row["passed"]
        if as_json:
            print(json.dumps(row), flush=True)
            continue
        print(printable(f"{row['id']}: {'well-formed' if row['passed'] else 'FAILED'}"))
        for key in filter(row.__contains__, ("caption", "delta", "activity", "phase", "error", "expected")):
            print(printable(f"  {key:<9} {row[key]}"), flush=True)
    raise typer.Exit(int(not passed))
