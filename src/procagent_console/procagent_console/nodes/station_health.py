"""What is wrong with the station, and whether it sees, in an operator's words."""

import time

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus

from procagent_runtime.language import sentence
from procagent_runtime.ros import names, qos
from procagent_runtime.ros.node import LOADING, BaseNode

SILENT_S = 10.0
PARTS = {
    "camera": "console.part_camera",
    "listener": "console.part_hearing",
    "speaker": "console.part_voice",
    "agent": "console.part_assistant",
    "proposer": "console.part_sight",
    "verifier": "console.part_sight",
    "scanner": "console.part_sight",
    "task_model": "console.part_progress",
    "archive": "console.part_records",
}


class StationHealth:
    """Follows the nodes of this namespace.

    Subscribes  /diagnostics
    """

    def __init__(self, node: BaseNode) -> None:
        self._namespace = node.get_namespace()
        self._reports: dict[str, tuple[float, str]] = {}
        node.create_subscription(DiagnosticArray, names.DIAGNOSTICS, self._on_diagnostics, qos.EVENTS)

    @property
    def loading(self) -> list[str]:
        return sorted(name for name, text in self._current().items() if text == LOADING)

    def concerns(self, unwanted: set[str]) -> list[str]:
        """A line for each node that has one, but for the `unwanted`, whose device no page has switched on."""
        return [
            f"{sentence(PARTS[name]) if name in PARTS else name}: {text}"
            for name, text in sorted(self._current().items())
            if text not in ("", LOADING) and name not in unwanted
        ]

    def _current(self) -> dict[str, str]:
        now_s, silent = time.monotonic(), sentence("console.not_answering")
        return {name: text if now_s - t_s < SILENT_S else silent for name, (t_s, text) in self._reports.items()}

    def _on_diagnostics(self, message: DiagnosticArray) -> None:
        for status in message.status:
            if status.hardware_id == self._namespace:
                concern = "" if status.level == DiagnosticStatus.OK else status.message
                self._reports[status.name.rpartition("/")[2]] = (time.monotonic(), concern)
