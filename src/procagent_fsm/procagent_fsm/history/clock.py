"""The steady clock of a run, by which timers and deadlines go."""

from collections.abc import Callable


class RunClock:
    """Seconds since the run began. Unlike the monotonic clock behind it, it can be carried over a reboot."""

    def __init__(self, monotonic: Callable[[], float]) -> None:
        self._monotonic, self._origin_s = monotonic, monotonic()

    def __call__(self) -> float:
        return self._monotonic() - self._origin_s

    def set(self, clock_s: float) -> None:
        self._origin_s = self._monotonic() - clock_s
