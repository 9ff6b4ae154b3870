"""Says on standard error which nodes a starting graph still waits for."""

import time
from collections.abc import Iterable

from diagnostic_msgs.msg import DiagnosticArray

from procagent.jobs.progress import note
from procagent_runtime.ros import names, qos
from procagent_runtime.ros.node import LOADING, BaseNode

SOONEST_S, LATEST_S = 2.0, 15.0  # between two lines: when a node has become ready, and when none has


class LoadingProgress:
    """Follows the nodes until each has reported that it is not loading.

    Subscribes  /diagnostics
    """

    def __init__(self, node: BaseNode, nodes: Iterable[str]) -> None:
        self._namespace, self._waiting = node.get_namespace(), set(nodes)
        self._count = self._shown = len(self._waiting)
        self._started_s = self._shown_s = time.monotonic()
        node.create_subscription(DiagnosticArray, names.DIAGNOSTICS, self._on_diagnostics, qos.EVENTS)

    def forget(self, name: str) -> None:
        """Stops waiting for a node."""
        self._waiting.discard(name)

    def show(self) -> None:
        now_s, waiting = time.monotonic(), len(self._waiting)
        if waiting and now_s - self._shown_s >= (LATEST_S if waiting == self._shown else SOONEST_S):
            self._shown, self._shown_s = waiting, now_s
            ready = f"{self._count - waiting} of {self._count} nodes are ready after {now_s - self._started_s:.0f} s"
            note(f"loading the models: {ready}; still loading: {', '.join(sorted(self._waiting))}")

    def _on_diagnostics(self, message: DiagnosticArray) -> None:
        for status in message.status:
            if status.hardware_id == self._namespace and status.message != LOADING:
                self.forget(status.name.rpartition("/")[2])
