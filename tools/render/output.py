"""Writes a rendered take: its video, marked as rendered, and its step file."""

import csv
from collections.abc import Iterable
from pathlib import Path

import av
import cv2

from .drawing import HEIGHT, WIDTH, Array


def mark_as_rendered(image: Array) -> Array:
    """Print the word in the picture's corner, so that nobody takes it for footage."""
    cv2.putText(image, "RENDERED", (10, HEIGHT - 10), cv2.FONT_HERSHEY_SIMPLEX, 0.4, (255,) * 3, 1, cv2.LINE_AA)
    return image


def write_rendered(
    out: Path, images: Iterable[Array], fps: int, h264: dict[str, str], labels: Iterable[tuple[float, float, str]]
) -> None:
    """The video, encoded with those H.264 options, and beside it the step file of (start_s, end_s, step) labels."""
    out.parent.mkdir(parents=True, exist_ok=True)
    with av.open(str(out), "w", options={"movflags": "+faststart"}) as video:
        video.metadata["comment"] = "rendered"
        stream = video.add_stream("h264", rate=fps, options=h264 | {"threads": "1"})  # so that it is repeatable
        stream.width, stream.height, stream.pix_fmt = WIDTH, HEIGHT, "yuv420p"
        for image in images:
            video.mux(stream.encode(av.VideoFrame.from_ndarray(image, format="rgb24")))
        video.mux(stream.encode(None))
    with out.with_suffix(".csv").open("w", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(("start_s", "end_s", "step"))
        writer.writerows((f"{start_s:.3f}", f"{end_s:.3f}", step) for start_s, end_s, step in labels)
