"""`procagent track`: follows recordings offline."""

from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from procagent.datasets.step_files import may_hold_labels, note_unmatched, read_step_file, unmatched_labels
from procagent.offline.playback import Replayer
from procagent_console.views.report import Report
from procagent_fsm.engine.run import Tracking
from procagent_perception.sources.source import Source
from procagent_runtime.io.text import printable

from .options import BagTopic, Guides, Json, NoVerify, ProfileName, Strictness, TaskName, Tracker, Variant, load


def track(
    task: TaskName,
    inputs: Annotated[list[str], typer.Argument(metavar="INPUT...", help="Videos, bags or step files.")],
    tracker: Tracker = "",
    strictness: Strictness = 0.5,
    variant: Variant = "",
    no_verify: NoVerify = False,
    topic: BagTopic = "",
    guides: Guides = "",
    profile: ProfileName = "",
    as_json: Json = False,
) -> None:
    """Follow recordings offline, each on its own, with the same result every time."""
    loaded, settings = load(task, profile, guides)
    loaded.require_variants(variant)
    tracking, unmatched = Tracking.of(settings, tracker, strictness), []
    for path in map(Path, inputs):
        if may_hold_labels(path):
            unmatched += unmatched_labels(loaded.procedure, read_step_file(path))
        else:
            Source.recording(path, topic).probe(settings.camera.width)
    note_unmatched(unmatched)
    with closing(Replayer(loaded, settings, tracking, not no_verify, variant.split(","))) as replayer:
        for name in inputs:
            report = Report(name, as_json)
            if not as_json and len(inputs) > 1:
                print(printable(name))
            for event in replayer.replay(Path(name), topic):
                report.event(loaded.procedure, event)
