"""From demonstrations to an approved task."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from procagent.jobs.progress import note
from procagent.offline.playback import proposer_task_of
from procagent.training.sight import print_sight
from procagent.training.trainer import check_destination
from procagent.training.verifier_record import MOST_CLIPS
from procagent_perception.proposer.proposer import load_head
from procagent_runtime.errors import InputError
from procagent_runtime.io.files import write_new
from procagent_runtime.io.text import printable
from procagent_runtime.models.profiles import load_profile

from .options import BagTopic, Force, Guides, Json, NoVerify, ProfileName, Shots, TaskName, load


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


def approve(task: TaskName, guides: Guides = "", profile: ProfileName = "", as_json: Json = False) -> None:
    """Mark a draft task or guide as reviewed, so that it can be run."""
    from procagent.teaching import approval

    loaded, _ = load(task, profile, guides)
    load_head(proposer_task_of(loaded))
    if not loaded.procedure.approved:
        approval.approve(loaded)
    print(json.dumps({"approved": str(loaded.path)}) if as_json else printable(f"{loaded.path} is approved."))


def export(
    task: TaskName,
    out: Annotated[Path, typer.Option(help="A new file, whose name ends in .guide.yaml.")],
    as_json: Json = False,
) -> None:
    """Write a linear task as a draft schema 1 guide."""
    from procagent.teaching.export import export as to_guide
    from procagent_fsm.formats.parsing import GUIDE_SUFFIXES, parse_procedure

    if not out.name.endswith(GUIDE_SUFFIXES):
        raise InputError(f"{out}: a guide's name must end in .guide.yaml")
    text, notes = to_guide(load(task, "")[0])
    parse_procedure(text, out)
    try:
        out.parent.mkdir(parents=True, exist_ok=True)
        write_new(out, text.encode())
    except OSError as error:
        raise InputError(f"cannot write {out}: {error.strerror}") from None
    for text in notes:
        note(f"note: {text}")
    print(json.dumps({"out": str(out), "notes": notes}) if as_json else printable(f"Wrote a draft guide to {out}."))
