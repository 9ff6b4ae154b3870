"""The scanner node: reads barcodes and QR codes from the camera, while a step is waiting for one.

Publishes   scanner/codes, camera/still_wanted
Subscribes  camera/image, task/gate
"""

from std_msgs.msg import String

from procagent_msgs.msg import Gate
from procagent_perception.frames import Frame, Thinner
from procagent_perception.frames.codes import CodeReader
from procagent_runtime.ros import names, qos
from procagent_runtime.ros.node import BaseNode
from procagent_runtime.ros.process import run_node

from .frame_feed import FrameFeed

FPS, STILL_EVERY_S = 4, 1.0


class ScannerNode(BaseNode):
    """Publishes the text of each code that comes into view. A frame takes milliseconds, so it needs no worker."""

    def __init__(self) -> None:
        super().__init__("scanner")
        self._reader, self._thinner, self._is_wanted = CodeReader(), Thinner(FPS), False
        self._codes = self.create_publisher(String, names.CODES, qos.EVENTS)
        self._feed = FrameFeed(self, self._on_frame)
        self.create_subscription(Gate, names.GATE, self._on_gate, qos.NEWEST)

    def _on_gate(self, gate: Gate) -> None:
        self._is_wanted = names.CODES in gate.topics and self._codes.get_subscription_count() > 0
        if self._is_wanted:
            self._feed.keep_up(STILL_EVERY_S)

    def _on_frame(self, frame: Frame) -> None:
        if self._is_wanted and self._thinner.admits(frame.t_s):
            for code in self._reader.new_codes(frame.pixels, frame.t_s):
                self._codes.publish(String(data=code))


def main() -> None:
    run_node(ScannerNode)
