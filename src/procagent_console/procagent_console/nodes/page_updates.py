"""Sends the run, the conversation, the picture and the report to the console's pages."""

import time

from sensor_msgs.msg import Image

from procagent_console.views.timeline import Timeline
from procagent_console.web import page_parts
from procagent_console.web.pages import Pages
from procagent_console.web.protocol import PICTURE
from procagent_fsm.model.events import Kind
from procagent_fsm.nodes.convert import to_event
from procagent_msgs.msg import RecordStatus, TaskEvent
from procagent_runtime.io.images import encode_jpeg
from procagent_runtime.ros import names, qos
from procagent_runtime.ros.frames import pixels_or_warning
from procagent_runtime.ros.node import BaseNode
from procagent_runtime.ros.stamps import to_seconds

from .scene_subscriber import SceneSubscriber

QUALITY = 75
STALE_S = 3.0


class PageUpdates:
    """Keeps the pages up to date from the graph.

    Subscribes  camera/image, task/events, task/record, and what `SceneSubscriber` does
    """

    def __init__(self, node: BaseNode, pages: Pages) -> None:
        self._node, self._pages = node, pages
        self.subscriber = SceneSubscriber(node, self._on_run, self._on_line)
        # A page asks for each picture, so a slow or hidden one is sent few.
        self.wanting_picture: set[int] = set()
        self._timeline: Timeline | None = None
        self._run_id = ""
        self._began_s: float | None = None
        self._pictured_s = -STALE_S
        self.record, self._identity = RecordStatus(), dict[str, str]()
        node.create_subscription(RecordStatus, names.RECORD, self._on_record, qos.LATCHED)
        node.create_subscription(Image, names.IMAGE, self._on_image, qos.FRAMES_IN)
        node.create_subscription(TaskEvent, names.EVENTS, self._on_event, qos.EVENTS)
        self._on_run()

    @property
    def has_pictures(self) -> bool:
        return time.monotonic() - self._pictured_s < STALE_S

    def show_clock(self) -> None:
        """Sends the run's elapsed time, from which each page counts on by itself."""
        self._pages.show("elapsed_s", None if self._began_s is None else time.monotonic() - self._began_s)

    def _on_line(self) -> None:
        self._pages.show("talk", page_parts.talk_view(self.subscriber.scene))
        self._show_remarks()

    def _show_remarks(self) -> None:
        scene = self.subscriber.scene
        self._pages.show("question", page_parts.remark_view(scene.question))
        self._pages.show("advice", scene.advice.text if scene.advice else "")

    def _on_record(self, status: RecordStatus) -> None:
        self.record = status
        if status.run_id:
            self._identity = {"operator": status.operator_name, "serial": status.serial}
        self._pages.show("identity", {"run_id": status.run_id, "operator": status.operator_name})

    def _on_run(self) -> None:
        scene, source = self.subscriber.scene, self.subscriber.source
        if scene.procedure and source.run_id != self._run_id:
            self._run_id, self._timeline, self._began_s = source.run_id, Timeline(scene.procedure), None
            self._pages.show("report", None)
        if (scene.status == "running") != (self._began_s is not None):
            self._began_s = time.monotonic() if scene.status == "running" else None
            self.show_clock()
        if self._timeline and scene.state and scene.state.t_s and not source.needs_proposer:
            self._timeline.start(scene.state.t_s)
        step = scene.headline().step
        self._show_remarks()
        self._pages.show("run", page_parts.run_view(scene))
        self._pages.show("reference", page_parts.reference_view(source.run_id, source.path, step) if step else None)

    def _on_event(self, message: TaskEvent) -> None:
        if self._timeline and message.state.run_id == self._run_id:
            event = to_event(message)
            if t_s := self.subscriber.scored_s or event.state.t_s:
                self._timeline.start(t_s)
            self._timeline.note(event, self.subscriber.read_s)
            if event.kind is Kind.ENDED:
                self._pages.show("report", self._timeline.report(event) | self._identity)

    def _on_image(self, message: Image) -> None:
        t_s = to_seconds(message.header.stamp)
        self._node.count_frame(t_s)
        self._pictured_s = time.monotonic()
        timeline = self._timeline if self._began_s is not None else None
        for_report = timeline is not None and timeline.wants_frame(t_s)
        if not (for_report or self.wanting_picture) or (pixels := pixels_or_warning(self._node, message)) is None:
            return
        if timeline and for_report:
            timeline.add_frame(t_s, pixels)
        if self.wanting_picture:
            picture = PICTURE + encode_jpeg(pixels, QUALITY)
            while self.wanting_picture:
                self._pages.send(self.wanting_picture.pop(), picture)
