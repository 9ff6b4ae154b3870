"""What every source and sink of sound has in common."""

import time
from collections.abc import Iterator
from typing import Protocol

from .audio import Samples

LATENCY_S = 0.06


class Unavailable(Exception):
    """There is no such device, or it has stopped working. The graph goes on in text."""


class Source(Protocol):
    """Where sound comes from: a microphone, a file or a browser."""

    def frames(self) -> Iterator[tuple[float, Samples]]:
        """FRAME samples at RATE, as they come, each with the wall-clock time of its end."""


class Sink(Protocol):
    """Where speech goes: a loudspeaker, a file or a browser."""

    rate: int

    def write(self, samples: Samples) -> float:
        """Blocks so as to keep pace. Returns the wall-clock time at which the last sample will have sounded."""


class Pace:
    """Holds a sink that has no device to real time."""

    def __init__(self, rate: int) -> None:
        self._rate, self._end_s = rate, 0.0

    def wait(self, count: int) -> float:
        """Waits until what came before has sounded. Returns when `count` more samples will have."""
        time.sleep(max(0.0, self._end_s - time.monotonic()))
        self._end_s = max(self._end_s, time.monotonic() - LATENCY_S) + count / self._rate
        return wall_time(self._end_s)


def wall_time(monotonic_s: float) -> float:
    """A monotonic time on the wall clock. Pace is kept on the former, since the latter may be set at any time."""
    return monotonic_s + time.time() - time.monotonic()
