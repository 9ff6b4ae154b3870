"""`procagent demo`: the live graph on a rendered video."""

from dataclasses import replace
from typing import Annotated

import typer

from procagent.bringup.graph import GraphOptions
from procagent.jobs.progress import note
from procagent_runtime.host.paths import config_dir

from .graph_options import Console, Loudspeaker, Microphone, Namespace
from .launching import prepare_graph, run_with_terminal
from .options import Json, ProfileName

Wait = Annotated[
    bool,
    typer.Option(help="Fetch the vision model first if it is missing. Without it, the picture cannot be asked about."),
]


def demo(
    microphone: Microphone = "",
    loudspeaker: Loudspeaker = "",
    console: Console = "",
    wait: Wait = True,
    profile: ProfileName = "",
    namespace: Namespace = "",
    as_json: Json = False,
) -> None:
    """Run the live graph on a rendered LACK build in which the table is flipped too early."""
    folder = config_dir() / "demo"
    note("This video is 3D-rendered, not filmed. It plays for about a minute once the models have loaded.")
    note("Say or type a question at any time. If no page is open and you do not answer its own, the demo says yes.")
    options = GraphOptions(str(folder / "task"), video=str(folder / "rendered_lack.mp4"), profile=profile)
    options = replace(options, microphone=microphone, loudspeaker=loudspeaker, console=console)
    options = prepare_graph(options, waits_for_large_models=wait)
    run_with_terminal(options, namespace, as_json, one_run=True, scripted_answer="yes")
