"""Whether, and how soon, a node that has ended is started again. `ros2 launch` imports this outside .venv."""

import signal
import time
from collections.abc import Callable

from procagent_runtime.errors import BAD_INPUT

FIRST_WAIT_S, LONGEST_WAIT_S = 0.2, 30.0
STEADY_S = 60.0  # a node that has lived this long can work
MOST_FALSE_STARTS = 3


class Lives:
    """Those of one node."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock, self._born_s = clock, clock()
        self._short = 0  # lives in a row
        self._has_worked = False

    def wait_after(self, status: int) -> float | None:
        """None for a node that has never worked, and will not. `status` is negative for a signal."""
        steady = self._clock() - self._born_s >= STEADY_S
        self._short = 0 if steady else self._short + 1
        self._has_worked |= (steady and status != BAD_INPUT) or status in (0, -signal.SIGKILL, -signal.SIGTERM)
        if not self._has_worked and (status == BAD_INPUT or self._short >= MOST_FALSE_STARTS):
            return None
        wait_s = min(LONGEST_WAIT_S, FIRST_WAIT_S * 2.0 ** min(self._short, 10))
        self._born_s = self._clock() + wait_s
        return wait_s
