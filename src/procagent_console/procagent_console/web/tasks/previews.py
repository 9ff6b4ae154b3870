"""Gives each take as a video that a browser can play."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, closing, suppress
from pathlib import Path

import av
import numpy as np

from procagent_fsm.records.media import PictureWriter
from procagent_runtime.errors import InputError
from procagent_runtime.io.images import Pixels, fit_within, read_image, size_within
from procagent_runtime.io.media import open_media

from .folders import Folders
from .packets import Packet

PLAYABLE = {".mp4": {"h264"}, ".m4v": {"h264"}, ".mov": {"h264"}, ".webm": {"vp8", "vp9"}}
SIDE_PX, FRAME_S = 640, 0.095
MAKING = threading.Lock()  # one at a time, and each only once


def preview_path(folders: Folders, take: Path) -> Path:
    return folders.sources / ".previews" / f"{take.name}.mp4"


def playable(folders: Folders, take: Path) -> Path:
    """The take itself if it will play, since that has the sound. Otherwise a small copy, which is kept."""
    if take.is_file() and _plays(take):
        return take
    if take.is_dir() and Packet.read(take).is_being_recorded:
        raise InputError("That take is still being recorded.")
    with MAKING:
        if not (path := preview_path(folders, take)).exists():
            aside = path.with_suffix(".tmp")
            try:
                _write(aside, _packet_frames(take) if take.is_dir() else _video_frames(take))
                aside.replace(path)
            finally:
                aside.unlink(missing_ok=True)
    return path


def _plays(video: Path) -> bool:
    with open_media(video, "this is not a video") as container:
        codec = container.streams.video[0].codec_context
        return codec.name in PLAYABLE.get(video.suffix, ()) and codec.pix_fmt == "yuv420p" and bool(container.duration)


def _write(path: Path, frames: Iterator[tuple[float, Pixels]]) -> None:
    with ExitStack() as stack:
        writer = None
        for t_s, pixels in frames:
            writer = writer or stack.enter_context(closing(PictureWriter(path, t_s, pixels)))
            writer.add(t_s, pixels)
    if writer is None:
        raise InputError("That take has no pictures.")


def _packet_frames(folder: Path) -> Iterator[tuple[float, Pixels]]:
    for t_s, path in Packet.read(folder).frames:
        with suppress(InputError):  # a half-made take shows what it has
            yield t_s, fit_within(read_image(path), SIDE_PX)


def _video_frames(video: Path) -> Iterator[tuple[float, Pixels]]:
    due_s = -np.inf
    with open_media(video, "this is not a video") as container, suppress(av.FFmpegError):
        rate = float(container.streams.video[0].guessed_rate or 25)
        for index, frame in enumerate(container.decode(video=0)):
            if (t_s := index / rate if frame.time is None else frame.time) >= due_s:
                due_s, (width, height) = t_s + FRAME_S, size_within(frame.width, frame.height, SIDE_PX)
                pixels = frame.to_ndarray(width=width, height=height, format="rgb24", threads=1)
                yield t_s, np.ascontiguousarray(np.rot90(pixels, round(frame.rotation / 90)), np.uint8)
