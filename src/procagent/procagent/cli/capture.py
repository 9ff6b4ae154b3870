"""`procagent capture`: records narrated demonstrations."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from procagent.bringup.graph import CAPTURE, GraphOptions, bag_folder, describe_graph
from procagent_console.views.report import Report

from .graph_options import (
    Bag,
    Camera,
    Console,
    DryRun,
    Loudspeaker,
    Microphone,
    Namespace,
    OutputRoot,
    Record,
    RecordTo,
    Topic,
    Video,
)
from .launching import announce, prepare_graph, print_plan
from .options import Json, ProfileName


def capture(
    output_root: OutputRoot = "",
    camera: Camera = "",
    video: Video = "",
    bag: Bag = "",
    topic: Topic = "",
    microphone: Microphone = "",
    loudspeaker: Loudspeaker = "",
    autostart: Annotated[
        bool | None,
        typer.Option(help="Begin at once. Default: with --video or --bag and no WAV file.", show_default=False),
    ] = None,
    console: Console = "",
    record: Record = False,
    record_to: RecordTo = "",
    profile: ProfileName = "",
    namespace: Namespace = "",
    dry_run: DryRun = False,
    as_json: Json = False,
) -> None:
    """Record narrated demonstrations between "start capture" and "stop capture", one packet each."""
    from procagent.bringup.preflight import source_of
    from procagent_agent.speech.sound_files import WavSource, is_file

    starts = bool(video or bag) and not is_file(microphone) if autostart is None else autostart
    options = GraphOptions("", camera, video, bag, topic, profile, output_root=output_root, mode=CAPTURE)
    options = replace(options, console=console, record_to=bag_folder(record, record_to))
    options = prepare_graph(replace(options, autostart=starts, microphone=microphone, loudspeaker=loudspeaker), dry_run)
    if dry_run:
        print_plan(options, as_json)
        return
    from procagent.nodes.capture_terminal import CaptureTerminal
    from procagent.nodes.launcher import run_graph

    report = Report(source_of(options).name, as_json)
    sound_s = WavSource(Path(microphone)).duration_s if is_file(microphone) else None
    announce(options)
    status, terminal = run_graph(
        describe_graph(options), namespace, lambda: CaptureTerminal(report, bool(video or bag), sound_s)
    )
    terminal.report_end()
    raise typer.Exit(status or int(terminal.failures > 0))
