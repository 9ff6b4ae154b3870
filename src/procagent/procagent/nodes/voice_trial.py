"""The voice trial's node: asks questions aloud while the whole graph follows a video, and times the answers.

It stands in for the browser's microphone, and listens to the file that the speaker records to.

Publishes   console/sound, dialogue/retractions
Subscribes  dialogue/speech, dialogue/utterance, speaker/status
"""

import math
import tempfile
import time
import uuid
from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from procagent.bringup.graph import GraphOptions, describe_graph
from procagent.bringup.preflight import prepare
from procagent.evaluation.benchmarks.voice import Exchange
from procagent.evaluation.benchmarks.workload import Workload
from procagent_agent.speech.audio import FRAME, FRAME_S, RATE, silence, to_pcm
from procagent_msgs.msg import Retraction, Sound, SpeakerStatus, Speech, Utterance
from procagent_runtime.errors import InputError, ModelError
from procagent_runtime.host.devices import BROWSER
from procagent_runtime.ros import names, qos
from procagent_runtime.ros.node import BaseNode
from procagent_runtime.ros.process import Stop
from procagent_runtime.ros.sounds import to_sound

from .launcher import run_graph

TICK_S = 0.01
AUDIBLE = 0.02
QUIET_S = 1.0  # after the agent's last word, before the next question
PATIENCE_S = 10.0


class VoiceTrialNode(BaseNode):
    """Asks each exchange's question once the agent is quiet, and fills in the rest of it."""

    def __init__(self, exchanges: Sequence[Exchange], recording: Path) -> None:
        super().__init__("voice_trial", diagnosed=False)
        self._due, self._recording, self._read_bytes = deque(exchanges), recording, 0
        self._asking: Exchange | None = None
        self._unsent = silence(0)
        self._sent_s = self._busy_s = time.monotonic()  # up to when sound has been sent; when the agent last spoke
        self._ended_s = math.inf  # the question's last audible sample
        self._said_id = self._spoken_id = 0
        self._microphone = self.create_publisher(Sound, names.BROWSER_SOUND, qos.EVENTS)
        self._retractions = self.create_publisher(Retraction, names.RETRACTIONS, qos.EVENTS)
        self.create_subscription(Speech, names.SPEECH, self._on_speech, qos.TRANSCRIPT)
        self.create_subscription(Utterance, names.UTTERANCE, self._on_utterance, qos.EVENTS)
        self.create_subscription(SpeakerStatus, names.SPEAKER_STATUS, self._on_speaker, qos.LATCHED)
        self.create_timer(TICK_S, self._on_tick)

    def _on_speech(self, message: Speech) -> None:
        if message.kind == Speech.FAILURE:
            raise InputError(message.text)
        if message.kind == Speech.SUMMARY:
            raise Stop(0)
        self._said_id = message.id
        if self._asking and not self._asking.reply:
            if message.kind == Speech.ANSWER:
                self._asking.reply = message.text
            else:
                self._asking = None  # the next sound will not be the answer

    def _on_utterance(self, message: Utterance) -> None:
        if self._asking:
            self._asking.heard = message.text

    def _on_speaker(self, message: SpeakerStatus) -> None:
        self._spoken_id = message.finished_id

    def _on_tick(self) -> None:
        now_s, has_sounded = time.monotonic(), self._has_sounded()
        if not self._said_id or self._spoken_id < self._said_id or len(self._unsent):
            self._busy_s = now_s
        if self._asking and self._asking.reply and has_sounded:
            self._asking.waited_s, self._asking = now_s - self._ended_s, None
            # Heard to their ends, the answers would outlast the video.
            self._retractions.publish(Retraction(ids=[self._said_id], at_once=True))
        elif self._asking and now_s - self._ended_s > PATIENCE_S:
            self._asking = None
        elif not self._asking and now_s - self._busy_s > QUIET_S:
            self._ask_next()
        while self._sent_s + FRAME_S <= now_s:
            frame, self._unsent = np.concatenate([self._unsent[:FRAME], silence(FRAME)])[:FRAME], self._unsent[FRAME:]
            self._microphone.publish(to_sound(to_pcm(frame), RATE))
            self._sent_s += FRAME_S

    def _ask_next(self) -> None:
        if not self._due:
            raise Stop(0)
        self._asking = self._due.popleft()
        self._unsent = self._asking.sound
        self._ended_s = self._sent_s + float(np.flatnonzero(np.abs(self._unsent) > AUDIBLE)[-1]) / RATE

    def _has_sounded(self) -> bool:
        """Whether anything audible has been recorded since the last call."""
        if not self._recording.exists():
            return False
        count = (self._recording.stat().st_size - self._read_bytes) // 2
        samples = np.fromfile(self._recording, "<i2", count, offset=self._read_bytes)
        self._read_bytes += samples.nbytes
        return bool((np.abs(samples / 32768) > AUDIBLE).any())


def converse(workload: Workload, exchanges: Sequence[Exchange]) -> None:
    """Runs the workload's task through the live graph, and fills in the exchanges."""
    with tempfile.TemporaryDirectory() as scratch:
        recording = Path(scratch, "speech.wav")
        options = GraphOptions(str(workload.task.path), video=workload.source.video, profile=workload.profile_name)
        options = prepare(replace(options, is_trial=True, console="0", microphone=BROWSER, loudspeaker=str(recording)))
        namespace = f"bench_{uuid.uuid4().hex[:8]}"
        status, _ = run_graph(describe_graph(options), namespace, lambda: VoiceTrialNode(exchanges, recording))
    if status > 128:
        raise KeyboardInterrupt
    if status:
        raise ModelError("the graph stopped during the voice trial")
