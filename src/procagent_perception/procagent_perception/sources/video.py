"""Reads video files, by their own timestamps and the right way up."""

import logging
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import av
import numpy as np

from procagent_perception.frames import RawFrame
from procagent_runtime.errors import InputError
from procagent_runtime.io.images import MOST_PIXELS, Pixels, size_within
from procagent_runtime.io.media import open_media

from .hdr import TRANSFERS, tone_mapped

log = logging.getLogger(__name__)
STREAMS = ("mpegts", "mpeg")  # which can be joined end to end
LONGEST_STEP_BACK_S, LONGEST_STREAM_GAP_S = 0.5, 10.0


def read_video(path: Path, side: int = MOST_PIXELS) -> Iterator[RawFrame]:
    """A video's frames, timed from the first. A file that is cut short gives what is whole."""
    origin_s: float | None = None
    t_s = 0.0
    with _open(path) as container:
        stream = container.streams.video[0]
        if stream.width * stream.height > MOST_PIXELS:
            raise InputError(f"{path}: its frames have more than {MOST_PIXELS // 10**6} million pixels")
        rate = float(stream.guessed_rate or 25)
        try:
            for index, frame in enumerate(container.decode(stream)):
                stamp_s = index / rate if frame.pts is None or frame.time is None else frame.time
                if origin_s is None:
                    origin_s = stamp_s
                elif _is_a_join(container, stamp_s - origin_s - t_s):
                    origin_s = stamp_s - t_s - 1 / rate
                t_s = max(t_s, stamp_s - origin_s)
                yield t_s, partial(upright, frame, side)
        except av.FFmpegError as error:
            if origin_s is not None:
                log.warning("%s is damaged after %.1f s (%s); the rest is left out", path, t_s, error.strerror)
    if origin_s is None:
        raise InputError(f"{path}: no frame of this video can be decoded")


def _is_a_join(container: av.container.InputContainer, step_s: float) -> bool:
    """Whether a step from one frame's time to the next is where another clip, with its own clock, begins."""
    return step_s < -LONGEST_STEP_BACK_S or (step_s > LONGEST_STREAM_GAP_S and container.format.name in STREAMS)


def is_rendered(path: Path) -> bool:
    """Whether the video's `comment` tag says that it was rendered, and not filmed."""
    with _open(path) as container:
        return container.metadata.get("comment", "").strip().lower() == "rendered"


def _open(path: Path) -> av.container.InputContainer:
    container = open_media(path, "this is not a video, or it was cut off before its index was written")
    if not container.streams.video:
        container.close()
        raise InputError(f"{path}: this file has no video track")
    return container


def upright(frame: av.VideoFrame, side: int) -> Pixels:
    """The frame, scaled and turned.

    Scaling along with the change of colour space takes a fifth of the time of scaling after it.
    """
    size = size_within(frame.width, frame.height, side)
    method = None if size == (frame.width, frame.height) else "AREA"
    if frame.color_trc in TRANSFERS:
        pixels = tone_mapped(frame, *size)
    else:
        # With threads of its own, a scaler that a worker keeps would hang any fork of this process.
        scaled = frame.to_ndarray(width=size[0], height=size[1], format="rgb24", interpolation=method, threads=1)
        pixels = np.asarray(scaled)
    return np.ascontiguousarray(np.rot90(pixels, round(frame.rotation / 90)), np.uint8)
