"""Reads and checks a packet, whoever wrote it."""

import io
import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

from PIL import Image
from pydantic import ValidationError

from procagent_runtime.errors import InputError
from procagent_runtime.io.text import read_bytes, read_text

from .records import (
    ERRORS,
    MANIFEST,
    SCHEMA_VERSION,
    CaptionRow,
    Counts,
    ErrorRow,
    Files,
    FrameRow,
    Manifest,
    Record,
    TranscriptRow,
    micros,
)

Row = TypeVar("Row", bound=Record)


@dataclass(frozen=True)
class Log(Generic[Row]):
    """One JSON Lines file of a packet."""

    path: Path
    rows: list[Row]
    damaged: list[tuple[str, bytes]]  # each other line, with its place and what is wrong


@dataclass(frozen=True)
class Packet:
    """A captured demonstration: its manifest and its logs."""

    folder: Path
    manifest: Manifest
    frames: Log[FrameRow]
    transcript: Log[TranscriptRow]
    captions: Log[CaptionRow]
    errors: Log[ErrorRow]

    @property
    def counts(self) -> Counts:
        """How many records the logs hold."""
        return Counts(
            frames=len(self.frames.rows), transcripts=len(self.transcript.rows), captions=len(self.captions.rows)
        )

    @property
    def counted_logs(self) -> list[tuple[Path, int, int]]:
        """Each log's path, with the records that packet.json counts and those that it holds."""
        said, held = self.manifest.counts, self.counts
        return [
            (self.frames.path, said.frames, held.frames),
            (self.transcript.path, said.transcripts, held.transcripts),
            (self.captions.path, said.captions, held.captions),
        ]


def is_packet(path: Path) -> bool:
    return path.name == MANIFEST or any((path / name).is_file() for name in (MANIFEST, Files().transcript))


def packets_in(folder: Path) -> list[Path]:
    """The packets in a capture's output root, or in its sessions folder."""
    return sorted(found.parent for at in ("*", "sessions/*") for found in folder.glob(f"{at}/{MANIFEST}"))


def read_packet(path: Path) -> Packet:
    """Reads whatever of a packet can be read. `verify` says whether that is all there should be."""
    folder = path.parent if path.name == MANIFEST else path
    manifest = read_manifest(folder)
    files = manifest.files
    inside(folder, files.summary)
    return Packet(
        folder,
        manifest,
        _read_log(inside(folder, files.frame_index), FrameRow),
        _read_log(inside(folder, files.transcript), TranscriptRow),
        _read_log(inside(folder, files.captions), CaptionRow),
        _read_log(inside(folder, ERRORS), ErrorRow),
    )


def verify(packet: Packet) -> None:
    """Raises InputError at the first thing that a sealed packet has lost or gets wrong."""
    for cause in damage_in(packet):
        raise InputError(cause)


def damage_in(packet: Packet) -> Iterator[str]:
    """Each thing that a sealed packet has lost or gets wrong, with its place."""
    folder, manifest = packet.folder, packet.manifest
    torn = [log for log in (packet.frames, packet.transcript, packet.captions, packet.errors) if log.damaged]
    yield from (cause for log in torn for cause, _ in log.damaged)
    for path, said, held in packet.counted_logs:
        if said and not path.is_file():
            yield f"{path}: this log is lost; {MANIFEST} counts {said} records in it"
        elif said != held and said != held + sum(len(log.damaged) for log in torn if log.path == path):
            yield f"{path}: this log holds {held} records, but {MANIFEST} counts {said}"
    for path in (folder / manifest.files.summary, packet.transcript.path):
        if manifest.status == "complete" and not path.is_file():
            yield f"{path}: this file is lost; a complete packet always has one"
    if manifest.status == "complete" and manifest.ended_at is None:
        yield f"{folder / MANIFEST}: the packet is complete, but 'ended_at' is null"
    frames: dict[int, FrameRow] = {}
    for frame in packet.frames.rows:
        if frames.setdefault(frame.frame_id, frame) is not frame:
            yield f"{packet.frames.path}: two frames have the id {frame.frame_id}"
        if cause := image_damage(folder, frame):
            yield cause
    for row in packet.captions.rows:
        place, shown = f"{packet.captions.path}, caption {row.caption_id}", frames.get(row.frame_id)
        if not shown or (shown.path, shown.timestamp_us) != (row.frame_path, row.frame_timestamp_us):
            yield f"{place}: the frame index has no frame {row.frame_id} with that path and time"
        if (earlier := row.delta_reference_frame_id) is not None and earlier not in frames:
            yield f"{place}: the frame index lacks its reference frame, {earlier}"
    for phase in (phase for activity in manifest.hierarchy for phase in activity.phases):
        if not (shown := frames.get(phase.evidence_frame_id)) or shown.path != phase.evidence_path:
            yield f"{folder / MANIFEST}: the frame index lacks the evidence of the phase '{phase.name}'"


