"""The records of a schema 1 evidence packet. The order of the fields is the order in the files."""

import re
from datetime import datetime, timedelta, timezone
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

SCHEMA_VERSION = 1
MANIFEST, ERRORS, FRAMES = "packet.json", "errors.jsonl", "frames"
SPARE = "packet.json.spare"  # room for the seal, which only an open packet has
EPOCH = datetime(1970, 1, 1, tzinfo=timezone.utc)
Micros = Annotated[int, Field(ge=0, lt=253_402_300_800_000_000)]  # Unix time, up to the year 9999
Text = Annotated[str, Field(min_length=1)]
ErrorKind = Literal["frame_unavailable", "capture_error", "caption_error"]


class Record(BaseModel):
    """The base of all records. Keys that other writers add are kept."""

    model_config = ConfigDict(frozen=True, strict=True, extra="allow")


class FrameRow(Record):
    """A line of frames/index.jsonl."""

    frame_id: int
    timestamp_us: Micros
    timestamp: str
    path: Text
    sequence: int
    width: int
    height: int


class TranscriptRow(Record):
    """A line of transcript.jsonl."""

    transcript_id: int
    timestamp_us: Micros
    timestamp: str
    text: Text


class CaptionRow(Record):
    """A line of captions.jsonl."""

    caption_id: int
    frame_id: int
    frame_timestamp_us: Micros
    frame_timestamp: str
    generated_at_us: Micros
    generated_at: str
    frame_path: Text
    delta_reference_frame_id: int | None = None  # older packets lack these two
    delta_reference_timestamp_us: Micros | None = None
    activity: Text
    phase: Text
    caption: Text
    delta: Text


class ErrorRow(Record):
    """A line of errors.jsonl."""

    timestamp_us: Micros
    kind: str
    message: str


class StopCommand(Record):
    """The utterance that ended the recording."""

    text: str
    timestamp_us: Micros


class Rates(Record):
    """How often frames and captions were to be saved."""

    target_fps: float
    caption_interval_s: float


class Files(Record):
    """Where the logs and the summary lie within the packet."""

    frame_index: Text = f"{FRAMES}/index.jsonl"
    transcript: Text = "transcript.jsonl"
    captions: Text = "captions.jsonl"
    summary: Text = "summary.md"


class Counts(Record):
    """How many records each log holds."""

    frames: int = 0
    transcripts: int = 0
    captions: int = 0


class Stretch(Record):
    """Consecutive captions that share a name."""

    name: str
    started_at_us: Micros
    ended_at_us: Micros
    caption_count: int


class Phase(Stretch):
    """A part of an activity, with the last frame that shows it."""

    summary: str
    latest_delta: str
    evidence_frame_id: int
    evidence_path: str


class Activity(Stretch):
    """The upper level of the captions' hierarchy."""

    phases: list[Phase]


class Manifest(Record):
    """The content of packet.json."""

    schema_version: int
    session_id: str
    participant_id: str
    status: Literal["recording", "complete", "incomplete"]
    started_at: str
    ended_at: str | None
    stop_command: StopCommand | None
    narration_status: Literal["pending", "complete", "failed"]
    capture: Rates
    files: Files
    counts: Counts
    hierarchy: list[Activity]


def iso(timestamp_us: int) -> str:
    return (EPOCH + timedelta(microseconds=timestamp_us)).isoformat()


def micros(text: str) -> int:
    """Unix time in microseconds. Raises ValueError unless the text is ISO 8601 with a time zone."""
    moment = datetime.fromisoformat(text.replace("Z", "+00:00"))
    if moment.tzinfo is None:
        raise ValueError(text)
    return (moment - EPOCH) // timedelta(microseconds=1)


def session_id(now_us: int, participant: str) -> str:
    """A packet's id, which is safe as its folder's name."""
    safe = re.sub(r"[^A-Za-z0-9_.-]+", "-", participant).strip("-._") or "participant"
    return f"{EPOCH + timedelta(microseconds=now_us):%Y%m%dT%H%M%S%fZ}-{safe[:48]}"
