"""Publishes what changes beside a run's state: the gate for tools, and the timers."""

from procagent_fsm.model.events import Countdown, Gate
from procagent_msgs import msg
from procagent_runtime.ros import names, qos
from procagent_runtime.ros.node import BaseNode

from . import convert


class BenchStatus:
    """The publishers of task/gate and task/timers."""

    def __init__(self, node: BaseNode) -> None:
        self._node = node
        self._gates = node.create_publisher(msg.Gate, names.GATE, qos.NEWEST)
        self._timers = node.create_publisher(msg.Timers, names.TIMERS, qos.LATCHED)
        self._shown: tuple[str, tuple[Countdown, ...]] | None = None

    def show_gate(self, run_id: str, gate: Gate) -> None:
        message = msg.Gate(run_id=run_id, steps=list(gate.steps), tools=list(gate.tools), topics=list(gate.topics))
        message.header.stamp = self._node.get_clock().now().to_msg()
        self._gates.publish(message)

    def show_timers(self, run_id: str, countdowns: tuple[Countdown, ...]) -> None:
        """Publishes them if they have changed."""
        if self._shown != (run_id, countdowns):
            self._shown, message = (run_id, countdowns), convert.timers_message(countdowns, run_id)
            message.header.stamp = self._node.get_clock().now().to_msg()
            self._timers.publish(message)
