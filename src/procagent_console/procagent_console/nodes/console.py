"""The console node: serves the web console, and is the graph's link to its pages.

Publishes   dialogue/utterance, participant/left, console/image/compressed, console/sound
Subscribes  what the viewer does, and task/events, capture/status, camera/still_wanted, speaker/sound, /diagnostics
Calls       task/run (action), task/stop, task/pause, capture/start, capture/stop
Parameters  console, tasks, guides, allow_draft, profile
"""

import sys
import time
from functools import partial

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus
from std_msgs.msg import Empty

from procagent_console.web.address import FORMS, Address
from procagent_console.web.pages import Pages
from procagent_console.web.presence import Presence
from procagent_console.web.protocol import Lend, Picture, Press, Request, Say, Sound, Start
from procagent_console.web.server import Server
from procagent_msgs.msg import Utterance
from procagent_runtime.io.text import printable
from procagent_runtime.ros import names, qos
from procagent_runtime.ros.node import LOADING, BaseNode
from procagent_runtime.ros.process import run_node
from procagent_runtime.ros.worker import Mailbox

from .devices import Devices
from .page_updates import Showing
from .run_client import Starting

TICK_S, LINGER_S = 0.25, 0.2
SILENT_S = 10.0


class ConsoleNode(BaseNode):
    def __init__(self) -> None:
        super().__init__("console")
        profile = self.profile()
        address = Address.parse(
            self.text("console", "", "Where it listens", f"{FORMS.removeprefix('off, ')}; empty: loopback")
        )
        self._pages, self._presence = Pages(self, Mailbox(self).post), Presence()
        self._showing = Showing(self, self._pages)
        self._devices = Devices(self, self._pages, self._presence)
        self._starting = Starting(self, self._showing.watching, profile.replay.guides)
        self._utterances = self.create_publisher(Utterance, names.UTTERANCE, qos.EVENTS)
        self._left = self.create_publisher(Empty, names.LEFT, qos.EVENTS)
        self._health: dict[str, tuple[float, str]] = {}
        self._was_busy = False
        self.create_subscription(DiagnosticArray, names.DIAGNOSTICS, self._on_diagnostics, qos.EVENTS)
        self.create_timer(TICK_S, self._on_tick)
        self._server = Server(address, profile.console, self._pages)
        # Not through the logger, whose lines go out on /rosout.
        lines = [f"console: {url}" for url in self._server.urls]
        if self._server.identity:
            lines.append(f"console: its certificate's SHA-256 is {self._server.identity.fingerprint}")
        print("".join(f"{line}\n" for line in lines), end="", file=sys.stderr, flush=True)

    def destroy_node(self) -> None:
        self._server.close()
        super().destroy_node()

    def connect(self, page: int, tab: str) -> None:
        self._presence.connect(page, tab)
        self._pages.send(page, {"page": page})
        self._showing.show_clock()
        self._starting.look_for_tasks()

    def disconnect(self, page: int) -> None:
        self._presence.disconnect(page)
        self._devices.follow_lenders()
        self._showing.waiting.discard(page)

    def receive(self, page: int, request: Request) -> None:
        refuse = partial(self._refuse, page)
        match request:
            case Say():
                message = Utterance(text=printable(request.text).strip())
                message.header.stamp = self.get_clock().now().to_msg()
                self._utterances.publish(message)
            case Lend():
                self._presence.lend(page, request.device, request.on)
                self._devices.follow_lenders()
                self._show_station()
            case Picture() | Sound():
                self._devices.take(page, request)
            case Start():
                self._starting.start(request.task, refuse)
                self._started(page)
            case Press(type="start_capture"):
                self._starting.control(names.CAPTURE_START, refuse)
                self._started(page)
            case Press(type="stop_capture"):
                self._starting.control(names.CAPTURE_STOP, refuse)
            case Press(type="stop"):
                self._starting.control(names.STOP, refuse)
            case Press(type="picture"):
                self._showing.waiting.add(page)

    def _started(self, page: int) -> None:
        if not self._starting.busy:
            self._presence.started(page)

    def _refuse(self, page: int, reason: str) -> None:
        self._pages.send(page, {"refused": reason})

    def _on_diagnostics(self, message: DiagnosticArray) -> None:
        for status in message.status:
            if status.hardware_id == self.get_namespace():
                concern = "" if status.level == DiagnosticStatus.OK else status.message
                self._health[status.name.rpartition("/")[2]] = (time.monotonic(), concern)

    def _on_tick(self) -> None:
        if self._was_busy and not self._starting.busy:
            self._presence.work_ended()
            self._starting.look_for_tasks()
        self._was_busy = self._starting.busy
        if self._presence.has_left():
            self._left.publish(Empty())
            self._starting.pause_task()
        self._show_station()

    def _show_station(self) -> None:
        now_s = time.monotonic()
        health = {
            name: text if now_s - t_s < SILENT_S else "not answering" for name, (t_s, text) in self._health.items()
        }
        station = {
            "name": self.get_namespace().strip("/"),
            "loading": sorted(name for name, text in health.items() if text == LOADING),
            "concerns": {name: text for name, text in sorted(health.items()) if text not in ("", LOADING)},
            "devices": self._devices.view(),
        }
        self._pages.show("station", station | self._starting.view())


def main() -> None:
    run_node(ConsoleNode, LINGER_S)
