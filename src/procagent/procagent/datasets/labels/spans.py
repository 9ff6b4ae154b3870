"""A labelled stretch of time, how its times are written, and the mistakes that a whole file can show."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from statistics import median

from procagent.jobs.progress import note
from procagent_runtime.errors import InputError
from procagent_runtime.io.text import listed

LONGEST_S = 24 * 3600
UNLIKELY_STEP_S, UNLIKELY_TAKE_S, LATE_START_S = 600.0, 7200.0, 600.0
SHORTEST_TAKE_S = 0.25
MOST_NAMED = 5
TIME = re.compile(r"(?:(?:(\d{1,9}):)?(\d{1,9}):)?\+?(\d+(?:[.,]\d*)?|[.,]\d+)([eE][+-]?\d{1,2})?\s*(s|ms)?", re.ASCII)


@dataclass(frozen=True)
class Span:
    """One row of a step file: a labelled stretch of time."""

    start_s: float
    end_s: float
    label: str


def seconds(place: str, column: str, text: str, unit_s: float = 1.0) -> float:
    """A time such as 12.5 or 1:05. A bare number counts in `unit_s`."""
    if not text:
        raise InputError(f"{place}: {column} is ''; each row needs a start and an end, as in 12.5 or 1:05")
    if not (match := TIME.fullmatch(text)):
        raise InputError(f"{place}: {column} is '{text[:40]}'; write seconds, as in 12.5, or minutes, as in 1:05")
    hours, minutes, number, exponent, unit = match.groups()
    last = float(number.replace(",", ".") + (exponent or ""))
    if minutes is None and unit_s < 1 and re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", text):
        raise InputError(f"{place}: {column} is '{text}', which may be thousands; write it with no separator")
    if minutes is None:
        return round(last * {"s": 1.0, "ms": 0.001, None: unit_s}[unit], 9)
    if last >= 60 or (hours and int(minutes) >= 60):
        raise InputError(f"{place}: {column} is '{text[:40]}', but minutes and seconds go up to 59")
    return float(hours or 0) * 3600 + float(minutes) * 60 + last


def span(place: str, start_s: float, end_s: float, label: str) -> Span:
    if not 0 <= start_s <= end_s:
        raise InputError(f"{place}: it ends at {end_s:g} s, before it starts at {start_s:g} s")
    return Span(start_s, end_s, label)


def require_one(path: Path, names: Collection[str], plural: str) -> None:
    """Refuses a file that holds several recordings, tiers or sheets, which would be read as one."""
    if len(names) > 1:
        shown = [f"'{name[:60]}'" for name in list(names)[:MOST_NAMED]]
        shown += [f"{len(names) - MOST_NAMED} more"] * (len(names) > MOST_NAMED)
        raise InputError(f"{path}: this holds several {plural}, {listed(shown)}; save each in a file of its own")


def require_seconds(path: Path, spans: Sequence[Span]) -> None:
    """For bare numbers that are said to be seconds: refuses what makes sense only as milliseconds or as days."""
    if len(spans) > 2 and 0 < (last_s := max(one.end_s for one in spans)) < SHORTEST_TAKE_S:
        raise InputError(f"{path}: the last row ends at {last_s:g} s. If these are parts of a day, write seconds")
    usual_s = median(one.end_s - one.start_s for one in spans)
    if (
        len(spans) > 1
        and usual_s > UNLIKELY_STEP_S
        and UNLIKELY_TAKE_S < max(one.end_s for one in spans) < 1000 * LONGEST_S
    ):
        raise InputError(
            f"{path}: these times look like milliseconds, since a step would last {usual_s:,.0f} s. "
            "Call the columns start_ms and end_ms; or if they are seconds, write them as in 1:05:00"
        )


def checked(path: Path, spans: Sequence[Span]) -> list[Span]:
    """The spans in order of time, if they can be a recording's labels."""
    if not any(one.label for one in spans):
        raise InputError(f"{path}: no row names a step")
    if (last_s := max(one.end_s for one in spans)) > LONGEST_S:
        raise InputError(f"{path}: a time is {last_s:,.0f} s, more than 24 hours; times count from the video's start")
    for one in spans:
        span(str(path), one.start_s, one.end_s, one.label)
    marks = [one for one in spans if one.label and one.end_s == one.start_s]
    if len(marks) == sum(bool(one.label) for one in spans):
        raise InputError(f"{path}: these rows are marks with no length; each needs an end, after its start")
    if marks:
        warn_once(f"{path}: marks with no length show no step, as '{marks[0].label}' at {marks[0].start_s:g} s")
    first_s = min(one.start_s for one in spans)
    if first_s > max(LATE_START_S, last_s - first_s):
        warn_once(f"{path}: the first row begins at {first_s:,.0f} s; times count from the recording's start")
    if sum(one.end_s - one.start_s for one in spans) > 1.8 * (last_s - first_s):
        warn_once(f"{path}: most of its rows overlap, as those of several recordings would; the later of two counts")
    return sorted(spans, key=lambda one: (one.start_s, one.end_s))


@cache
def warn_once(text: str) -> None:
    """Once, though a command reads a file several times."""
    note(f"warning: {text}")
