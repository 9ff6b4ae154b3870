"""`procagent approve`: marks a draft as reviewed."""

import json
from typing import Annotated

import typer

from procagent.jobs.destinations import reserve
from procagent.offline.inputs import proposer_task_of
from procagent_perception.proposer.proposer import load_head
from procagent_runtime.io.text import printable

from .options import Guides, Json, ProfileName, TaskName, load


def approve(
    task: TaskName,
    keep_sight: Annotated[
        bool,
        typer.Option("--keep-sight", help="Keep the training, although steps were deleted or unwatched ones added."),
    ] = False,
    guides: Guides = "",
    profile: ProfileName = "",
    as_json: Json = False,
) -> None:
    """Mark a draft task or guide as reviewed, so that it can be run."""
    from procagent.teaching import approval

    reserve(load(task, profile, guides)[0].path.parent)
    loaded, _ = load(task, profile, guides)  # as it is now that nothing else can write it
    if keep_sight:
        approval.keep_sight(loaded)
    load_head(proposer_task_of(loaded))
    if not loaded.procedure.approved:
        approval.approve(loaded)
    print(json.dumps({"approved": str(loaded.path)}) if as_json else printable(f"{loaded.path} is approved."))
