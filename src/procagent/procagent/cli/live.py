"""The verbs that start the graph."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from procagent.bringup.graph import CAPTURE, STATION, GraphOptions, bag_folder, describe_graph
from procagent.jobs.progress import note
from procagent_console.views.report import Report
from procagent_runtime.host.paths import config_dir
from procagent_runtime.vocabulary import BROWSER

from .options import Guides, Json, ProfileName, Strictness, TaskName, Tracker, load

Camera = Annotated[str, typer.Option(help="A webcam's number or device, browser or off. Default source: /dev/video0.")]
Video = Annotated[str, typer.Option(help="A video file, played in real time.")]
Bag = Annotated[str, typer.Option(help="A rosbag, played in real time.")]
Topic = Annotated[str, typer.Option(help="Another driver's image topic, or with --bag the topic to read.")]
Microphone = Annotated[str, typer.Option(help="A device's number or name, a WAV file, browser or off.")]
Loudspeaker = Annotated[str, typer.Option(help="A device's number or name, a new WAV file, browser or off.")]
Namespace = Annotated[str, typer.Option(help="The ROS namespace of this workstation.")]
Console = Annotated[str, typer.Option(help="The web console: PORT, lan[:PORT] with TLS, or off. Default: loopback.")]
Record = Annotated[bool, typer.Option("--record", help="Write the graph's topics to a rosbag in this folder.")]
RecordTo = Annotated[str, typer.Option(help="Record, to this new folder.")]
OutputRoot = Annotated[str, typer.Option(help="Packets go to its sessions/ folder. Default: ./artifacts.")]
AllowDraft = Annotated[bool, typer.Option("--allow-draft", help="Run tasks and guides that are not approved.")]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Check the files and devices, fetch missing models, and stop.")]
Autostart = Annotated[
    bool | None,
    typer.Option(
        help="Begin without a spoken start. Default: for a task, and with --video or --bag.", show_default=False
    ),
]


def demo(
    microphone: Microphone = "",
    loudspeaker: Loudspeaker = "",
    console: Console = "",
    profile: ProfileName = "",
    namespace: Namespace = "",
    as_json: Json = False,
) -> None:
    """Run the live graph on a rendered LACK build in which the table is flipped too early."""
    from procagent.bringup.preflight import prepare

    folder = config_dir() / "demo"
    note("This video is 3D-rendered, not filmed. It plays for about a minute once the models have loaded.")
    note("Say or type a question at any time. If you do not answer the agent's own, the demo says yes for you.")
    options = GraphOptions(str(folder / "task"), video=str(folder / "rendered_lack.mp4"), profile=profile)
    options = prepare(replace(options, microphone=microphone, loudspeaker=loudspeaker, console=console))
    _follow(options, namespace, as_json, one_run=True, scripted_answer="yes")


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
    from procagent.bringup.preflight import prepare

    one_run = bool(video or bag) or load(task, profile, guides)[0].procedure.guide is None
    options = GraphOptions(
        task, camera, video, bag, topic, profile, tracker, strictness, guides=guides, allow_draft=allow_draft
    )
    options = replace(options, console=console, record_to=bag_folder(record, record_to))
    starts = one_run if autostart is None else autostart
    options = prepare(replace(options, autostart=starts, microphone=microphone, loudspeaker=loudspeaker))
    if dry_run:
        _print_plan(options, as_json)
    else:
        _follow(options, namespace, as_json, one_run)


def console(
    tasks: Annotated[str, typer.Option(help="Offer the task folders in this one. Default: the working one.")] = "",
    camera: Annotated[str, typer.Option(help="A webcam's number or device, or off. Default: the browser's.")] = "",
    topic: Annotated[str, typer.Option(help="Another driver's image topic.")] = "",
    microphone: Microphone = BROWSER,
    loudspeaker: Loudspeaker = BROWSER,
    tracker: Tracker = "",
    strictness: Strictness = 0.5,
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
    from procagent.bringup.preflight import prepare

    options = GraphOptions("", camera or ("" if topic else BROWSER), "", "", topic, profile, tracker, strictness, False)
    options = replace(options, microphone=microphone, loudspeaker=loudspeaker, guides=guides, allow_draft=allow_draft)
    options = replace(options, output_root=output_root, console=console, tasks=tasks, mode=STATION)
    options = prepare(replace(options, record_to=bag_folder(record, record_to)))
    if dry_run:
        _print_plan(options, as_json)
    else:
        _follow(options, namespace, as_json, one_run=False)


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
    from procagent.bringup.preflight import prepare, source_of
    from procagent_agent.speech.audio import WavSource, is_file

    starts = bool(video or bag) and not is_file(microphone) if autostart is None else autostart
    options = GraphOptions("", camera, video, bag, topic, profile, output_root=output_root, mode=CAPTURE)
    options = replace(options, console=console, record_to=bag_folder(record, record_to))
    options = prepare(replace(options, autostart=starts, microphone=microphone, loudspeaker=loudspeaker))
    if dry_run:
        _print_plan(options, as_json)
        return
    from procagent.nodes.capture_terminal import CaptureTerminal
    from procagent.nodes.launcher import run_graph

    report = Report(source_of(options).name, as_json)
    sound_s = WavSource(Path(microphone)).duration_s if is_file(microphone) else None
    _announce(options)
    status, terminal = run_graph(
        describe_graph(options), namespace, lambda: CaptureTerminal(report, bool(video or bag), sound_s)
    )
    terminal.report_end()
    raise typer.Exit(status or int(terminal.failures > 0))


def _announce(options: GraphOptions) -> None:
    if options.record_to:
        note(f"recording to {options.record_to}")
    note("loading the models")


def _print_plan(options: GraphOptions, as_json: bool) -> None:
    if as_json:
        print(json.dumps({"nodes": [spec.executable for spec in describe_graph(options)]}))


def _follow(options: GraphOptions, namespace: str, as_json: bool, one_run: bool, scripted_answer: str = "") -> None:
    from procagent.bringup.preflight import source_of
    from procagent.nodes.launcher import run_graph
    from procagent_console.nodes.terminal import TerminalNode

    report = Report(source_of(options).name, as_json)
    _announce(options)
    status, terminal = run_graph(
        describe_graph(options), namespace, lambda: TerminalNode(report, one_run, scripted_answer)
    )
    terminal.report_end()
    raise typer.Exit(status)
