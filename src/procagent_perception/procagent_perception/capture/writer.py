"""Writes a packet's files."""

import fcntl
import json
import os
import shutil
from contextlib import suppress
from pathlib import Path
from typing import Any

from procagent_runtime.io.files import replace_whole, sync, write_new
from procagent_runtime.io.images import Pixels, encode_jpeg

from . import summary
from .captioning import Caption
from .reader import Packet
from .records import (
    ERRORS,
    FRAMES,
    MANIFEST,
    SCHEMA_VERSION,
    SPARE,
    CaptionRow,
    Counts,
    ErrorKind,
    ErrorRow,
    Files,
    FrameRow,
    Manifest,
    Rates,
    Record,
    StopCommand,
    TranscriptRow,
    iso,
    session_id,
)
from .stalls import gap_message, gaps_in

OPENING = ".opening-"
SPARE_BYTES = 4096


class PacketWriter:
    """Writes one packet. Every record is on the disk before its call returns; failures raise OSError."""

    def __init__(self, folder: Path, manifest: Manifest) -> None:
        self.folder, self._manifest, self._files = folder, manifest, manifest.files
        self._frames = self._last_frame_id = self._transcripts = 0
        self._captions: list[CaptionRow] = []
        self._lock: int | None = None
        self.gaps: list[str] = []

    @classmethod
    def new(cls, root: Path, participant: str, rates: Rates, started_us: int, now_us: int) -> "PacketWriter":
        """A writer for a new packet. Nothing is written until `open`."""
        while (root / "sessions" / session_id(now_us, participant)).exists():
            now_us += 1
        manifest = Manifest(
            schema_version=SCHEMA_VERSION,
            session_id=session_id(now_us, participant),
            participant_id=participant,
            status="recording",
            started_at=iso(started_us),
            ended_at=None,
            stop_command=None,
            narration_status="pending",
            capture=rates,
            files=Files(),
            counts=Counts(),
            hierarchy=[],
        )
        return cls(root / "sessions" / manifest.session_id, manifest)

    @classmethod
    def continuing(cls, packet: Packet) -> "PacketWriter":
        """A writer, already open, that adds to an unsealed packet."""
        writer = cls(packet.folder, packet.manifest)
        writer._lock = lock(packet.folder)
        writer._frames, writer._transcripts = packet.counts.frames, packet.counts.transcripts
        writer._last_frame_id = max((row.frame_id for row in packet.frames.rows), default=0)
        writer._captions = list(packet.captions.rows)
        writer.gaps = gaps_in(packet.errors.rows)
        return writer

    @property
    def counts(self) -> Counts:
        return Counts(frames=self._frames, transcripts=self._transcripts, captions=len(self._captions))

    def open(self) -> None:
        """Makes the packet aside and moves it into place, so that it is there whole or not at all."""
        sessions = self.folder.parent
        sessions.mkdir(parents=True, exist_ok=True)
        clear_unopened(sessions)
        # A level down, where no search for packets finds it.
        made = sessions / f"{OPENING}{self.folder.name}" / self.folder.name
        try:
            made.mkdir(parents=True)
            self._lock = lock(made)
            (made / FRAMES).mkdir()
            (made / self._files.transcript).touch()
            write_new(made / SPARE, b" " * SPARE_BYTES)
            write_new(made / self._files.summary, _summary(self._manifest))
            write_new(made / MANIFEST, _encoded(self._manifest, indent=2))
            sync(made)
            made.rename(self.folder)
        except OSError:
            self._unlock()
            raise
        finally:
            shutil.rmtree(made.parent, ignore_errors=True)
        sync(sessions)

    def touch(self) -> None:
        """Leaves the time on the disk, so that a node that follows a crash knows how much it has missed."""
        with suppress(OSError):
            os.utime(self.folder / SPARE)

    def add_frame(self, timestamp_us: int, sequence: int, pixels: Pixels) -> FrameRow:
        row = frame_row(self._last_frame_id + 1, timestamp_us, sequence, pixels)
        write_new(self.folder / row.path, encode_jpeg(pixels))
        try:
            append(self.folder / self._files.frame_index, row)
        except OSError:
            (self.folder / row.path).unlink()
            raise
        self._frames, self._last_frame_id = self._frames + 1, row.frame_id
        return row

    def add_transcript(self, timestamp_us: int, text: str) -> None:
        number = self._transcripts + 1
        row = TranscriptRow(transcript_id=number, timestamp_us=timestamp_us, timestamp=iso(timestamp_us), text=text)
        append(self.folder / self._files.transcript, row)
        self._transcripts = number

    def add_caption(self, caption: Caption, frame: FrameRow, reference: FrameRow | None, now_us: int) -> None:
        row = CaptionRow(
            caption_id=len(self._captions) + 1,
            frame_id=frame.frame_id,
            frame_timestamp_us=frame.timestamp_us,
            frame_timestamp=frame.timestamp,
            generated_at_us=now_us,
            generated_at=iso(now_us),
            frame_path=frame.path,
            delta_reference_frame_id=reference.frame_id if reference else None,
            delta_reference_timestamp_us=reference.timestamp_us if reference else None,
            **vars(caption),
        )
        append(self.folder / self._files.captions, row)
        self._captions.append(row)

    def add_error(self, now_us: int, kind: ErrorKind, message: str) -> None:
        append(self.folder / ERRORS, ErrorRow(timestamp_us=now_us, kind=kind, message=message))

    def add_gap(self, now_us: int, missed_s: float) -> None:
        self.gaps.append(gap_message(missed_s))
        self.add_error(now_us, "capture_error", self.gaps[-1])

    def seal(self, ended_us: int, stop: StopCommand | None, whole: bool, narrated: bool) -> None:
        if self._lock is None:  # it could not be opened
            return
        changes: dict[str, Any] = {
            "status": "complete" if whole else "incomplete",
            "ended_at": iso(ended_us),
            "stop_command": stop,
            "narration_status": "complete" if narrated else "failed",
            "counts": self.counts,
            "hierarchy": summary.hierarchy(self._captions),
        }
        try:
            publish(self.folder, self._manifest.model_copy(update=changes))
        finally:
            self._unlock()

    def _unlock(self) -> None:
        if self._lock is not None:
            os.close(self._lock)
            self._lock = None


