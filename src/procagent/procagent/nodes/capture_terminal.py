"""The terminal node of `procagent capture`: prints what is said and each packet, and sends typed lines.

Publishes   dialogue/utterance
Subscribes  capture/status, camera/status, listener/status, dialogue/speech, dialogue/utterance
Calls       capture/stop
"""

import time
from pathlib import Path

from procagent_console.nodes.keyboard import Keyboard
from procagent_console.views.report import Report
from procagent_msgs.msg import CameraStatus, CaptureStatus, ListenerStatus, Speech, Utterance
from procagent_msgs.srv import Control
from procagent_perception.capture.reader import read_manifest
from procagent_perception.capture.stopping import LONGEST_WAIT_S
from procagent_runtime.errors import InputError
from procagent_runtime.ros import names, qos
from procagent_runtime.ros.node import BaseNode
from procagent_runtime.ros.process import Stop

LINGER_S = 3.0  # for the last words to be recognised


class CaptureTerminal(BaseNode):
    """Follows a capture. If recordings stand in for the camera or the microphone, it stops once they are over."""

    def __init__(self, report: Report, has_video: bool, sound_s: float | None) -> None:
        super().__init__("terminal")
        self._report, self._playing, self._sound_s = report, has_video, sound_s
        self._is_finite = has_video or sound_s is not None
        self._origin_s: float | None = None
        self._busy_s, self._hearing = 0.0, False
        self._open = ""
        # The capture node sees for itself that a video has ended, but a sound file's end is only silence to it.
        self._must_stop_take = not has_video
        self._stop = self.create_client(Control, names.CAPTURE_STOP)
        self._stop_asked_s: float | None = None
        self.failures = 0
        self._keyboard = Keyboard(self)
        self.create_subscription(CaptureStatus, names.CAPTURE_STATUS, self._on_status, qos.TRANSCRIPT)
        self.create_subscription(CameraStatus, names.CAMERA_STATUS, self._on_camera, qos.LATCHED)
        self.create_subscription(ListenerStatus, names.LISTENER_STATUS, self._on_listener, qos.LATCHED)
        self.create_subscription(Speech, names.SPEECH, lambda m: self._print("agent", m.text), qos.TRANSCRIPT)
        self.create_subscription(Utterance, names.UTTERANCE, self._on_utterance, qos.EVENTS)
        self.create_timer(0.1, self._on_tick)

    def report_end(self) -> None:
        """Prints a packet that was still open. The capture node seals it as it stops, when nobody hears of it."""
        if self._open:
            self._report_packet(self._open)

    def _on_status(self, message: CaptureStatus) -> None:
        if message.status != CaptureStatus.LOADING and self._origin_s is None:
            self._origin_s = time.monotonic()
        self._open = message.packet if message.status == CaptureStatus.RECORDING else ""
        if message.packet and not self._open:
            self._report_packet(message.packet)

    def _on_camera(self, message: CameraStatus) -> None:
        if message.status == CameraStatus.ENDED:
            self._playing = False

    def _on_listener(self, message: ListenerStatus) -> None:
        self._hearing = message.status == ListenerStatus.HEARING

    def _on_utterance(self, message: Utterance) -> None:
        if message.spoken and not message.indistinct:
            self._print("person", message.text)

    def _on_tick(self) -> None:
        if self._origin_s is None:
            return
        for text in self._keyboard.lines():
            self._print("person", text)
            self._keyboard.send(text)
        if self._playing or self._hearing or self._elapsed_s() < (self._sound_s or 0.0):
            self._busy_s = self._elapsed_s()
        if self._is_finite and self._elapsed_s() - self._busy_s > LINGER_S:
            self._end()

    def _end(self) -> None:
        if not (self._open and self._must_stop_take):
            raise Stop(0)
        if self._stop_asked_s is None:
            self._stop_asked_s = self._elapsed_s()
            self._stop.call_async(Control.Request())
        elif self._elapsed_s() - self._stop_asked_s > LONGEST_WAIT_S:
            raise Stop(0)

    def _report_packet(self, folder: str) -> None:
        try:
            manifest = read_manifest(Path(folder))
            status, counts = manifest.status.replace("recording", "unsealed"), manifest.counts.model_dump()
        except InputError:
            status, counts = "unwritten", {}
        if status != "complete":
            self.failures += 1
        self._report.packet(folder, status, counts, self._elapsed_s())

    def _print(self, speaker: str, text: str) -> None:
        self._report.utterance(speaker, text, None, self._elapsed_s())

    def _elapsed_s(self) -> float:
        return 0.0 if self._origin_s is None else time.monotonic() - self._origin_s
