"""The verbs that work without the graph."""

import json
from contextlib import closing
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from procagent.datasets.step_files import is_step_file, note_unmatched, read_step_file, unmatched_labels
from procagent.jobs.cache import Memo
from procagent.offline.playback import Replayer
from procagent.training import trainer
from procagent.training.demonstrations import load_demonstrations
from procagent.training.sight import print_sight
from procagent.training.verifier_record import MOST_CLIPS
from procagent_console.views.report import Report
from procagent_fsm.engine.run import Tracking
from procagent_perception.encoders.loading import ensure_encoder
from procagent_perception.sources.source import Source
from procagent_runtime.errors import InputError
from procagent_runtime.io.text import printable
from procagent_runtime.models import store
from procagent_runtime.models.profiles import load_profile

from .options import BagTopic, Force, Guides, Json, NoVerify, ProfileName, Shots, Strictness, TaskName, Tracker, load


def track(
    task: TaskName,
    inputs: Annotated[list[str], typer.Argument(metavar="INPUT...", help="Videos, bags or step files.")],
    tracker: Tracker = "",
    strictness: Strictness = 0.5,
    no_verify: NoVerify = False,
    topic: BagTopic = "",
    guides: Guides = "",
    profile: ProfileName = "",
    as_json: Json = False,
) -> None:
    """Follow recordings offline, each on its own, with the same result every time."""
    loaded, settings = load(task, profile, guides)
    unmatched = []
    for path in map(Path, inputs):
        if is_step_file(path):
            unmatched += unmatched_labels(loaded.procedure, read_step_file(path))
        else:
            Source.recording(path, topic).probe(settings.camera.width)
    note_unmatched(unmatched)
    with closing(Replayer(loaded, settings, Tracking.of(settings, tracker, strictness), not no_verify)) as replayer:
        for name in inputs:
            report = Report(name, as_json)
            if not as_json and len(inputs) > 1:
                print(printable(name))
            for event in replayer.replay(Path(name), topic):
                report.event(loaded.procedure, event)


def train(
    task: TaskName,
    demos: Annotated[
        list[Path], typer.Argument(metavar="DEMO...", help="Videos or bags, each beside its step file; or step files.")
    ],
    out: Annotated[Path, typer.Option(help="The folder to write the fitted task to.")],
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
    """Fit a task to labelled demonstrations: the proposer, durations, confusions and the verifier's record."""
    loaded, settings = load(task, profile)
    if not loaded.procedure.needs_proposer:
        raise InputError(f"{loaded.path}: every step has evidence of its own, so there is nothing to train")
    trainer.check_destination(out, force, [path.name for path in loaded.notes])
    found = load_demonstrations(loaded.procedure, demos, topic)
    clips = 0 if no_verify else clips
    summary = trainer.train(loaded, found, out, settings, shots, clips, recognized, Memo(), finetune)
    if as_json:
        print(json.dumps(asdict(summary), default=dict))
        return
    print(printable(f"Wrote {out}. Demonstrations: {summary.demonstrations}. Frames learnt from: {summary.shots}."))
    if summary.held_out_accuracy is not None:
        print(f"Frames right, leaving each demonstration out: {summary.held_out_accuracy:.0%}")
    print_sight(summary.sight)
    if summary.verifier_trust:
        print("Trust in the verifier, 0 to 1:", ", ".join(f"{s} {t:.2f}" for s, t in summary.verifier_trust.items()))


def bag(
    source: Annotated[Path, typer.Argument(metavar="VIDEO", help="A video, or a folder in IKEA ASM's layout.")],
    out: Annotated[Path, typer.Option(help="The new bag; for IKEA ASM, a folder for one bag of each build.")],
    raw: Annotated[bool, typer.Option("--raw", help="Write raw images, not JPEG.")] = False,
    furniture: Annotated[str, typer.Option(help="For IKEA ASM: only this kind.")] = "",
    split: Annotated[str, typer.Option(metavar="train|test|all", help="For IKEA ASM: only these builds.")] = "all",
    as_json: Json = False,
) -> None:
    """Convert a video, with the step file of its name, to a rosbag that has the labels on a topic."""
    from procagent.datasets.bag_conversion import convert

    for made in convert(source, out, raw, furniture, split):
        text = f"Wrote {made.bag}: {made.frames} frames, {made.labels} labels."
        print(json.dumps(asdict(made)) if as_json else printable(text), flush=True)


def route(task: TaskName, profile: ProfileName = "", as_json: Json = False) -> None:
    """Say how each line of standard input would be understood in the middle of a run."""
    from procagent.offline.routing import route_lines

    loaded, settings = load(task, profile)
    for text, found in route_lines(loaded, settings):
        row = {"text": text, "vision": found.vision, "control": found.control, "confirm": found.confirm}
        print(json.dumps(row) if as_json else printable(f"{found.intent.name.lower():<9} {text}"), flush=True)


def models(
    fetch: Annotated[bool, typer.Option("--fetch", help="Download and convert those that are missing.")] = False,
    profile: ProfileName = "",
    as_json: Json = False,
) -> None:
    """List a profile's models. Once all are ready, only a task trained under another profile may need a network."""
    settings = load_profile(profile)
    for role, spec in settings.all_local_models().items():
        folder = store.ensure(spec) if fetch else store.folder_of(spec)
        if fetch and spec in (settings.proposer.few_shot, settings.verifier.clip_encoder):
            ensure_encoder(spec, settings.proposer.int8)
        ready = store.is_ready(spec)
        row = {"role": role, "name": spec.name, "licence": spec.licence, "ready": ready, "folder": str(folder)}
        text = f"{role:<19} {spec.name:<14} {'ready' if ready else 'missing':<8} {spec.licence:<11} {folder}"
        print(json.dumps(row) if as_json else printable(text))
