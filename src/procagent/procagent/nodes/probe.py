"""The doctor's node: checks that ROS delivers, that the graph's QoS settings match, and that a driver sends images.

Publishes   ~/echo
Subscribes  ~/echo; the driver's topic, if one is named
"""

import itertools
import os
import signal
import time
from collections.abc import Iterator
from contextlib import suppress

from rclpy.qos import QoSCompatibility, qos_check_compatible
from rclpy.utilities import get_rmw_implementation_identifier
from sensor_msgs.msg import CompressedImage, Image

from procagent.doctor.devices import judge_frames
from procagent.doctor.findings import Finding
from procagent.doctor.privacy import addresses_of
from procagent_msgs.msg import Utterance
from procagent_runtime.errors import InputError
from procagent_runtime.host.network import ENLARGE_BUFFERS, sockets_hold_a_frame
from procagent_runtime.io.images import decode_image
from procagent_runtime.models.profiles import Profile
from procagent_runtime.ros import qos
from procagent_runtime.ros.driver_topic import DriverTopic
from procagent_runtime.ros.node import BaseNode
from procagent_runtime.ros.process import STOP_SIGNALS, Stop, spin

DISCOVERY_S, LOOK_S = 3.0, 2.0
ECHO = "~/echo"


class ProbeNode(BaseNode):
    """Watches the graph for a few seconds, then stops with its `findings`."""

    def __init__(self, topic: str, profile: Profile) -> None:
        # It is no part of a station, whose console would miss it afterwards.
        super().__init__(f"doctor_{os.getpid()}", diagnosed=False)
        self._profile, self._started_s = profile, time.monotonic()
        self._driver = DriverTopic(self, topic, self._on_image) if topic else None
        self._echoes: list[Utterance] = []
        self._last: Image | CompressedImage | None = None
        self._frames, self._looking_s = 0, 0.0
        self.findings: list[Finding] = []
        self.bound: set[str] = set()
        self._echo = self.create_publisher(Utterance, ECHO, qos.EVENTS)
        self.create_subscription(Utterance, ECHO, self._echoes.append, qos.EVENTS)
        self.create_timer(0.2, self._on_tick)

    def _on_tick(self) -> None:
        self._echo.publish(Utterance())
        now_s = time.monotonic()
        if now_s - self._started_s < DISCOVERY_S:
            return
        if self._driver and not self._looking_s:
            self._looking_s = now_s
            with suppress(InputError):  # it carries no images, which the finding will say
                self._driver.follow()
        if now_s - self._looking_s > LOOK_S:
            self.bound = addresses_of(os.getpid())
            self.findings = [self._of_ros(), *self._of_qos()]
            if self._driver:
                self.findings += self._of_topic(self._driver)
            raise Stop(0)

    def _on_image(self, message: Image | CompressedImage) -> None:
        self._last, self._frames = message, self._frames + 1

    def _of_ros(self) -> Finding:
        ros = (
            f"ROS 2 {os.environ.get('ROS_DISTRO') or 'jazzy, from wheels,'} with {get_rmw_implementation_identifier()}"
        )
        if self._echoes:
            return Finding("ros", "ok", f"{ros} carries ProcAgent's messages")
        return Finding("ros", "fail", f"{ros} delivers nothing", "Bring loopback up, and let it through the firewall.")

    def _of_qos(self) -> list[Finding]:
        findings, pairs = [], 0
        for topic, _ in self.get_topic_names_and_types():
            readers = [one for one in self.get_subscriptions_info_by_topic(topic) if one.node_name != self.get_name()]
            for writer, reader in itertools.product(self.get_publishers_info_by_topic(topic), readers):
                pairs += 1
                verdict, reason = qos_check_compatible(writer.qos_profile, reader.qos_profile)
                if verdict == QoSCompatibility.ERROR:
                    cause = reason.removeprefix("ERROR: ").partition(";")[0]
                    text = f"on {topic}, {reader.node_name} gets nothing from {writer.node_name}: {cause}"
                    mend = f"Make {reader.node_name} best-effort and volatile, or have {writer.node_name} offer more."
                    findings.append(Finding("qos", "fail", text, mend))
        matching = (
            f"all {pairs} pairs of publisher and subscriber match" if pairs else "no graph is running to be checked"
        )
        return findings or [Finding("qos", "ok", matching)]

    def _of_topic(self, driver: DriverTopic) -> Iterator[Finding]:
        if driver.is_best_effort and not sockets_hold_a_frame():
            text = f"{driver.name} is best-effort, and a socket here cannot hold a large frame, so many get lost"
            yield Finding("camera", "warn", text, f"Run `{ENLARGE_BUFFERS}`, or have the driver publish reliably.")
        if not self._last:
            others = driver.others()
            mend = f"Images are on {', '.join(others)}." if others else "Start its driver, on this device and domain."
            yield Finding("camera", "fail", f"no image comes on {driver.name}", mend)
            return
        try:
            yield judge_frames(driver.name, decode_image(self._last), self._frames / LOOK_S, self._profile)
        except InputError as error:
            yield Finding("camera", "fail", f"{driver.name}: {error}", "Change the driver's pixel format.")


def probe(topic: str, profile: Profile) -> tuple[list[Finding], set[str]]:
    """Runs the node. Returns its findings, and the addresses that it listened on."""
    made: list[ProbeNode] = []

    def make() -> BaseNode:
        made.append(ProbeNode(topic, profile))
        return made[0]

    handlers = {number: signal.getsignal(number) for number in STOP_SIGNALS}
    status = spin(make, ["procagent", "--ros-args", "--log-level", "error"], reads_drivers=bool(topic))
    for number, handler in handlers.items():
        signal.signal(number, handler)
    if status:
        raise KeyboardInterrupt
    return made[0].findings, made[0].bound
