"""Times for frames whose stamps cannot be taken as they are."""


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