def frame_row(frame_id: int, timestamp_us: int, sequence: int, pixels: Pixels) -> FrameRow:
    return FrameRow(
        frame_id=frame_id,
        timestamp_us=timestamp_us,
        timestamp=iso(timestamp_us),
        path=f"{FRAMES}/frame_{frame_id:06d}_{timestamp_us}.jpg",
        sequence=sequence,
        width=pixels.shape[1],
        height=pixels.shape[0],
    )


def lock(folder: Path) -> int:
    """A descriptor that marks the packet as being written until it is closed, or its process dies."""
    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        os.close(descriptor)
        raise
    except OSError:
        pass  # a file system without locks can still hold a packet
    return descriptor


def is_being_written(folder: Path) -> bool:
    try:
        os.close(lock(folder))
    except BlockingIOError:
        return True
    return False


def clear_unopened(sessions: Path) -> None:
    """Removes what a node left that was killed while it opened a packet. Nothing was recorded there."""
    for aside in sessions.glob(f"{OPENING}*"):
        with suppress(OSError):
            if not any(is_being_written(made) for made in aside.iterdir()):
                shutil.rmtree(aside)


def append(path: Path, row: Record) -> None:
    """Appends a record to a log: the whole line or none of it."""
    with path.open("ab", buffering=0) as file:
        size, line = file.tell(), _encoded(row, separators=(",", ":"))
        try:
            while line:
                line = line[file.write(line) :]
            os.fsync(file.fileno())
        except OSError:
            file.truncate(size)
            raise


def publish(folder: Path, manifest: Manifest) -> None:
    """Seals a packet: writes the summary, then packet.json, which vouches for the rest.

    If that fails, it seals the packet as incomplete in the room that was kept for it, and then raises.
    """
    try:
        replace_whole(folder / manifest.files.summary, _summary(manifest))
        _replace_manifest(folder, manifest)
    except OSError:
        _publish_without_room(folder, manifest.model_copy(update={"status": "incomplete"}))
        raise


def _publish_without_room(folder: Path, manifest: Manifest) -> None:
    try:
        _replace_manifest(folder, manifest)
    except OSError:
        _replace_manifest(folder, manifest.model_copy(update={"hierarchy": []}))  # the captions still hold it
    finally:
        (folder / SPARE).unlink(missing_ok=True)  # so that no later capture resumes it, even if it is still unsealed
    with suppress(OSError):
        (folder / manifest.files.summary).unlink(missing_ok=True)  # it gives another status
        replace_whole(folder / manifest.files.summary, _summary(manifest))


def _replace_manifest(folder: Path, manifest: Manifest) -> None:
    """Writes over the spare file, which needs no new room on a full disk, and renames that."""
    (spare := folder / SPARE).touch()
    with spare.open("r+b") as file:
        file.write(_encoded(manifest, indent=2))
        file.truncate()
        os.fsync(file.fileno())
    spare.replace(folder / MANIFEST)
    sync(folder)


def _summary(manifest: Manifest) -> bytes:
    return summary.page(manifest).encode(errors="replace")


def _encoded(record: Record, **layout: Any) -> bytes:
    return (json.dumps(record.model_dump(), ensure_ascii=False, **layout) + "\n").encode(errors="replace")
