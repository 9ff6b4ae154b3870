"""Reads as much of a captured packet as it takes to list it and to play it."""

import json
import os
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

MANIFEST, FRAME_INDEX = "packet.json", "frames/index.jsonl"
GAP = "it has a gap: "  # how the capture node begins its note of a stall
QUIET_S = 5.0  # a packet that is being recorded is written to more often than this


@dataclass(frozen=True)
class Packet:
    """A take that was recorded here. Whatever of it is damaged counts as absent."""

    folder: Path
    status: str
    started_at: str
    frames: list[tuple[float, Path]]  # with seconds from the first
    narration: list[str]
    was_cut_off: bool
    has_gap: bool
    lost_frames: int
    lost_lines: int  # of narration

    @classmethod
    def read(cls, folder: Path) -> "Packet":
        manifest: dict[str, Any] = {}
        with suppress(OSError, ValueError, TypeError):
            manifest = dict(json.loads((folder / MANIFEST).read_bytes()))
        rows = _rows(folder / FRAME_INDEX, timestamp_us=int, path=str)
        indexed = [((us - rows[0][0]) / 1e6, folder / "frames" / Path(path).name) for us, path in rows]
        frames = [(t_s, path) for t_s, path in indexed if _is_whole_jpeg(path)]
        narration = [text for (text,) in _rows(folder / "transcript.jsonl", text=str)]
        was_cut_off = ("capture_error",) in _rows(folder / "errors.jsonl", kind=str)
        has_gap = any(message.startswith(GAP) for (message,) in _rows(folder / "errors.jsonl", message=str))
        lost_frames = max(_counted(manifest, "frames"), len(indexed)) - len(frames)
        lost_lines = max(0, _counted(manifest, "transcripts") - len(narration))
        status, started_at = str(manifest.get("status")), str(manifest.get("started_at", ""))
        return cls(folder, status, started_at, frames, narration, was_cut_off, has_gap, lost_frames, lost_lines)

    @property
    def is_being_recorded(self) -> bool:
        written_s = max(path.stat().st_mtime for path in self.folder.glob("**/*.json*"))
        return self.status == "recording" and time.time() - written_s < QUIET_S


def packets_in(captures: Path) -> dict[str, Path]:
    """By name, the oldest first."""
    return {path.parent.name: path.parent for path in sorted(captures.glob(f"*/{MANIFEST}"))}


def _counted(manifest: dict[str, Any], name: str) -> int:
    try:
        return int(manifest["counts"][name])
    except (KeyError, TypeError, ValueError, OverflowError):
        return 0


def _is_whole_jpeg(path: Path) -> bool:
    """By its first and last bytes alone, since a list of takes has thousands of frames."""
    try:
        with path.open("rb") as file:
            start = file.read(2)
            file.seek(-64, os.SEEK_END)
            return start == b"\xff\xd8" and b"\xff\xd9" in file.read()
    except (OSError, ValueError):
        return False


def _rows(log: Path, **types: type) -> list[tuple[Any, ...]]:
    rows = []
    for line in log.read_bytes().splitlines() if log.is_file() else ():
        with suppress(ValueError, KeyError, TypeError):  # a crash may have torn the last line
            row = json.loads(line)
            rows.append(tuple(kind(row[key]) for key, kind in types.items()))
    return rows
