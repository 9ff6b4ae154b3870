"""The console node: serves the web console, and is the graph's link to its pages.

Publishes   dialogue/utterance, participant/left, listener/talk, console/pages, console/image/compressed, console/sound
Subscribes  camera/image, camera/still_wanted, task/procedure, task/state, task/events, task/timers,
            proposer/candidates, verifier/verdicts, verifier/readings, dialogue/speech, dialogue/retractions,
            dialogue/citations, dialogue/utterance, dialogue/trouble, capture/status, archive/status, task/record,
            speaker/sound, /diagnostics
Calls       task/run (action), task/identify, task/give_value, task/stop, task/pause, capture/start, capture/stop,
            dialogue/acknowledge
Parameters  console, tasks, guides, allow_draft, camera_off, output_root, profile
"""

import sys
from functools import partial
from pathlib import Path

from std_msgs.msg import Bool, Empty, UInt32

from procagent_console.web.address import FORMS, Address
from procagent_console.web.pages import Pages
from procagent_console.web.presence import Presence
from procagent_console.web.protocol import Control, GiveValue, Lend, Picture, Press, Request, Say, Sound, Start, Talk
from procagent_console.web.server import Server
from procagent_console.web.station import Station
from procagent_msgs.msg import ArchiveStatus, Utterance
from procagent_runtime.host.paths import records_dir
from procagent_runtime.io.text import printable
from procagent_runtime.ros import names, qos
from procagent_runtime.ros.node import BaseNode
from procagent_runtime.ros.process import run_node
from procagent_runtime.ros.worker import Mailbox

from .browser_devices import BrowserDevices
from .page_updates import PageUpdates
from .run_buttons import RunButtons
from .run_client import RunClient
from .station_health import StationHealth
from .trouble_banner import TroubleBanner

TICK_S, LINGER_S = 0.25, 0.2
NODE_OF = {"camera": "camera", "microphone": "listener", "loudspeaker": "speaker"}


