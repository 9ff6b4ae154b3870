"""`procagent teach`: drafts a task from a document, from demonstrations, or from both."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from procagent.datasets.step_files import is_step_file
from procagent.jobs.cache import WORK_FOLDER
from procagent.jobs.destinations import reserve
from procagent.training.sight import print_sight
from procagent.training.trainer import check_destination
from procagent.training.verifier_record import MOST_CLIPS
from procagent_fsm.formats.task import REVIEW_FILE
from procagent_runtime.errors import InputError
from procagent_runtime.io.text import listed, printable
from procagent_runtime.manuals.reading import is_document
from procagent_runtime.models.profiles import load_profile

from .options import BagTopic, Force, Json, NoVerify, ProfileName, Shots


def teach(
    demos: Annotated[
        list[Path],
        typer.Argument(
            metavar="DOCUMENT | DEMO...",
            help="A written instruction; packets, videos, bags, step files or an IKEA ASM folder; or both.",
        ),
    ],
    out: Annotated[Path, typer.Option(help="The folder to write the draft to.")],
    name: Annotated[
        str, typer.Option(help="What the task is called. Default: the document's title, or the folder's name.")
    ] = "",
    furniture: Annotated[str, typer.Option(help="For IKEA ASM: which kind, such as Lack_Side_Table.")] = "",
    split: Annotated[str, typer.Option(help="For IKEA ASM: train, test or all. Default: train.")] = "",
    keep_steps: Annotated[
        bool, typer.Option("--keep-steps", help="Match the takes to the task that --out holds, and fit that.")
    ] = False,
    shots: Shots = None,
    no_verify: NoVerify = False,
    force: Force = False,
    topic: BagTopic = "",
    profile: ProfileName = "",
    as_json: Json = False,
) -> None:
    """Draft a task from a document or a few demonstrations. A new revision of the document updates its task.

    If it is interrupted, the same command goes on where it was.
    """
    from procagent.teaching import added_takes, teacher
    from procagent.teaching.documents import teacher as document_teacher
    from procagent.teaching.takes import load_takes

    settings, clips = load_profile(profile), 0 if no_verify else MOST_CLIPS
    # A glob that is run again also finds the last run's folder.
    paths = [path for path in demos if path.resolve() != out.resolve()] or demos
    documents = [path for path in paths if is_document(path) and not is_step_file(path)]
    if len(documents) > 1:
        names = listed([str(path) for path in documents[:3]])
        raise InputError(f"a task is taught from one document, not from {names}; copy the others into its folder later")
    if keep_steps and (documents or force or name):
        raise InputError("--keep-steps takes only demonstrations: no document, --force or --name")
    reserve(out)
    if not (documents or keep_steps):
        begun = (out / WORK_FOLDER).is_dir()
        check_destination(out, force, () if begun else (REVIEW_FILE, teacher.STEPS_FOLDER))
    takes = load_takes([path for path in paths if path not in documents], topic, furniture, split)
    if inside := [take.path for take in takes if out.resolve().is_relative_to(take.path.resolve())]:
        raise InputError(f"{out} lies inside {inside[0]}, which is only read; choose another folder")
    name = " ".join(printable(name or ("" if documents else out.resolve().name.replace("_", " "))).split())
    name = name[:1].upper() + name[1:]
    taught: teacher.TeachingSummary
    fitting = document_teacher.Fitting(takes, settings, shots, clips)
    if keep_steps:
        taught = added_takes.teach(out, fitting)
    elif documents:
        taught = document_teacher.teach(documents[0], name, out, force, fitting)
    else:
        taught = teacher.teach(takes, name or "Task", out, settings, shots, clips)
    if as_json:
        print(json.dumps(asdict(taught), default=dict))
        return
    print(printable(f"Wrote a draft to {out}. Steps: {taught.steps}. Doubts: {taught.doubts}."))
    if isinstance(taught, document_teacher.DocumentSummary) and taught.changes:
        print(f"It is version {taught.version}.", *(printable(f"  {line}") for line in taught.changes), sep="\n")
    if taught.held_out_accuracy is not None:
        print(f"Frames right, leaving each take out: {taught.held_out_accuracy:.0%}")
    print_sight(taught.sight)
    print(printable(f"Read {taught.review}, correct {out / 'task.yaml'}, then run `procagent approve` on the folder."))
