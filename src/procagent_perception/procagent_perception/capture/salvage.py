"""Continues or seals a packet that a crash left open."""

import os
import re
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from procagent_runtime.errors import InputError
from procagent_runtime.io.files import replace_whole
from procagent_runtime.io.images import read_image

from . import summary, writer
from .reader import Packet, inside, is_whole_jpeg, read_manifest, read_packet
from .records import FRAMES, ErrorRow, FrameRow, Record, iso, micros

RECENT_S = 600.0


def is_being_written(folder: Path) -> bool:
    try:
        os.close(writer.lock(folder))
    except BlockingIOError:
        return True
    return False


def take_up(root: Path, participant: str) -> writer.PacketWriter | None:
    """The packet that this participant was recording until a moment ago, if any."""
    for folder in sorted(root.glob("sessions/*"), reverse=True):
        with suppress(InputError, OSError):
            if time.time() - max((path.stat().st_mtime for path in folder.iterdir()), default=0) > RECENT_S:
                continue
            manifest = read_manifest(folder)
            if (manifest.status, manifest.participant_id) == ("recording", participant) and not is_being_written(
                folder
            ):
                _mend(read_packet(folder), "the recording was cut off here, and taken up again")
                return writer.PacketWriter.continuing(read_packet(folder))
    return None


def seal(folder: Path) -> Packet:
    """Seals the packet as incomplete. Every whole record is kept, and what is not whole moves to errors.jsonl."""
    try:
        _mend(read_packet(folder), "the recording was cut off, and the packet was sealed afterwards")
        packet = read_packet(folder)
        changes = {
            "status": "incomplete",
            "ended_at": iso(_last_us(packet)),
            "narration_status": "failed",
            "counts": packet.counts,
            "hierarchy": summary.hierarchy(packet.captions.rows),
        }
        writer.publish(folder, packet.manifest.model_copy(update=changes))
    except OSError as error:
        raise InputError(f"{folder}: cannot seal this packet: {error.strerror}") from None
    return read_packet(folder)


def _mend(packet: Packet, note: str) -> None:
    notes = [note]
    if not packet.transcript.path.exists():
        notes.append(f"{packet.transcript.path.name} was lost")
    frames = {
        row.frame_id: row
        for row in [*_images(packet), *packet.frames.rows]
        if is_whole_jpeg(inside(packet.folder, row.path))
    }
    captions = [
        row
        for row in packet.captions.rows
        if {row.frame_id, row.delta_reference_frame_id or row.frame_id} <= frames.keys()
    ]
    for log in (packet.errors, packet.frames, packet.transcript, packet.captions):
        torn = (line.rstrip(b"\0").decode(errors="backslashreplace") for _, line in log.damaged)
        notes += [f"this line of {log.path.name} was not whole: {line}" for line in torn]
    orphans: list[Record] = [row for row in packet.frames.rows if row.frame_id not in frames]
    orphans += [row for row in packet.captions.rows if row not in captions]
    notes += [f"an image that this record needs was not whole: {row.model_dump_json()}" for row in orphans]
    errors = [ErrorRow(timestamp_us=_last_us(packet), kind="capture_error", message=note) for note in notes]
    mended: dict[Path, Sequence[Record]] = {
        packet.errors.path: [*packet.errors.rows, *errors],  # first, so that nothing is ever in neither place
        packet.frames.path: [frames[number] for number in sorted(frames)],
        packet.transcript.path: packet.transcript.rows,
        packet.captions.path: captions,
    }
    for path, rows in mended.items():
        if rows or path.exists():
            replace_whole(path, b"".join(row.model_dump_json(exclude_unset=True).encode() + b"\n" for row in rows))


def _images(packet: Packet) -> Iterator[FrameRow]:
    """Rows for the whole images that have none. An image is saved before its row."""
    indexed = {row.frame_id for row in packet.frames.rows}
    for path in sorted(inside(packet.folder, FRAMES).glob("frame_*.jpg")):
        name = re.fullmatch(r"frame_(\d{6,9})_(\d{1,17})\.jpg", path.name)
        if name and int(name[1]) not in indexed and is_whole_jpeg(path):
            yield writer.frame_row(int(name[1]), int(name[2]), 0, read_image(path))


def _last_us(packet: Packet) -> int:
    times = [row.timestamp_us for rows in (packet.frames.rows, packet.transcript.rows) for row in rows]
    return max([micros(packet.manifest.started_at), *times])
