"""The frames of a captured packet."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from procagent_perception.capture.reader import inside, read_packet
from procagent_perception.frames import RawFrame
from procagent_runtime.errors import InputError
from procagent_runtime.io.images import read_image


def read_packet_frames(path: Path) -> Iterator[RawFrame]:
    packet = read_packet(path)
    if not packet.frames.rows:
        raise InputError(f"{path}: this packet has no frames")
    for row in packet.frames.rows:
        yield row.timestamp_us / 1e6, partial(read_image, inside(packet.folder, row.path))
