"""`procagent teach`: drafts a task from demonstrations."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from procagent.training.sight import print_sight
from procagent.training.trainer import check_destination
from procagent.training.verifier_record import MOST_CLIPS
from procagent_runtime.errors import InputError
from procagent_runtime.io.text import printable
from procagent_runtime.models.profiles import load_profile

from .options import BagTopic, Force, Json, NoVerify, ProfileName, Shots


def teach(
    demos: Annotated[
        list[Path], typer.Argument(metavar="DEMO...", help="Packets, videos, bags, step files, or an IKEA ASM folder.")
    ],
    out: Annotated[Path, typer.Option(help="The folder to write the draft to.")],
    name: Annotated[str, typer.Option(help="What the task is called. Default: the folder's name.")] = "",
    furniture: Annotated[str, typer.Option(help="For IKEA ASM: which kind, such as Lack_Side_Table.")] = "",
    split: Annotated[str, typer.Option(help="For IKEA ASM: train, test or all. Default: train.")] = "",
    shots: Shots = None,
    no_verify: NoVerify = False,
    force: Force = False,
    topic: BagTopic = "",
    profile: ProfileName = "",
    as_json: Json = False,
) -> None:
    """Draft a new task from a few demonstrations. If it is interrupted, the same command goes on where it was."""
    from procagent.teaching import teacher
    from procagent.teaching.takes import load_takes

    settings = load_profile(profile)
    begun = (out / teacher.WORK_FOLDER).is_dir()
    check_destination(out, force, () if begun else (teacher.REVIEW_FILE, teacher.STEPS_FOLDER))
    # A glob that is run again also finds the last run's folder.
    takes = load_takes([path for path in demos if path.resolve() != out.resolve()] or demos, topic, furniture, split)
    if inside := [take.path for take in takes if out.resolve().is_relative_to(take.path.resolve())]:
        raise InputError(f"{out} lies inside {inside[0]}, which is only read; choose another folder")
    name = " ".join(printable(name or out.resolve().name.replace("_", " ")).split()) or "Task"
    taught = teacher.teach(takes, name[0].upper() + name[1:], out, settings, shots, 0 if no_verify else MOST_CLIPS)
    if as_json:
        print(json.dumps(asdict(taught), default=dict))
        return
    print(printable(f"Wrote a draft to {out}. Steps: {taught.steps}. Doubts: {taught.doubts}."))
    if taught.held_out_accuracy is not None:
        print(f"Frames right, leaving each take out: {taught.held_out_accuracy:.0%}")
    print_sight(taught.sight)
    print(printable(f"Read {taught.review}, correct {out / 'task.yaml'}, then run `procagent approve` on the folder."))
