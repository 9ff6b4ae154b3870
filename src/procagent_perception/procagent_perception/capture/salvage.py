"""Continues or seals a packet that a crash left open."""

import os
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from procagent_runtime.errors import InputError
from procagent_runtime.io.files import replace_whole

from . import summary, writer
from .reader import Packet, read_manifest, read_packet
from .records import SPARE, ErrorRow, Record, iso, micros
from .stalls import RESTART_S, gap_message
from .whole_records import whole_part

RECENT_S = 600.0


def left_open(root: Path, participant: str) -> Path | None:
    """This participant's last packet, if a crash cut it off a moment ago."""
    writer.clear_unopened(root / "sessions")
    for folder in sorted(root.glob("sessions/*"), reverse=True):
        with suppress(InputError, OSError):
            if _idle_s(folder) > RECENT_S or (manifest := read_manifest(folder)).participant_id != participant:
                continue
            # Without its spare file, a packet was ended on a disk that could not take the seal.
            is_open = manifest.status == "recording" and (folder / SPARE).exists()
            return folder if is_open and not writer.is_being_written(folder) else None
    return None


def take_up(root: Path, participant: str) -> writer.PacketWriter | None:
    """A writer for the packet that this participant was recording until a moment ago, if any."""
    with suppress(InputError, OSError):
        if folder := left_open(root, participant):
            notes = ["the recording was cut off here, and taken up again"]
            if (idle_s := _idle_s(folder)) > RESTART_S:
                notes.append(gap_message(idle_s))
            _mend(read_packet(folder), notes)
            return writer.PacketWriter.continuing(read_packet(folder))
    return None


def seal(folder: Path) -> Packet:
    """Seals the packet as incomplete. Every whole record is kept, and what is not whole moves to errors.jsonl."""
    try:
        held = writer.lock(folder)
    except BlockingIOError:
        raise InputError(f"{folder}: this packet is still being recorded") from None
    try:
        if (packet := read_packet(folder)).manifest.status != "recording":
            return packet
        _mend(packet, ["the recording was cut off, and the packet was sealed afterwards"])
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
        if read_manifest(folder).status == "recording":
            raise InputError(f"{folder}: cannot seal this packet: {error.strerror}") from None
    finally:
        os.close(held)
    return read_packet(folder)


def _mend(packet: Packet, notes: list[str]) -> None:
    if not packet.transcript.path.exists():
        notes.append(f"{packet.transcript.path.name} was lost")
    whole = whole_part(packet)
    for log in (packet.errors, packet.frames, packet.transcript, packet.captions):
        torn = (line.rstrip(b"\0").decode(errors="backslashreplace") for _, line in log.damaged)
        notes += [f"this line of {log.path.name} was not whole: {line}" for line in torn]
    frame_ids = {row.frame_id for row in whole.frames.rows}
    orphans: list[Record] = [row for row in packet.frames.rows if row.frame_id not in frame_ids]
    orphans += [row for row in packet.captions.rows if row not in whole.captions.rows]
    notes += [f"an image that this record needs was not whole: {row.model_dump_json()}" for row in orphans]
    errors = [ErrorRow(timestamp_us=_last_us(packet), kind="capture_error", message=note) for note in notes]
    mended: dict[Path, Sequence[Record]] = {
        packet.errors.path: [*packet.errors.rows, *errors],  # first, so that nothing is ever in neither place
        packet.frames.path: whole.frames.rows,
        packet.transcript.path: packet.transcript.rows,
        packet.captions.path: whole.captions.rows,
    }
    for path, rows in mended.items():
        if rows or path.exists():
            replace_whole(path, b"".join(row.model_dump_json(exclude_unset=True).encode() + b"\n" for row in rows))


def _idle_s(folder: Path) -> float:
    return time.time() - max((path.stat().st_mtime for path in folder.iterdir()), default=0)


def _last_us(packet: Packet) -> int:
    times = [row.timestamp_us for rows in (packet.frames.rows, packet.transcript.rows) for row in rows]
    return max([micros(packet.manifest.started_at), *times])
