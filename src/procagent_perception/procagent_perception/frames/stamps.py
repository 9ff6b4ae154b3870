"""Times for frames whose stamps cannot be taken as they are."""

STEP_S = (-1.0, 3600.0)  # from one frame to the next; beyond these, the clock was set
USUAL_STEP_S = 0.1


class StampRepair:
    """While a driver leaves its stamps at zero or repeats one, time goes on by when the frames arrived."""

    def __init__(self) -> None:
        self._last: tuple[float, float] | None = None  # a stamp, and when it first arrived

    @property
    def is_unused(self) -> bool:
        return self._last is None

    def time_of(self, stamp_s: float, arrived_s: float) -> float:
        if self._last is None or stamp_s != self._last[0]:
            self._last = (stamp_s, arrived_s)
        return stamp_s + (arrived_s - self._last[1]) if stamp_s else arrived_s


class JumpRepair:
    """Where a recording's clock was set or started again, time goes on from the frame before."""

    def __init__(self) -> None:
        self._last: tuple[float, float] | None = None  # a stamp, and when it arrived
        self._shift_s = 0.0

    def time_of(self, stamp_s: float, arrived_s: float) -> float:
        if self._last and not STEP_S[0] <= (step_s := stamp_s - self._last[0]) <= STEP_S[1]:
            waited_s = arrived_s - self._last[1]
            self._shift_s += (waited_s if 0 < waited_s <= STEP_S[1] else USUAL_STEP_S) - step_s
        self._last = (stamp_s, arrived_s)
        return stamp_s + self._shift_s
