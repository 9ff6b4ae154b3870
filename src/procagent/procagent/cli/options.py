"""The arguments and options that several verbs take."""

from typing import Annotated

import typer

from procagent_fsm.formats.task import Task
from procagent_fsm.formats.task_lookup import load_task
from procagent_runtime.models.profiles import Profile, load_profile

TaskName = Annotated[
    str, typer.Argument(metavar="TASK", help="A shipped task's id, a task folder, or a guide's file, name or id.")
]
Guides = Annotated[str, typer.Option(help="Where guides are found by name. Default: ./guides, then the shipped ones.")]
Json = Annotated[bool, typer.Option("--json", help="Print only JSON lines on standard output.")]
ProfileName = Annotated[str, typer.Option("--profile", help="A shipped profile or a file. Default: this machine's.")]
NoVerify = Annotated[bool, typer.Option("--no-verify", help="Leave the vision-language verifier out.")]
BagTopic = Annotated[str, typer.Option("--topic", help="The image topic, for bags that have several.")]
Tracker = Annotated[
    str,
    typer.Option(
        metavar="belief|vote", help="How evidence becomes progress; vote is the paper's. Default: the profile's."
    ),
]
Shots = Annotated[
    int | None,
    typer.Option(min=1, max=1024, help="Frames to learn from, for each step. Default: 1024; single-frame, 64."),
]
Force = Annotated[bool, typer.Option("--force", help="Replace a task that is already in that folder.")]
Variant = Annotated[str, typer.Option(help="Options of the task's choices, joined by commas, so that it need not ask.")]
Strictness = Annotated[float, typer.Option(help="From 0, which hardly ever interrupts, to 1.")]


def load(task: str, profile: str, guides: str = "") -> tuple[Task, Profile]:
    """The task and the profile that the TASK argument and --profile name."""
    settings = load_profile(profile)
    return load_task(task, guides or settings.replay.guides), settings
