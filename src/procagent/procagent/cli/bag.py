"""`procagent bag`: converts videos and their labels to rosbags."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from procagent.jobs.destinations import reserve
from procagent_runtime.io.text import printable

from .options import Json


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

    reserve(out)
    for made in convert(source, out, raw, furniture, split):
        text = f"Wrote {made.bag}: {made.frames} frames, {made.labels} labels."
        print(json.dumps(asdict(made)) if as_json else printable(text), flush=True)
