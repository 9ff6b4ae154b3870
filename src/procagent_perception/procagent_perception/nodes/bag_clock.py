"""Sim time for a bag: it stands at the first frame until a run starts, and goes on after the last."""

import time

from rosgraph_msgs.msg import Clock

from procagent_runtime.ros import names
from procagent_runtime.ros.node import BaseNode
from procagent_runtime.ros.stamps import to_stamp

PERIOD_S = 0.1  # every node pays for each tick
JUMP_S = 0.5


class BagClock:
    """Publishes `clock` for the camera node while it plays a bag."""

    def __init__(self, node: BaseNode, first_s: float) -> None:
        self._first_s = first_s
        self._offset_s: float | None = None  # from the monotonic clock, while it runs
        self._clock = node.create_publisher(Clock, names.CLOCK, 1)
        node.create_timer(PERIOD_S, self._publish)

    def run_from(self, t_s: float) -> None:
        """Lets the clock run on from that stamp. A frame that is merely late does not set it back."""
        offset_s = t_s - time.monotonic()
        if self._offset_s is None or abs(offset_s - self._offset_s) > JUMP_S:
            self._offset_s = offset_s
            self._publish()

    def rewind(self) -> None:
        self._offset_s = None

    def _publish(self) -> None:
        t_s = self._first_s if self._offset_s is None else time.monotonic() + self._offset_s
        self._clock.publish(Clock(clock=to_stamp(t_s)))
