"""The figures that a node reports on /diagnostics: frame rate, lag, job times, memory and CPU."""

import time
from collections import deque
from collections.abc import Callable
from statistics import fmean

import psutil

WINDOW_S = 5.0
TIMES_KEPT = 20
LONGEST_LAG_S = 3600.0  # beyond this, a stamp is on another clock


class Vitals:
    """Collects one node's figures over the last few seconds."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock, self._process = clock, psutil.Process()
        self._frames: deque[tuple[float, float]] | None = None
        self._times: dict[str, deque[float]] = {}
        self.gauges: dict[str, Callable[[], float]] = {}  # further figures, read on demand
        self.loading = 0  # how many models are being loaded

    def frame(self, lag_s: float) -> None:
        """Counts a frame that arrived `lag_s` after its stamp."""
        self._frames = self._frames or deque(maxlen=1000)
        self._frames.append((self._clock(), lag_s))

    def took(self, job: str, seconds: float) -> None:
        """Records how long one run of a job took."""
        self._times.setdefault(job, deque(maxlen=TIMES_KEPT)).append(seconds)

    def read(self) -> dict[str, float]:
        """The current figures, by their keys on /diagnostics."""
        values = self._of_frames()
        for job, times in self._times.items():
            values |= {f"{job}_last_s": times[-1], f"{job}_mean_s": fmean(times)}
        values |= {name: gauge() for name, gauge in self.gauges.items()}
        return values | {"memory_mb": self._process.memory_info().rss / 1e6, "cpu_percent": self._process.cpu_percent()}

    def _of_frames(self) -> dict[str, float]:
        if not self._frames:
            return {}
        now_s = self._clock()
        recent = [(t_s, lag_s) for t_s, lag_s in self._frames if now_s - t_s < WINDOW_S]
        span_s = min(WINDOW_S, max(1.0, now_s - self._frames[0][0]))
        lags = [max(0.0, lag_s) for _, lag_s in recent if abs(lag_s) < LONGEST_LAG_S]
        return {"frame_rate_hz": len(recent) / span_s} | ({"lag_s": fmean(lags)} if lags else {})
