"""Sends the run, the conversation, the picture and the report to the console's pages."""

import time

from sensor_msgs.msg import Image

from procagent_console.views.timeline import History
from procagent_console.web import views
from procagent_console.web.pages import Pages
from procagent_console.web.protocol import PICTURE
from procagent_fsm.model.events import Kind
from procagent_fsm.nodes.convert import to_event
from procagent_msgs.msg import TaskEvent
from procagent_runtime.io.images import encode_jpeg
from procagent_runtime.ros import names, qos
from procagent_runtime.ros.frames import pixels_or_warning
from procagent_runtime.ros.node import BaseNode
from procagent_runtime.ros.stamps import to_seconds

from .scene_subscriber import Watching

QUALITY = 75


class Showing:
    def __init__(self, node: BaseNode, pages: Pages) -> None:
        self._node, self._pages = node, pages
        self.watching = Watching(node, self._on_run, self._on_line)
        self.waiting: set[int] = set()  # a page asks for each picture, so a slow or hidden one is sent few
        self._history: History | None = None
        self._run_id = ""
        self._began_s: float | None = None
        node.create_subscription(Image, names.IMAGE, self._on_image, qos.FRAMES_IN)
        node.create_subscription(TaskEvent, names.EVENTS, self._on_event, qos.EVENTS)
        self._on_run()

    def show_clock(self) -> None:
        self._pages.show("elapsed_s", None if self._began_s is None else time.monotonic() - self._began_s)

    def _on_line(self) -> None:
        self._pages.show("talk", views.talk_view(self.watching.scene))
        self._pages.show("question", self.watching.scene.question)

    def _on_run(self) -> None:
        scene, source = self.watching.scene, self.watching.source
        if scene.procedure and source.run_id != self._run_id:
            self._run_id, self._history, self._began_s = source.run_id, History(scene.procedure), None
            self._pages.show("report", None)
        if (scene.status == "running") != (self._began_s is not None):
            self._began_s = time.monotonic() if scene.status == "running" else None
            self.show_clock()
        if self._history and scene.state and scene.state.t_s and not source.needs_proposer:
            self._history.start(scene.state.t_s)
        step = scene.headline().step
        self._pages.show("question", scene.question)
        self._pages.show("run", views.run_view(scene))
        self._pages.show("reference", views.reference_view(source.run_id, source.path, step.id) if step else None)

    def _on_event(self, message: TaskEvent) -> None:
        if self._history and message.state.run_id == self._run_id:
            event = to_event(message)
            if t_s := self.watching.scored_s or event.state.t_s:
                self._history.start(t_s)
            self._history.note(event, self.watching.read_s)
            if event.kind is Kind.ENDED:
                self._pages.show("report", self._history.report(event))

    def _on_image(self, message: Image) -> None:
        t_s = to_seconds(message.header.stamp)
        self._node.count_frame(t_s)
        history = (
            self._history if self._began_s is not None and self._history and self._history.wants_frame(t_s) else None
        )
        if (history or self.waiting) and (pixels := pixels_or_warning(self._node, message)) is not None:
            if history:
                history.add_frame(t_s, pixels)
            if self.waiting:
                picture = PICTURE + encode_jpeg(pixels, QUALITY)
                while self.waiting:
                    self._pages.send(self.waiting.pop(), picture)
