"""Starts and stops runs and capture for the console's pages."""

from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from pathlib import Path
from typing import Any

from rclpy.action import ActionClient

from procagent_console.web import page_parts, task_list
from procagent_fsm.formats.task import Task
from procagent_msgs.action import RunProcedure
from procagent_msgs.msg import CaptureStatus
from procagent_msgs.srv import Control
from procagent_runtime.language import sentence
from procagent_runtime.ros import names, qos
from procagent_runtime.ros.node import BaseNode
from procagent_runtime.ros.requests import Requests
from procagent_runtime.ros.worker import Worker

from .scene_subscriber import SceneSubscriber

DEADLINE_S = 5.0
CAPTURE = {CaptureStatus.LOADING: "loading", CaptureStatus.WAITING: "waiting", CaptureStatus.RECORDING: "recording"}
Refuse = Callable[[str], object]


class RunClient:
    """The console's client of the task model and the capture node.

    Subscribes  capture/status
    Calls       task/run (action), task/stop, task/pause, capture/start, capture/stop
    Parameters  tasks, guides, allow_draft, camera_off
    """

    def __init__(self, node: BaseNode, subscriber: SceneSubscriber, guides: str) -> None:
        self._node, self._subscriber = node, subscriber
        folder = node.text("tasks", "", "Where task folders are offered from", "A folder; empty: the working one")
        self._folder = Path(folder).expanduser()
        self._guides = (
            node.text("guides", "", "Where guides are offered from", "A folder; empty: the profile's") or guides
        )
        self._allow_draft = node.switch("allow_draft", False, "Offer tasks and guides that are not approved")
        self._camera_off = node.switch("camera_off", False, "Offer tasks to be followed on the person's word")
        self._tasks: dict[str, Task | str] = {}
        self._capture: CaptureStatus | None = None
        self._finder = Worker(node, "finder", capacity=1, background=True)
        self._runs = ActionClient(node, RunProcedure, names.RUN)
        services = (names.STOP, names.PAUSE, names.CAPTURE_START, names.CAPTURE_STOP)
        self._controls = {name: Requests(node, Control, name, DEADLINE_S) for name in services}
        node.create_subscription(CaptureStatus, names.CAPTURE_STATUS, self._on_capture, qos.LATCHED)

    @property
    def busy(self) -> bool:
        """Whether a run or a capture is under way."""
        return self._recording or self._subscriber.scene.status in ("starting", "running")

    def view(self) -> dict[str, Any]:
        """The tasks on offer and the state of capture, as JSON for the pages."""
        tasks = self._tasks.items() if self._runs.server_is_ready() and not self.busy else ()
        capture = None
        if (status := self._capture) is not None:
            capture = {"status": CAPTURE[status.status], "packet": status.packet, "problem": status.problem}
        return {
            "tasks": [page_parts.task_view(key, entry, self._obstacle(entry)) for key, entry in tasks],
            "capture": capture,
        }

    def look_for_tasks(self) -> None:
        """Reads the list of tasks again, in the background."""

        def keep(found: Future[dict[str, Task | str]]) -> None:
            self._tasks = found.result()

        if not (self._finder.full or self.busy):
            self._finder.submit(
                partial(task_list.find_tasks, self._folder, self._guides, self._subscriber.source.path), keep
            )

    def start(self, key: str, refuse: Refuse) -> None:
        """Starts the task with this key in the list, or calls `refuse` with the reason why not."""

        def on_result(future: Any) -> None:
            result = future.result().result
            if result.code in (result.FAILED, result.BUSY):
                refuse(result.message)

        entry = self._tasks.get(key, sentence("console.task_gone"))
        if self._recording:
            refuse(sentence("console.still_capturing"))
        elif problem := self._obstacle(entry):
            refuse(problem)
        elif isinstance(entry, Task):
            sent = self._runs.send_goal_async(RunProcedure.Goal(task=str(entry.path)))
            sent.add_done_callback(lambda goal: goal.result().get_result_async().add_done_callback(on_result))

    def control(self, service: str, refuse: Refuse) -> None:
        """Calls a Control service, and `refuse` with the reason if that fails."""

        def on_response(response: Control.Response | None) -> None:
            if response is None or response.code != response.OK:
                refuse(response.message if response else sentence("console.no_service", service=service))

        self._controls[service].send(Control.Request(), on_response)

    def pause_task(self) -> None:
        """Pauses a task whose participant has left, so that it keeps its progress and asks nothing more.

        A guide is left to the agent, which stops it.
        """
        scene = self._subscriber.scene
        if scene.status == "running" and scene.procedure and not scene.procedure.guide:
            self.control(names.PAUSE, lambda _: None)

    @property
    def _recording(self) -> bool:
        return self._capture is not None and self._capture.status == CaptureStatus.RECORDING

    def _obstacle(self, entry: Task | str) -> str:
        has_proposer = self._node.count_publishers(self._node.resolve_topic_name(names.PROPOSER_STATUS)) > 0
        return task_list.obstacle(entry, has_proposer or self._camera_off, self._allow_draft)

    def _on_capture(self, message: CaptureStatus) -> None:
        self._capture = message
