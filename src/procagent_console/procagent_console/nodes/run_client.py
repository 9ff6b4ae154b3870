"""Starts and stops runs and capture for the console's pages."""

import time
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from pathlib import Path
from typing import Any

from rclpy.action import ActionClient

from procagent_console.web import page_parts, task_list
from procagent_console.web.protocol import Start
from procagent_fsm.formats.task import Task
from procagent_msgs.action import RunProcedure
from procagent_msgs.msg import CaptureStatus
from procagent_msgs.srv import Control, Identify
from procagent_runtime.io.text import printable
from procagent_runtime.language import sentence
from procagent_runtime.ros import names, qos
from procagent_runtime.ros.node import BaseNode
from procagent_runtime.ros.requests import Requests
from procagent_runtime.ros.worker import Worker

from .scene_subscriber import SceneSubscriber

DEADLINE_S, STARTING_S = 5.0, 1.0
CAPTURE = {CaptureStatus.LOADING: "loading", CaptureStatus.WAITING: "waiting", CaptureStatus.RECORDING: "recording"}
Refuse = Callable[[str], object]


class RunClient:
    """The console's client of the task model and the capture node.

    Subscribes  capture/status
    Calls       task/run (action), task/identify, task/stop, task/pause, capture/start, capture/stop
    Parameters  tasks, guides, allow_draft, camera_off
    """

    def __init__(self, node: BaseNode, subscriber: SceneSubscriber, guides: str) -> None:
        self._node, self._subscriber = node, subscriber
        folder = node.text("tasks", "", "Where task folders are offered from", "A folder; empty: the working one")
        self.folder = Path(folder).expanduser().absolute()
        self.guides = (
            node.text("guides", "", "Where guides are offered from", "A folder; empty: the profile's") or guides
        )
        self._allow_draft = node.switch("allow_draft", False, "Offer tasks and guides that are not approved")
        self._camera_off = node.switch("camera_off", False, "Offer tasks to be followed on the person's word")
        self._tasks: dict[str, Task | str] | None = None
        self._is_stale, self._sent_s = False, -DEADLINE_S
        self._identify = Requests(node, Identify, names.IDENTIFY, DEADLINE_S)
        self._capture: CaptureStatus | None = None
        self._finder = Worker(node, "finder", capacity=1, background=True)
        self._runs = ActionClient(node, RunProcedure, names.RUN)
        services = (names.STOP, names.PAUSE, names.CAPTURE_START, names.CAPTURE_STOP)
        self._controls = {name: Requests(node, Control, name, DEADLINE_S) for name in services}
        node.create_subscription(CaptureStatus, names.CAPTURE_STATUS, self._on_capture, qos.LATCHED)

    @property
    def busy(self) -> bool:
        """Whether a run or a capture is under way."""
        return self.is_capturing or self._subscriber.scene.status in ("starting", "running")

    def view(self) -> dict[str, Any]:
        """The tasks on offer and the state of capture, as JSON for the pages."""
        tasks = capture = None
        if self._tasks is not None and self._runs.server_is_ready() and not self.busy:
            offered = {key: self._as_run(entry) for key, entry in self._tasks.items()}
            tasks = [page_parts.task_view(key, entry, self._obstacle(entry)) for key, entry in offered.items()]
        if (status := self._capture) is not None:
            capture = {"status": CAPTURE[status.status], "packet": status.packet, "problem": status.problem}
        return {"tasks": tasks, "capture": capture}

    def look_for_tasks(self) -> None:
        """Reads the list of tasks again, in the background."""

        def keep(found: Future[dict[str, Task | str]]) -> None:
            self._tasks = found.result()
            if self._is_stale:
                self.look_for_tasks()

        self._is_stale = self._finder.full
        if not (self._finder.full or self.busy):
            self._finder.submit(
                partial(task_list.find_tasks, self.folder, self.guides, self._subscriber.source.path), keep
            )

    def start(self, request: Start, refuse: Refuse) -> None:
        """Starts a task of the list, or calls `refuse` with the reason why not."""

        def on_result(future: Any) -> None:
            result = future.result().result
            if result.code in (result.FAILED, result.BUSY):
                refuse(result.message)

        def on_identified(response: Identify.Response | None) -> None:
            assert isinstance(entry, Task)
            if response is None or response.code != response.OK:
                refuse(response.message if response else sentence("console.no_service"))
                return
            sent = self._runs.send_goal_async(RunProcedure.Goal(task=str(entry.path)))
            sent.add_done_callback(lambda goal: goal.result().get_result_async().add_done_callback(on_result))

        entry = (self._tasks or {}).get(request.task, sentence("console.task_gone"))
        if self.is_capturing:
            refuse(sentence("console.still_capturing"))
        elif self.busy or time.monotonic() - self._sent_s < STARTING_S:
            refuse(sentence("run_refusals.another_run"))  # before its operator could be replaced
        elif problem := self._obstacle(entry):
            refuse(problem)
        else:
            self._sent_s = time.monotonic()
            given = Identify.Request(operator_name=printable(request.operator), serial=printable(request.serial))
            self._identify.send(given, on_identified)

    def control(self, service: str, refuse: Refuse) -> None:
        """Calls a Control service, and `refuse` with the reason if that fails."""

        def on_response(response: Control.Response | None) -> None:
            if response is None or response.code != response.OK:
                refuse(response.message if response else sentence("console.no_service"))

        self._controls[service].send(Control.Request(), on_response)

    def pause(self) -> None:
        """Pauses a run whose camera or microphone has gone, so that it keeps its progress and asks nothing more."""
        if self._subscriber.scene.status == "running":
            self.control(names.PAUSE, lambda _: None)

    def running_task(self) -> Path | None:
        is_under_way = self._subscriber.scene.status in ("starting", "running")
        return Path(self._subscriber.source.path) if is_under_way else None

    @property
    def is_capturing(self) -> bool:
        return self._capture is not None and self._capture.status == CaptureStatus.RECORDING

    def _as_run(self, entry: Task | str) -> Task | str:
        return entry.without_camera() if self._camera_off and isinstance(entry, Task) else entry

    def _obstacle(self, entry: Task | str) -> str:
        has_proposer = self._node.count_publishers(self._node.resolve_topic_name(names.PROPOSER_STATUS)) > 0
        return task_list.obstacle(entry, has_proposer or self._camera_off, self._allow_draft)

    def _on_capture(self, message: CaptureStatus) -> None:
        self._capture = message
