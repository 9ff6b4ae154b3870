"""A network camera's RTSP stream."""

import time
from collections.abc import Iterator
from functools import partial

import av

from procagent_perception.frames import RawFrame
from procagent_runtime.errors import InputError
from procagent_runtime.host.addresses import without_secrets
from procagent_runtime.io.media import LENIENT

from .video import upright

OPEN_S, SILENT_S = 10.0, 4.0
DECODING_THREADS = 2  # each one more delays the picture by a frame
LATE_S = 1.0  # a frame that comes later than this by the stream's clock sets that clock anew
# Over TCP no packet is lost, and no port is opened on this device.
OPTIONS = {"rtsp_transport": "tcp", "allowed_media_types": "video", "analyzeduration": "500000"}


def read_rtsp(url: str, width: int) -> Iterator[RawFrame]:
    """The stream's frames, in wall time. Raises InputError when it cannot be opened, ends or falls silent."""
    scheme, _, rest = url.partition(":")
    try:
        with av.open(f"{scheme.lower()}:{rest}", "r", "rtsp", OPTIONS, timeout=(OPEN_S, SILENT_S), **LENIENT) as stream:
            if not stream.streams.video:
                raise InputError(f"{without_secrets(url)} has no video track")
            yield from _in_wall_time(_decoded(stream), width)
        cause = "its stream has ended"
    except av.error.HTTPUnauthorizedError:
        cause = "it wants another user or password, given as rtsp://USER:PASSWORD@HOST/PATH"
    except av.error.ExitError:
        cause = "it does not answer"
    except (av.FFmpegError, OSError) as error:
        cause = str(error.strerror)
    raise InputError(f"no picture from {without_secrets(url)}: {cause}")


def _decoded(stream: av.container.InputContainer) -> Iterator[av.VideoFrame]:
    video = stream.streams.video[0]
    video.codec_context.thread_type, video.codec_context.thread_count = "AUTO", DECODING_THREADS
    for packet in stream.demux(video):
        try:
            yield from packet.decode()
        except av.InvalidDataError:  # as before the first key frame
            continue


def _in_wall_time(frames: Iterator[av.VideoFrame], width: int) -> Iterator[RawFrame]:
    """Keeps the camera's own spacing of frames, which the network's delays would blur."""
    offset_s = 0.0
    for frame in frames:
        now_s, stream_s = time.time(), frame.time or 0.0
        if frame.pts is None or not 0 <= now_s - (stream_s + offset_s) < LATE_S:
            offset_s = now_s - stream_s
        yield stream_s + offset_s, partial(upright, frame, width)
