"""The agent's client of the task/run action."""

from collections.abc import Callable
from typing import Any

from rclpy.action import ActionClient

from procagent_msgs.action import RunProcedure
from procagent_runtime.ros import names
from procagent_runtime.ros.node import BaseNode


class RunClient:
    """Starts runs, and calls `on_failure` with the task model's message if one fails."""

    def __init__(self, node: BaseNode, on_failure: Callable[[str], object]) -> None:
        self._runs, self._on_failure = ActionClient(node, RunProcedure, names.RUN), on_failure

    @property
    def ready(self) -> bool:
        return bool(self._runs.server_is_ready())

    def start(self, task: str = "") -> None:
        """Starts the task at this path, or by default the task model's own."""
        sent = self._runs.send_goal_async(RunProcedure.Goal(task=task))
        sent.add_done_callback(lambda goal: goal.result().get_result_async().add_done_callback(self._on_result))

    def _on_result(self, future: Any) -> None:
        result = future.result().result
        if result.code == result.FAILED:
            self._on_failure(result.message)
