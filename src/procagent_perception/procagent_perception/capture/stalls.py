"""Notices that the capture node stood still, and so missed pictures and perhaps words."""

from collections.abc import Iterable

from .records import ErrorRow

STALL_S = 5.0
RESTART_S = 10.0  # a restart after a crash takes some seconds, which the person is asked to repeat
GAP = "it has a gap: "  # the console marks a take by this beginning


class Pulse:
    """The signs of life of the thread that writes packets. Its times are on the monotonic clock."""

    def __init__(self) -> None:
        self._last_s: float | None = None
        self._stall = (0.0, 0.0)

    def beat(self, now_s: float) -> None:
        if self._last_s is not None and now_s - self._last_s > STALL_S:
            self._stall = (self._last_s, now_s)
        self._last_s = now_s

    def missed_s(self, since_s: float, now_s: float) -> float:
        """How long it has stood still since then, or 0 if that is too short to matter."""
        if self._last_s is None:
            return 0.0
        self.beat(now_s)
        missed_s = self._stall[1] - max(self._stall[0], since_s)
        return missed_s if missed_s > STALL_S else 0.0


def gap_message(missed_s: float) -> str:
    return f"{GAP}nothing was recorded for {missed_s:.0f} s"


def gaps_in(errors: Iterable[ErrorRow]) -> list[str]:
    return [row.message for row in errors if row.message.startswith(GAP)]
