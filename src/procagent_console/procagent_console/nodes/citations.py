"""Where the agent's answers are written."""

from collections import deque

from rclpy.node import Node

from procagent_msgs.msg import Citation
from procagent_runtime.ros import names, qos

KEPT = 50


class Citations:
    """Make it before subscribing to speech, so that of two messages that wait, the citation is taken first.

    Subscribes  dialogue/citations
    """

    def __init__(self, node: Node) -> None:
        self._heard: deque[Citation] = deque(maxlen=KEPT)
        node.create_subscription(Citation, names.CITATIONS, lambda message: self._heard.append(message), qos.TRANSCRIPT)

    def of(self, speech_id: int) -> str:
        return next((str(one.source) for one in self._heard if one.speech_id == speech_id), "")
