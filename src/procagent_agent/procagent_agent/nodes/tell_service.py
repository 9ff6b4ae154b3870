"""The agent's service for a single typed line."""

from rclpy.node import Node

from procagent_agent.dialogue.task_dialogue import LONGEST_UTTERANCE
from procagent_msgs.msg import Utterance
from procagent_msgs.srv import Tell
from procagent_runtime.ros import names, qos


class TellService:
    """Serves dialogue/tell, by publishing the text on dialogue/utterance.

    `ros2 topic pub --once` exits when any one subscriber has matched, which need not be the agent. A service call waits
    for the agent itself.
    """

    def __init__(self, node: Node) -> None:
        self._node = node
        self._utterances = node.create_publisher(Utterance, names.UTTERANCE, qos.EVENTS)
        node.create_service(Tell, names.TELL, self._tell)

    def _tell(self, request: Tell.Request, response: Tell.Response) -> Tell.Response:
        if not 0 < len(request.text.strip()) <= LONGEST_UTTERANCE:
            response.code, response.message = response.BAD_REQUEST, f"the text has 1 to {LONGEST_UTTERANCE} characters"
            return response
        utterance = Utterance(text=request.text.strip())
        utterance.header.stamp = self._node.get_clock().now().to_msg()
        self._utterances.publish(utterance)
        return response
