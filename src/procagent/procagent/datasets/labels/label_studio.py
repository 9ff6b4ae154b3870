"""Labels in Label Studio's JSON export: `timelinelabels` in frames, or `labels` on sound or video in seconds."""

import json
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from procagent.datasets.csv_tables import LARGEST_TABLE
from procagent_runtime.errors import InputError
from procagent_runtime.io.text import read_text

from .spans import Span, require_one, seconds, span

Number = Annotated[float, Field(ge=0, allow_inf_nan=False)]
RATE_KEYS = ("fps", "framerate", "frameRate", "frame_rate")


class Range(BaseModel):
    """Frames, counted from 1, with the last included."""

    start: Number
    end: Number


class Region(BaseModel):
    """One result's `value`."""

    ranges: list[Range] = []
    timelinelabels: list[str] = []
    start: Number | None = None
    end: Number | None = None
    labels: list[str] = []


class Result(BaseModel):
    """One thing that an annotator marked."""

    value: Region = Region()


class Annotation(BaseModel):
    """One annotator's work on a recording."""

    id: int | str = ""
    result: list[Result]
    was_cancelled: bool = False


class Recording(BaseModel):
    """What Label Studio calls a task."""

    id: int | str = ""
    annotations: list[Annotation]
    data: dict[str, Any] = {}


def read_label_studio(path: Path) -> list[Span]:
    try:
        data = json.loads(read_text(path, LARGEST_TABLE))
        recordings = TypeAdapter(list[Recording]).validate_python(data if isinstance(data, list) else [data])
    except json.JSONDecodeError as error:
        raise InputError(f"{path}, line {error.lineno}: this is not JSON: {error.msg}") from None
    except (ValueError, ValidationError, RecursionError):
        raise InputError(f"{path}: this is not Label Studio's JSON export; export as JSON, not as JSON-MIN") from None
    done = [one for one in recordings if any(work.result and not work.was_cancelled for work in one.annotations)]
    require_one(path, [str(one.data.get("video") or one.data.get("audio") or one.id) for one in done], "recordings")
    if not done:
        return []
    works = [work for work in done[0].annotations if work.result and not work.was_cancelled]
    require_one(path, [str(work.id) for work in works], "annotations")
    spans = []
    for region in (result.value for result in works[0].result):
        if region.labels and region.start is not None and region.end is not None:
            spans.append(span(str(path), region.start, region.end, region.labels[0]))
        for frames in region.ranges if region.timelinelabels else ():
            fps = _rate(path, done[0])
            spans.append(span(str(path), max(0, frames.start - 1) / fps, frames.end / fps, region.timelinelabels[0]))
    return spans


def _rate(path: Path, recording: Recording) -> float:
    given = next((str(recording.data[key]) for key in RATE_KEYS if recording.data.get(key)), "0")
    if not (fps := seconds(str(path), "the rate", given)):
        raise InputError(f'{path}: this counts frames, and no rate is known; add "fps" to its "data"')
    return fps
