"""Watches the status of the camera, the microphone and the loudspeaker, and announces their outages."""

from collections.abc import Callable
from functools import partial

from diagnostic_msgs.msg import DiagnosticArray
from rclpy.node import Node

from procagent_msgs.msg import CameraStatus, ListenerStatus, SpeakerStatus
from procagent_runtime.health.outages import Outages
from procagent_runtime.language import sentence

from . import names, qos

SENSE_OUTAGES = {
    "hearing": ("device_outages.hearing_hung", "device_outages.hearing_back"),
    "sight": ("device_outages.sight_hung", "device_outages.sight_back"),
}
SENSES = {"camera": "sight", "proposer": "sight", "listener": "hearing"}
HUNG_S = 8


class DeviceWatch:
    """The part of a speaking node that says when a device stops working, and when it is back.

    Subscribes  camera/status, listener/status, speaker/status, /diagnostics
    """

    def __init__(
        self, node: Node, announce: Callable[[str], object], on_voice_back: Callable[[int], object] = lambda _: None
    ) -> None:
        """`on_voice_back` gets the id of the last speech that a speaker finished before it had to start again."""
        self._announce, self._on_voice_back, self._loading = announce, on_voice_back, set[str]()
        self._spoken_id: int | None = None  # None: the speaker was not working
        self.outages = Outages()
        for kind, name, recovery in (
            (ListenerStatus, names.LISTENER_STATUS, sentence("device_outages.microphone_back")),
            (SpeakerStatus, names.SPEAKER_STATUS, sentence("device_outages.loudspeaker_back")),
        ):
            node.create_subscription(kind, name, partial(self._on_audio, name, recovery), qos.LATCHED)
        node.create_subscription(CameraStatus, names.CAMERA_STATUS, self._on_camera, qos.LATCHED)
        self._namespace, self._silent_s = node.get_namespace(), dict[str, int]()
        node.create_subscription(DiagnosticArray, names.DIAGNOSTICS, self._on_diagnostics, qos.EVENTS)
        node.create_timer(1.0, self._on_second)

    @property
    def loading(self) -> bool:
        """Whether the listener or the speaker is still loading its model."""
        return bool(self._loading)

    def note(self, part: str, problem: str, recovery: str) -> None:
        """Records a part's problem, or "" for none, and announces it or `recovery` if that is a change."""
        if text := self.outages.update(part, problem, recovery):
            self._announce(text)

    def _on_diagnostics(self, message: DiagnosticArray) -> None:
        for status in message.status:
            if status.hardware_id == self._namespace and (name := status.name.rpartition("/")[2]) in SENSES:
                self._silent_s[name] = 0

    def _on_second(self) -> None:
        """A node that hangs cannot say so itself. Seconds are counted, so that this node's own stall is no outage."""
        self._silent_s = {name: silent_s + 1 for name, silent_s in self._silent_s.items()}
        for sense, (hung, back) in SENSE_OUTAGES.items():
            is_lost = any(SENSES[name] == sense and silent_s > HUNG_S for name, silent_s in self._silent_s.items())
            self.note(sense, sentence(hung) if is_lost else "", sentence(back))

    def _on_audio(self, name: str, recovery: str, status: ListenerStatus | SpeakerStatus) -> None:
        if status.status == status.LOADING:
            self._loading.add(name)
            return
        if isinstance(status, SpeakerStatus):
            if name in self._loading and self._spoken_id is not None and not status.message:
                self._on_voice_back(self._spoken_id)
            self._spoken_id = None if status.message else max(status.finished_id, self._spoken_id or 0)
        self._loading.discard(name)
        self.note(name, status.message, recovery)

    def _on_camera(self, status: CameraStatus) -> None:
        if status.problem or status.status == CameraStatus.STREAMING:
            problem = sentence("device_outages.camera_lost", problem=status.problem) if status.problem else ""
            self.note(names.CAMERA_STATUS, problem, sentence("device_outages.camera_back"))