def image_damage(folder: Path, frame: FrameRow) -> str:
    """Why a frame's image cannot be used, or "" if it can."""
    try:
        image = inside(folder, frame.path)
        if is_whole_jpeg(image):
            return ""
        return f"{image}: the image of frame {frame.frame_id} is {'damaged' if image.exists() else 'lost'}"
    except InputError as error:
        return str(error)
    except OSError as error:
        return f"{folder}: the image of frame {frame.frame_id} cannot be read: {error.strerror}"


def inside(folder: Path, name: str) -> Path:
    """The path of a file that the packet names. One that leads out of the packet is refused."""
    if "\0" in name or not (folder / name).resolve().is_relative_to(folder.resolve()):
        raise InputError(f"{folder}: the path '{name}' leads out of the packet")
    return folder / name


def is_whole_jpeg(path: Path) -> bool:
    data = read_bytes(path) if path.is_file() else b""
    if b"\xff\xd9" not in data[-64:]:
        return False
    try:
        with Image.open(io.BytesIO(data), formats=["JPEG"]) as image:
            image.draft("L", (1, 1))  # the smallest size decodes fastest, and still reads every byte
            image.load()
    except (OSError, ValueError, Image.DecompressionBombError):
        return False
    return True


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    try:
        data = json.loads(read_text(path))
    except json.JSONDecodeError as error:
        raise InputError(f"{path}, line {error.lineno}: this is not JSON ({error.msg})") from None
    version = data.get("schema_version") if isinstance(data, dict) else None
    if type(version) is not int or version != SCHEMA_VERSION:
        raise InputError(f"{path}: schema_version is {json.dumps(version)}; only {SCHEMA_VERSION} can be read")
    try:
        manifest = Manifest.model_validate(data)
        micros(manifest.ended_at or manifest.started_at)
        micros(manifest.started_at)
    except ValidationError as error:
        raise InputError(f"{path}: {_cause(error)}") from None
    except ValueError:
        raise InputError(f"{path}: 'started_at' and 'ended_at' must be ISO 8601 times with a zone") from None
    return manifest


def _read_log(path: Path, kind: type[Row]) -> Log[Row]:
    log: Log[Row] = Log(path, [], [])
    data = read_bytes(path).removeprefix(b"\xef\xbb\xbf") if path.is_file() else b""
    for number, line in enumerate(data.splitlines(), 1):
        if line.strip():
            try:
                log.rows.append(kind.model_validate_json(line))
            except ValidationError as error:
                log.damaged.append((f"{path}, line {number}: {_cause(error)}", line))
    return log


def _cause(error: ValidationError) -> str:
    first = error.errors()[0]
    if first["type"] == "json_invalid":
        return "this is not one whole JSON object in UTF-8"
    return f"'{'.'.join(map(str, first['loc']))}': {first['msg'].lower()}"
