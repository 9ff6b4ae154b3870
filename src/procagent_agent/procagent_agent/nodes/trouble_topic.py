"""The agent's calls for help on the graph."""

from collections.abc import Callable

from rclpy.node import Node

from procagent_agent.dialogue.effects import Trouble, TroubleStatus
from procagent_agent.dialogue.trouble import Troubles
from procagent_msgs import msg
from procagent_msgs.srv import Acknowledge
from procagent_runtime.io.text import printable
from procagent_runtime.language import sentence
from procagent_runtime.ros import names, qos

LONGEST_NAME = 60


class TroubleTopic:
    """Publishes dialogue/trouble and serves dialogue/acknowledge. `say` tells the person of an acknowledgement."""

    def __init__(self, node: Node, say: Callable[[str], object], record: Callable[[str, Trouble], object]) -> None:
        self.troubles, self._node, self._say = Troubles(), node, say
        self._publisher = node.create_publisher(msg.Trouble, names.TROUBLE, qos.TRANSCRIPT)
        self._record = record
        self._runs: dict[int, str] = {}  # by call, which may outlast its run
        node.create_service(Acknowledge, names.ACKNOWLEDGE, self._acknowledge)

    def publish(self, call: Trouble, run_id: str) -> None:
        run_id = self._runs.setdefault(call.id, run_id)
        self._record(run_id, call)
        message = msg.Trouble(id=call.id, run_id=run_id, step=call.step, urgent=call.urgent, text=call.text, by=call.by)
        message.header.stamp, message.status = self._node.get_clock().now().to_msg(), getattr(message, call.status.name)
        self._publisher.publish(message)
        if call.status is TroubleStatus.RAISED:
            self._node.get_logger().warning(f"a call for help: {printable(call.text)}")

    def _acknowledge(self, request: Acknowledge.Request, response: Acknowledge.Response) -> Acknowledge.Response:
        calls, text = self.troubles.acknowledge(request.id, printable(request.by).strip()[:LONGEST_NAME])
        for call in calls:
            self.publish(call, "")
        if calls:
            self._say(text)
        else:
            response.code, response.message = response.NO_SUCH_CALL, sentence("trouble.no_such_call")
        return response
