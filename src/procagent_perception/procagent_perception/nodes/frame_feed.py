"""The newest frame of camera/image, for a node that needs a fresh one."""

import time
from collections.abc import Callable

from rclpy.task import Future
from sensor_msgs.msg import Image
from std_msgs.msg import Empty

from procagent_perception.frames import Frame, NewestFrame
from procagent_runtime.ros import names, qos
from procagent_runtime.ros.node import BaseNode

from .convert import to_frame

FRESH_S = 2.0
WAIT_S = 3.0


class FrameFeed:
    """Subscribes to camera/image, and publishes camera/still_wanted when frames do not come by themselves."""

    def __init__(self, node: BaseNode, on_frame: Callable[[Frame], object]) -> None:
        self._node, self._on_frame = node, on_frame
        self.newest = NewestFrame()
        self._arrived_s = self._wanted_s = -WAIT_S
        self._waiting: dict[Future, float] = {}
        self._stills = node.create_publisher(Empty, names.STILL_WANTED, qos.EVENTS)
        node.create_subscription(Image, names.IMAGE, self._on_image, qos.FRAMES_IN)
        node.create_timer(0.25, self._release)

    @property
    def is_fresh(self) -> bool:
        return time.monotonic() - self._arrived_s < FRESH_S

    def keep_up(self, period_s: float) -> None:
        """Ask a source of stills for one, unless frames are coming this often by themselves."""
        if time.monotonic() - max(self._arrived_s, self._wanted_s) >= period_s:
            self._wanted_s = time.monotonic()
            self._stills.publish(Empty())

    async def freshen(self) -> bool:
        """Waits a little for a fresh frame if there is none, and says whether there is one."""

        if not self.is_fresh:
            self.keep_up(FRESH_S)
            arrival = Future(executor=self._node.executor)
            self._waiting[arrival] = time.monotonic() + WAIT_S
            await arrival
        return self.is_fresh

    def _on_image(self, message: Image) -> None:
        if (frame := to_frame(self._node, message)) and self.newest.add(frame):
            self._arrived_s = time.monotonic()
            self._node.count_frame(frame.t_s)
            self._on_frame(frame)
            self._release()

    def _release(self) -> None:
        for arrival, deadline_s in list(self._waiting.items()):
            if self.is_fresh or time.monotonic() > deadline_s:
                del self._waiting[arrival]
                arrival.set_result(None)
                self._node.executor.wake()
