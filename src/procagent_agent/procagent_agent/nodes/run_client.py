"""The agent's goals: the first run, if it starts by itself, and those that the person asks for."""

import time
from collections.abc import Callable
from typing import Any

from rclpy.action import ActionClient

from procagent_msgs.action import RunProcedure
from procagent_runtime.ros import names
from procagent_runtime.ros.node import BaseNode

RETRY_S = 5.0


class Starting:
    def __init__(self, node: BaseNode, on_failure: Callable[[str], object]) -> None:
        self._runs, self._on_failure = ActionClient(node, RunProcedure, names.RUN), on_failure
        self._autostart = node.switch("autostart", True, "Start the task model's task once the models are loaded")
        self.rearm()

    def rearm(self) -> None:
        self.automatic, self._sent_s = self._autostart, -RETRY_S

    @property
    def ready(self) -> bool:
        return bool(self._runs.server_is_ready())

    def start(self, task: str) -> None:
        self._sent_s = time.monotonic()
        sent = self._runs.send_goal_async(RunProcedure.Goal(task=task))
        sent.add_done_callback(lambda goal: goal.result().get_result_async().add_done_callback(self._on_result))

    def keep_trying(self) -> None:
        """A goal is lost if the task model dies before it has taken it."""
        if time.monotonic() - self._sent_s >= RETRY_S:
            self.start("")

    def _on_result(self, future: Any) -> None:
        result = future.result().result
        if result.code == result.FAILED:
            self.automatic = False
            self._on_failure(result.message)
