"""`procagent train`: fits a task to labelled demonstrations."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from procagent.jobs.cache import WORK_FOLDER, Memo
from procagent.jobs.destinations import reserve
from procagent.training import trainer
from procagent.training.demonstrations import load_demonstrations
from procagent.training.sight import print_sight
from procagent.training.verifier_record import MOST_CLIPS
from procagent_runtime.errors import InputError
from procagent_runtime.io.text import printable

from . import train_from_runs
from .options import BagTopic, Force, Json, NoVerify, ProfileName, Shots, TaskName, load


def train(
    task: TaskName,
    demos: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[DEMO]...", help="Videos or bags, each beside its step file; or step files."),
    ] = None,
    out: Annotated[Path | None, typer.Option(help="The folder to write the fitted task to.")] = None,
    from_runs: Annotated[
        bool, typer.Option("--from-runs", help="Learn from the task's kept runs, and propose a new fit.")
    ] = False,
    accept: Annotated[bool, typer.Option("--accept", help="Make the proposed fit the task's.")] = False,
    go_back: Annotated[bool, typer.Option("--go-back", help="Put back the fit from before the last accepted.")] = False,
    when_idle: Annotated[
        bool, typer.Option("--when-idle", help="With --from-runs: stop, with status 3, as soon as a run is under way.")
    ] = False,
    shots: Shots = None,
    no_verify: NoVerify = False,
    clips: Annotated[int, typer.Option(min=1, help="The most clips to measure the verifier on.")] = MOST_CLIPS,
    recognized: Annotated[
        Path | None, typer.Option(help="A folder of another recognizer's output for the same takes, as step files.")
    ] = None,
    finetune: Annotated[
        bool, typer.Option("--finetune", help="Fine-tune the CLIP encoder on the frames and the steps' descriptions.")
    ] = False,
    force: Force = False,
    topic: BagTopic = "",
    profile: ProfileName = "",
    as_json: Json = False,
) -> None:
    """Fit a task to labelled demonstrations: the proposer, durations, confusions and the verifier's record.

    With --from-runs it learns from the runs that were kept with their pictures. Nothing changes until --accept.
    """
    loaded, settings = load(task, profile)
    clips = 0 if no_verify else clips
    if when_idle and not from_runs:
        raise InputError("--when-idle goes with --from-runs")
    if out or accept or go_back:
        reserve(out or loaded.path.parent)
    if from_runs or accept or go_back:
        if demos or recognized or finetune:
            raise InputError("--from-runs, --accept and --go-back take no demonstrations, --recognized or --finetune")
        if go_back and (from_runs or accept or out):
            raise InputError("--go-back goes alone")
        if out:
            trainer.check_destination(out, force, [path.name for path in loaded.notes])
        if go_back:
            train_from_runs.go_back(loaded, as_json)
        else:
            wanted = train_from_runs.Wanted(from_runs, accept, out, when_idle)
            train_from_runs.learn(loaded, settings, wanted, shots, clips, as_json)
        return
    if not (demos and out):
        raise InputError("give demonstrations and --out, or else --from-runs")
    if not loaded.procedure.needs_proposer:
        raise InputError(f"{loaded.path}: every step has evidence of its own, so there is nothing to train")
    trainer.check_destination(out, force, [path.name for path in loaded.notes])
    found = load_demonstrations(loaded.procedure, demos, topic)
    # Frames that teaching has encoded in that folder are not encoded again.
    memo = Memo(out / WORK_FOLDER if (out / WORK_FOLDER).is_dir() else None)
    summary = trainer.train(loaded, found, out, settings, shots, clips, recognized, memo, finetune)
    if as_json:
        print(json.dumps(asdict(summary), default=dict))
        return
    print(printable(f"Wrote {out}. Demonstrations: {summary.demonstrations}. Frames learnt from: {summary.shots}."))
    if summary.held_out_accuracy is not None:
        print(f"Frames right, leaving each demonstration out: {summary.held_out_accuracy:.0%}")
    print_sight(summary.sight)
    if summary.verifier_trust:
        print("Trust in the verifier, 0 to 1:", ", ".join(f"{s} {t:.2f}" for s, t in summary.verifier_trust.items()))
