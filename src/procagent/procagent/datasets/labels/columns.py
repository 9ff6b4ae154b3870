"""What the columns of a table of labels mean, by the words in its header."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

ROLES = {
    "start": ("start", "starts", "started", "begin", "onset", "from", "tmin"),
    "end": ("end", "ends", "ended", "stop", "finish", "offset", "to", "until", "tmax"),
    "duration": ("duration", "length", "dur"),
}
FILLERS = {"time", "timestamp", "t", "at", "in", "step", "segment", "temporal", "hh", "mm", "h", "m"}
FRAMES = 0.0
# In the order in which they are preferred.
UNITS_S = (
    (1.0, ("s", "ss", "sec", "secs", "second", "seconds")),
    (0.001, ("ms", "msec", "millis", "millisecond", "milliseconds")),
    (1e-6, ("us", "\u00b5s", "microseconds")),
    (1e-9, ("ns", "nanoseconds")),
    (60.0, ("min", "mins", "minute", "minutes")),
    (FRAMES, ("frame", "frames")),
)
LABELS = (
    *("step", "step name", "step id", "label", "behavior", "behaviour", "action", "activity", "narration"),
    *("annotation", "gesture", "class", "event", "name", "task", "description", "text", "metadata"),
)
RECORDINGS = ("video", "video id", "video name", "observation id", "recording", "take", "media file", "file list")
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


@dataclass(frozen=True)
class Header:
    """The cells of a row that may be a header."""

    cells: Sequence[str]

    def named(self, names: Sequence[str]) -> int | None:
        """The column with the first of these names that any has."""
        own = [" ".join(_words(cell)) for cell in self.cells]
        return next((own.index(name) for name in names if name in own), None)

    def times(self, role: str) -> TimeColumn | None:
        found = [column for place in range(len(self.cells)) if (column := self._time_column(place, role))]
        order = [unit_s for unit_s, _ in UNITS_S]
        # One that states its unit goes first: `start` beside `start_s` may be a date.
        return min(found, key=lambda one: (order.index(one.unit_s), -len(_words(one.name))), default=None)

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
        unit_s = next((unit_s for unit_s, names in UNITS_S if words & set(names)), 1.0)
        return TimeColumn(place, self.cells[place], unit_s)


def _words(cell: str) -> list[str]:
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", cell[:100]).lower())
