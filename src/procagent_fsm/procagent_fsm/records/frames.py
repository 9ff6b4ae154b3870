"""One frame from the pictures that were kept of a run."""

from contextlib import suppress
from pathlib import Path

import av

from procagent_runtime.errors import InputError
from procagent_runtime.io.images import encode_jpeg, fit_within
from procagent_runtime.io.media import open_media

from .folders import PICTURES, media_files

NEAR_S = 2.0  # a frame from further away would show something else
LONGEST_SIDE = 640


def frame_at(records: Path, run_id: str, stamp_s: float) -> bytes | None:
    """The frame nearest to a stamp as a JPEG, or None if no picture of that moment was kept."""
    for first_s, path in reversed(media_files(records, run_id, PICTURES)):
        if first_s <= stamp_s + NEAR_S and (jpeg := _frame_in(path, stamp_s - first_s)):
            return jpeg
    return None


def _frame_in(path: Path, t_s: float) -> bytes | None:
    nearest, distance_s = None, NEAR_S
    # The file of a run that was killed breaks off, and what comes before the break is still good.
    with suppress(InputError, av.FFmpegError, IndexError), open_media(path, "it is damaged") as container:
        stream = container.streams.video[0]
        container.seek(round(max(0.0, t_s) * av.time_base))
        for frame in container.decode(stream):
            if abs(frame.time - t_s) <= distance_s:
                nearest, distance_s = frame, abs(frame.time - t_s)
            if frame.time >= t_s:
                break
    if nearest is None:
        return None
    pixels = nearest.to_ndarray(format="rgb24", threads=1).astype("uint8")
    return encode_jpeg(fit_within(pixels, LONGEST_SIDE), quality=80)
