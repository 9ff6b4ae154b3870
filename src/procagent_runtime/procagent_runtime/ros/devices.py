"""The camera, the microphone and the loudspeaker, for the nodes that speak to the person."""

from collections.abc import Callable
from functools import partial

from rclpy.node import Node

from procagent_msgs.msg import CameraStatus, ListenerStatus, SpeakerStatus
from procagent_runtime.health.outages import Outages

from . import names, qos


class DeviceWatch:
    def __init__(
        self, node: Node, tell: Callable[[str], object], on_voice_back: Callable[[int], object] = lambda _: None
    ) -> None:
        """`on_voice_back` gets the id of the last speech that a speaker finished before it had to start again."""
        self._tell, self._on_voice_back, self._loading = tell, on_voice_back, set[str]()
        self._spoken_id: int | None = None  # None: the speaker was not working
        self.outages = Outages()
        for kind, name, recovery in (
            (ListenerStatus, names.LISTENER_STATUS, "I can hear you now."),
            (SpeakerStatus, names.SPEAKER_STATUS, "I can speak now."),
        ):
            node.create_subscription(kind, name, partial(self._on_audio, name, recovery), qos.LATCHED)
        node.create_subscription(CameraStatus, names.CAMERA_STATUS, self._on_camera, qos.LATCHED)

    @property
    def loading(self) -> bool:
        return bool(self._loading)

    def note(self, part: str, problem: str, recovery: str) -> None:
        if text := self.outages.news(part, problem, recovery):
            self._tell(text)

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
            self.note(names.CAMERA_STATUS, status.problem and f"I cannot see: {status.problem}.", "I can see now.")
