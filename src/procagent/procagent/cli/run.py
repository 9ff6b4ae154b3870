"""`procagent run`: follows a task or replays a guide, live."""

from dataclasses import replace
from typing import Annotated

import typer

from procagent.bringup.graph import GraphOptions, bag_folder

from .graph_options import (
    AllowDraft,
    Bag,
    Camera,
    Console,
    DryRun,
    Keep,
    Loudspeaker,
    Microphone,
    Namespace,
    Operator,
    Record,
    RecordTo,
    Topic,
    Video,
)
from .launching import prepare_graph, print_plan, run_with_terminal
from .options import Guides, Json, ProfileName, Strictness, TaskName, Tracker, Variant, load

Autostart = Annotated[
    bool | None,
    typer.Option(
        help="Begin without a spoken start. Default: for a task, and with --video or --bag.", show_default=False
    ),
]


def run(
    task: TaskName,
    camera: Camera = "",
    video: Video = "",
    bag: Bag = "",
    topic: Topic = "",
    microphone: Microphone = "",
    loudspeaker: Loudspeaker = "",
    tracker: Tracker = "",
    strictness: Strictness = 0.5,
    variant: Variant = "",
    operator: Operator = "",
    serial: Annotated[str, typer.Option(help="The serial number of the unit, for the record.")] = "",
    keep: Keep = "",
    guides: Guides = "",
    allow_draft: AllowDraft = False,
    autostart: Autostart = None,
    console: Console = "",
    record: Record = False,
    record_to: RecordTo = "",
    profile: ProfileName = "",
    namespace: Namespace = "",
    dry_run: DryRun = False,
    as_json: Json = False,
) -> None:
    """Follow a task, or replay a guide. Talk or type to it.

    It exits when the task or the recording ends. A guide waits for "start replay", and stays for another run.
    """
    one_run = bool(video or bag) or load(task, profile, guides)[0].procedure.guide is None
    options = GraphOptions(
        task, camera, video, bag, topic, profile, tracker, strictness, guides=guides, allow_draft=allow_draft
    )
    options = replace(options, variant=variant, console=console, record_to=bag_folder(record, record_to))
    options = replace(options, operator=operator, serial=serial, keep=keep)
    starts = one_run if autostart is None else autostart
    options = prepare_graph(replace(options, autostart=starts, microphone=microphone, loudspeaker=loudspeaker), dry_run)
    if dry_run:
        print_plan(options, as_json)
    else:
        run_with_terminal(options, namespace, as_json, one_run)
