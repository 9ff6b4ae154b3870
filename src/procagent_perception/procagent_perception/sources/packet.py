"""The frames of a captured packet."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from procagent_perception.capture.reader import inside, read_packet
from procagent_perception.capture.whole_records import first_frame_us, usable
from procagent_perception.frames import RawFrame
from procagent_runtime.errors import InputError
from procagent_runtime.io.images import read_image


def read_packet_frames(path: Path) -> Iterator[RawFrame]:
    packet = read_packet(path)
    if not (rows := usable(packet).frames.rows):
        raise InputError(f"{path}: this packet has no {'whole ' if packet.frames.rows else ''}frames")
    # Labels count from the first frame, so the first whole one stands in for it.
    if (first_us := first_frame_us(packet)) < rows[0].timestamp_us:
        yield first_us / 1e6, partial(read_image, inside(packet.folder, rows[0].path))
    for row in rows:
        yield row.timestamp_us / 1e6, partial(read_image, inside(packet.folder, row.path))
