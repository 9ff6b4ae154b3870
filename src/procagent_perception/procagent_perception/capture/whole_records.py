"""What is whole of a damaged packet, for those who use it. Nothing is written."""

import logging
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path

from procagent_runtime.errors import InputError
from procagent_runtime.io.images import read_image

from .reader import Packet, damage_in, image_damage, inside, is_whole_jpeg
from .records import FRAMES, FrameRow
from .stalls import gaps_in
from .writer import frame_row

log = logging.getLogger(__name__)
IMAGE_NAME = re.compile(r"frame_(\d{6,9})_(\d{1,17})\.jpg")


def usable(packet: Packet) -> Packet:
    """The packet without what is damaged. It warns of that, and of a packet that is not complete."""
    folder, status = packet.folder, packet.manifest.status
    if gaps := gaps_in(packet.errors.rows):
        _warn(f"{folder} is {status}, so steps may be missing; {gaps[0]}")
    elif status != "complete":
        _warn(f"{folder} is {'not sealed' if status == 'recording' else status}, so its last steps may be missing")
    if status == "recording":
        return whole_part(packet)
    if not (damage := list(damage_in(packet))):
        return packet
    more = f", and {len(damage) - 1} more that `procagent check` lists" if len(damage) > 1 else ""
    _warn(f"{damage[0]}{more}; using what is whole of this packet")
    return whole_part(packet)


def whole_part(packet: Packet) -> Packet:
    """The packet with only the frames whose images are whole, and the captions of those."""
    frames: dict[int, FrameRow] = {}
    for row in packet.frames.rows:
        if row.frame_id not in frames and not image_damage(packet.folder, row):
            frames[row.frame_id] = row
    # An image is saved before its row, and its name says what a lost row did.
    for frame_id, timestamp_us, path in _named_images(packet):
        with suppress(InputError):
            if frame_id not in frames and is_whole_jpeg(inside(packet.folder, f"{FRAMES}/{path.name}")):
                frames[frame_id] = frame_row(frame_id, timestamp_us, 0, read_image(path))
    captions = [
        row
        for row in packet.captions.rows
        if {row.frame_id, row.delta_reference_frame_id or row.frame_id} <= frames.keys()
    ]
    return replace(
        packet,
        frames=replace(packet.frames, rows=[frames[number] for number in sorted(frames)]),
        captions=replace(packet.captions, rows=captions),
    )


def first_frame_us(packet: Packet) -> int:
    """The time of the first frame, even if that is damaged. Labels and narration count from it."""
    indexed = [(row.frame_id, row.timestamp_us) for row in packet.frames.rows[:1]]
    named = [(frame_id, timestamp_us) for frame_id, timestamp_us, _ in _named_images(packet)]
    return min(indexed + named, key=lambda frame: frame[0])[1]


def _named_images(packet: Packet) -> Iterator[tuple[int, int, Path]]:
    for path in sorted((packet.folder / FRAMES).glob("frame_*.jpg")):
        if name := IMAGE_NAME.fullmatch(path.name):
            yield int(name[1]), int(name[2]), path


@cache
def _warn(text: str) -> None:
    """Logs a warning once, though a command opens a packet several times."""
    log.warning(text)
