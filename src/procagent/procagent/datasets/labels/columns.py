"""What the columns of a table of labels mean, by the words in its header."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

ROLES = {
    "start": ("start", "starts", "started", "begin", "onset", "from", "tmin"),
    "end": ("end", "ends", "ended", "stop", "finish", "offset", "to", "until", "tmax"),
    "duration": ("duration", "length", "dur"),
}
FILLERS = {"time", "timestamp", "t", "at", "in", "step", "segment", "temporal"}
FRAMES, HOURS = 0.0, 3600.0
# In the order in which they are preferred.
UNITS_S = (
    (1.0, ("s", "ss", "sec", "secs", "second", "seconds")),
    (0.001, ("ms", "msec", "millis", "millisecond", "milliseconds")),
    (1e-6, ("us", "\u00b5s", "microseconds")),
    (1e-9, ("ns", "nanoseconds")),
    (HOURS, ("h", "hh", "hr", "hrs", "hour", "hours")),
    (60.0, ("m", "mm", "min", "mins", "minute", "minutes")),
    (FRAMES, ("frame", "frames")),
)
LABELS = (
    *("step", "step name", "step id", "label", "behavior", "behaviour", "action", "activity", "narration"),
    *("annotation", "gesture", "class", "event", "name", "task", "description", "text", "metadata"),
)
RECORDINGS = (
    *("video", "video id", "video name", "video file", "video path", "video uid", "observation id"),
    *("recording", "recording id", "take", "take id", "media file", "file list"),
)
RECORDING_FILE = re.compile(r".+\.(mp4|mov|m4v|mkv|webm|avi|mts|ts|mpg|bag|mcap)", re.IGNORECASE)
# These may as well differ within one recording.
PERHAPS_RECORDINGS = ("file", "filename", "file name", "clip", "source", "session", "participant", "subject", "tier")
EVENT_KINDS = ("behavior type", "status")
RATES = ("fps", "frame rate")


@dataclass(frozen=True)
class TimeColumn:
    """A column of times, and the seconds in one of its units: FRAMES if that goes by the rate."""

    place: int
    name: str
    unit_s: float
    states_unit: bool

    def beside(self, partner: "TimeColumn") -> "TimeColumn":
        """One that states no unit has its partner's, as `duration` beside `start_ms`."""
        return self if self.states_unit else replace(self, unit_s=partner.unit_s)


@dataclass(frozen=True)
class Header:
    """The cells of a row that may be a header."""

    cells: Sequence[str]

    @property
    def is_ours(self) -> bool:
        """Whether it is a step file's own, whose other columns mean nothing to us."""
        return all(self.named((name,)) is not None for name in ("start s", "end s", "step"))

    def named(self, names: Sequence[str]) -> int | None:
        """The column with the first of these names that any has."""
        own = [" ".join(_words(cell)) for cell in self.cells]
        return next((own.index(name) for name in names if name in own), None)

    def times(self, role: str) -> TimeColumn | None:
        found = [column for place in range(len(self.cells)) if (column := self._time_column(place, role))]
        order = [unit_s for unit_s, _ in UNITS_S]
        # One that states its unit goes first: `start` beside `start_s` may be a date.
        return min(found, key=lambda one: (order.index(one.unit_s), not one.states_unit, len(one.name)), default=None)

    def label(self) -> int | None:
        """The column of labels: one that is called so, or else the only one that is not of times."""
        timed = {place for place in range(len(self.cells)) for role in ROLES if self._time_column(place, role)}
        others = [place for place, cell in enumerate(self.cells) if cell and place not in timed]
        named = self.named(LABELS)
        return others[0] if named is None and len(others) == 1 else named

    def _time_column(self, place: int, role: str) -> TimeColumn | None:
        words = set(_words(self.cells[place]))
        rest = words - FILLERS - {name for _, names in UNITS_S for name in names}
        if len(rest) != 1 or not rest <= set(ROLES[role]):
            return None
        stated = [unit_s for unit_s, names in UNITS_S if words & set(names)]
        return TimeColumn(place, self.cells[place], stated[0] if stated else 1.0, bool(stated))


def _words(cell: str) -> list[str]:
    """Those of startTime too, but mS is one."""
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z]{2})(?=[A-Z])|(?<=t)(?=[A-Z])", " ", cell[:100]).lower())
