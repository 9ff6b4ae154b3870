"""Whether the agent node is there to put questions to the person."""

import math
import time

from diagnostic_msgs.msg import DiagnosticArray

from procagent_runtime.ros import names, qos
from procagent_runtime.ros.node import LOADING, PERIOD_S, BaseNode

SILENT_S = 5 * PERIOD_S


class AgentWatch:
    """Goes by the agent's diagnostics, since DDS lists a killed node's topics for a long time."""

    def __init__(self, node: BaseNode) -> None:
        self._name, self._heard_s = f"{node.get_namespace().rstrip('/')}/agent", -math.inf
        node.create_subscription(DiagnosticArray, names.DIAGNOSTICS, self._on_diagnostics, qos.EVENTS)

    @property
    def is_there(self) -> bool:
        return time.monotonic() - self._heard_s < SILENT_S

    def _on_diagnostics(self, message: DiagnosticArray) -> None:
        for status in message.status:
            if status.name == self._name:
                self._heard_s = -math.inf if status.message == LOADING else time.monotonic()
