"""`procagent console`: a station that is driven from the browser."""

from dataclasses import replace
from typing import Annotated

import typer

from procagent.bringup.graph import STATION, GraphOptions, bag_folder
from procagent_runtime.host.devices import BROWSER

from .graph_options import (
    AllowDraft,
    Console,
    DryRun,
    Keep,
    Loudspeaker,
    Microphone,
    Namespace,
    Operator,
    OutputRoot,
    Record,
    RecordTo,
)
from .launching import prepare_graph, print_plan, run_with_terminal
from .options import Guides, Json, ProfileName, Strictness, Tracker


def console(
    tasks: Annotated[str, typer.Option(help="Offer the task folders in this one. Default: the working one.")] = "",
    camera: Annotated[
        str, typer.Option(help="A webcam's number or device, csi:N, rtsp://... or off. Default: the browser's.")
    ] = "",
    topic: Annotated[str, typer.Option(help="Another driver's image topic.")] = "",
    microphone: Microphone = BROWSER,
    loudspeaker: Loudspeaker = BROWSER,
    tracker: Tracker = "",
    strictness: Strictness = 0.5,
    operator: Operator = "",
    keep: Keep = "",
    guides: Guides = "",
    allow_draft: AllowDraft = False,
    output_root: OutputRoot = "",
    console: Console = "",
    record: Record = False,
    record_to: RecordTo = "",
    profile: ProfileName = "",
    namespace: Namespace = "",
    dry_run: DryRun = False,
    as_json: Json = False,
) -> None:
    """Start a station that is driven from the web console: choose tasks and capture demonstrations, until Ctrl-C."""
    options = GraphOptions("", camera or ("" if topic else BROWSER), "", "", topic, profile, tracker, strictness, False)
    options = replace(options, microphone=microphone, loudspeaker=loudspeaker, guides=guides, allow_draft=allow_draft)
    options = replace(options, output_root=output_root, console=console, tasks=tasks, mode=STATION)
    options = replace(options, operator=operator, keep=keep)
    options = prepare_graph(replace(options, record_to=bag_folder(record, record_to)), dry_run)
    if dry_run:
        print_plan(options, as_json)
    else:
        run_with_terminal(options, namespace, as_json, one_run=False)