class ConsoleNode(BaseNode):
    """Runs the web server, and as its `PageHandler` turns each page's requests into messages and calls."""

    def __init__(self) -> None:
        super().__init__("console")
        profile = self.profile()
        address = Address.parse(
            self.text("console", "", "Where it listens", f"{FORMS.removeprefix('off, ')}; empty: loopback")
        )
        mailbox = Mailbox(self)
        self._pages, self._presence = Pages(self, mailbox.post), Presence()
        self._updates = PageUpdates(self, self._pages)
        self._devices = BrowserDevices(self, self._pages, self._presence)
        self._runs = RunClient(self, self._updates.subscriber, profile.replay.guides)
        self._utterances = self.create_publisher(Utterance, names.UTTERANCE, qos.EVENTS)
        self._left = self.create_publisher(Empty, names.LEFT, qos.EVENTS)
        self._talk = self.create_publisher(Bool, names.TALK, qos.EVENTS)
        self._has_talk_button = profile.listener.push_to_talk
        self._talking: int | None = None  # the page that holds the button
        self._trouble = TroubleBanner(self, self._pages)
        self._health, self._buttons = StationHealth(self), RunButtons(self, self._updates.subscriber.scene, self._say)
        self._open_pages = self.create_publisher(UInt32, names.OPEN_PAGES, qos.LATCHED)
        self._was_busy, self._archive = False, ArchiveStatus()
        self.create_subscription(ArchiveStatus, names.ARCHIVE_STATUS, partial(setattr, self, "_archive"), qos.LATCHED)
        self.create_timer(TICK_S, self._on_tick)
        root = self.text("output_root", "", "Takes are in its sessions/ folder", "A folder; empty: the profile's")
        station = Station(
            tasks=self._runs.folder,
            captures=Path(profile.capture.with_root(root).output_root, "sessions"),
            records=records_dir(),
            guides=self._runs.guides,
            profile=self.get_parameter("profile").value,
            running_task=self._runs.running_task,
            tasks_changed=partial(mailbox.post, self._runs.look_for_tasks),
        )
        self._server = Server(address, profile.console, self._pages, station)
        # Not through the logger, whose lines go out on /rosout.
        lines = [f"console: {url}" for url in self._server.urls]
        lines += [f"console: for operators, {url}" for url in self._server.operators_urls]
        if self._server.identity:
            lines.append(f"console: its certificate's SHA-256 is {self._server.identity.fingerprint}")
        print("".join(f"{line}\n" for line in lines), end="", file=sys.stderr, flush=True)

    def destroy_node(self) -> None:
        self._server.close()
        super().destroy_node()

    def connect(self, page: int, tab: str) -> None:
        self._presence.connect(page, tab)
        self._open_pages.publish(UInt32(data=self._presence.pages))
        self._pages.send(page, {"page": page})
        self._updates.show_clock()
        self._runs.look_for_tasks()

    def disconnect(self, page: int) -> None:
        self._presence.disconnect(page)
        self._open_pages.publish(UInt32(data=self._presence.pages))
        self._devices.follow_lenders()
        self._updates.wanting_picture.discard(page)
        if page == self._talking:
            self.receive(page, Talk(type="talk", on=False))

    def receive(self, page: int, request: Request) -> None:
        refuse = partial(self._refuse, page)
        match request:
            case Say():
                self._say(request.text)
            case Control():
                self._buttons.press(request, refuse)
            case GiveValue():
                self._buttons.give(request, refuse)
            case Lend():
                self._presence.lend(page, request.device, request.on)
                self._devices.follow_lenders()
                self._show_station()
            case Talk():
                self._talking = page if request.on else None
                self._talk.publish(Bool(data=request.on))
            case Press(type="acknowledge"):
                self._trouble.acknowledge(refuse)
            case Picture() | Sound():
                self._devices.take(page, request)
            case Start():
                self._runs.start(request, refuse)
            case Press(type="tasks"):
                self._runs.look_for_tasks()
            case Press(type="start_capture"):
                self._runs.control(names.CAPTURE_START, refuse)
                if not self._runs.busy:
                    self._presence.started(page)
            case Press(type="stop_capture"):
                self._runs.control(names.CAPTURE_STOP, refuse)
            case Press(type="stop"):
                self._runs.control(names.STOP, refuse)
            case Press(type="picture"):
                self._updates.wanting_picture.add(page)

    def _say(self, text: str) -> None:
        message = Utterance(text=printable(text).strip())
        message.header.stamp = self.get_clock().now().to_msg()
        self._utterances.publish(message)

    def _refuse(self, page: int, reason: str) -> None:
        self._pages.send(page, {"refused": reason})

    def _on_tick(self) -> None:
        if self._was_busy and not self._runs.busy:
            self._presence.work_ended()
            self._runs.look_for_tasks()
        self._was_busy, self._pages.is_capturing = self._runs.busy, self._runs.is_capturing
        if self._presence.has_left():
            if self._runs.is_capturing:
                self._left.publish(Empty())
            self._runs.pause()
        self._show_station()

    def _show_station(self) -> None:
        devices, scene = self._devices.view(), self._updates.subscriber.scene
        unlent = {NODE_OF[device] for device, page in devices.items() if page is None}
        # Stills come only when they are asked for, which is enough for a step's own question.
        by_stills = devices.get("camera") and scene.procedure and not scene.procedure.needs_proposer
        station = {
            "name": self.get_namespace().strip("/"),
            "loading": self._health.loading,
            "concerns": self._health.concerns(unlent),
            "has_talk_button": self._has_talk_button,
            "sees": "camera" not in unlent and bool(self._updates.has_pictures or by_stills),
            "wants_pictures": self._updates.record.wants_pictures,
            "keeps": {
                "pictures": self._archive.keeps_pictures and "camera" not in unlent,
                "sound": self._archive.keeps_sound,
            },
            "devices": devices,
        }
        self._pages.show("station", station | self._runs.view())


def main() -> None:
    run_node(ConsoleNode, LINGER_S)
