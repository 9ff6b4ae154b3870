"""The listener node: turns what the person says into utterances.

Publishes   dialogue/utterance, listener/status; listener/sound, while anyone subscribes
Subscribes  speaker/status, listener/talk, task/procedure, dialogue/speech; console/sound, if that is the source
Parameters  microphone, profile
"""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
from std_msgs.msg import Bool

from procagent_agent.speech import audio
from procagent_agent.speech.audio import RATE, Samples, silence
from procagent_agent.speech.echo import EchoGate, Gate
from procagent_agent.speech.endpointing import Endpointer, Spoken
from procagent_agent.speech.opening import open_source
from procagent_agent.speech.recognizers import Transcript, open_recognizer, vocabulary_of
from procagent_agent.speech.relay import RelayedSource
from procagent_agent.speech.replugging import wait_for_device
from procagent_agent.speech.sound_files import is_file
from procagent_agent.speech.streams import Unavailable
from procagent_msgs.msg import ListenerStatus, Procedure, Sound, SpeakerStatus, Speech, Utterance
from procagent_runtime.errors import RestartRequested
from procagent_runtime.host.devices import BROWSER
from procagent_runtime.language import sentence
from procagent_runtime.ros import names, qos
from procagent_runtime.ros.node import BaseNode
from procagent_runtime.ros.process import run_node
from procagent_runtime.ros.sounds import to_pcm, to_sound
from procagent_runtime.ros.stamps import to_seconds, to_stamp
from procagent_runtime.ros.worker import Mailbox

SOUND_BLOCK_S = 0.25


class ListenerNode(BaseNode):
    """Runs the microphone, the endpointer and the recognizer on a thread, and publishes what they hear."""

    def __init__(self) -> None:
        super().__init__("listener")
        self._settings = self.profile().listener
        self._name = self.text(
            "microphone",
            "",
            "What it listens to",
            "A device's number or name, a WAV file or browser; empty: the default",
        )
        self._gate = EchoGate(self._settings.echo_tail_s, self._settings.barge_in)
        self._vocabulary, self._has_listened, self._is_held = vocabulary_of([], self._settings.wake_word), False, False
        self._greeted = threading.Event()
        self._mailbox = Mailbox(self)
        self._utterances = self.create_publisher(Utterance, names.UTTERANCE, qos.EVENTS)
        self._status = self.create_publisher(ListenerStatus, names.LISTENER_STATUS, qos.LATCHED)
        self._sounds = self.create_publisher(Sound, names.HEARD_SOUND, qos.EVENTS)
        self._unsent: list[Samples] = []
        self.create_subscription(SpeakerStatus, names.SPEAKER_STATUS, self._on_speaker, qos.LATCHED)
        self.create_subscription(Procedure, names.PROCEDURE, self._on_procedure, qos.LATCHED)
        self.create_subscription(Speech, names.SPEECH, lambda _: self._greeted.set(), qos.TRANSCRIPT)
        self.create_subscription(Bool, names.TALK, self._on_talk, qos.EVENTS)
        self._relay = RelayedSource()
        if self._name == BROWSER:
            self.create_subscription(
                Sound, names.BROWSER_SOUND, lambda m: self._relay.add(to_pcm(m), m.rate_hz), qos.EVENTS
            )
        self._publish_status(ListenerStatus.LOADING)
        threading.Thread(target=self._work, daemon=True).start()

    def concern(self) -> str:
        return self._problem

    def _on_speaker(self, message: SpeakerStatus) -> None:
        self._gate.sounding(to_seconds(message.since), to_seconds(message.until), message.text)

    def _on_talk(self, message: Bool) -> None:
        self._is_held = message.data

    def _on_procedure(self, message: Procedure) -> None:
        self._vocabulary = vocabulary_of([step.title for step in message.steps], self._settings.wake_word)

    def _work(self) -> None:
        try:
            self._listen()
        except Unavailable as error:
            problem = sentence("sound_devices.cannot_hear", cause=error)
            self._mailbox.post(partial(self._publish_status, ListenerStatus.UNAVAILABLE, problem))
            wait_for_device(self._name, "Input", self._has_listened)
            self._mailbox.fail(RestartRequested())
        except Exception as error:
            self._mailbox.fail(error)

    def _listen(self) -> None:
        source = self._relay if self._name == BROWSER else open_source(self._name)
        recognizer, pool = open_recognizer(self._settings, quick=True), ThreadPoolExecutor(1)

        def recognise(samples: Samples) -> Transcript:
            started_s = time.monotonic()
            transcript = recognizer.recognise(samples, self._vocabulary)
            self._mailbox.post(partial(self.vitals.took, "model", time.monotonic() - started_s))
            return transcript

        endpointer = Endpointer(lambda samples: pool.submit(recognise, samples), self._settings.end_silence_s)
        self._mailbox.post(partial(self._publish_status, ListenerStatus.LISTENING))
        self._has_listened = True
        if is_file(self._name):
            self._greeted.wait()  # the first words come when a run starts or capture is ready, as a video does
        hearing = False
        for end_s, frame in source.frames():
            is_held, gate = self._is_held, self._gate.state(end_s, frame, endpointer.is_under_way)
            if self._settings.push_to_talk and not is_held:
                gate = Gate.OFF
            self._pass_on(frame if is_held or not self._settings.push_to_talk else silence(len(frame)))
            for spoken in endpointer.add(end_s, frame, gate):
                self._mailbox.post(partial(self._publish, spoken))
            # The speaker falls silent as soon as the button is held.
            if (endpointer.hearing or is_held) != hearing:
                hearing = not hearing
                self._mailbox.post(
                    partial(self._publish_status, ListenerStatus.HEARING if hearing else ListenerStatus.LISTENING)
                )

    def _pass_on(self, frame: Samples) -> None:
        self._unsent.append(frame)
        if len(self._unsent) * len(frame) >= SOUND_BLOCK_S * RATE:
            block, self._unsent = np.concatenate(self._unsent), []
            self._mailbox.post(partial(self._publish_sound, block))

    def _publish_sound(self, block: Samples) -> None:
        if self._sounds.get_subscription_count():
            self._sounds.publish(to_sound(audio.to_pcm(block), RATE))

    def _publish(self, spoken: Spoken) -> None:
        transcript = spoken.transcript
        if not self._gate.is_echo(transcript.text, spoken.began_s, spoken.ended_s):
            message = Utterance(text=transcript.text, spoken=True, indistinct=transcript.indistinct)
            message.header.stamp, message.duration_s = to_stamp(spoken.ended_s), spoken.ended_s - spoken.began_s
            self._utterances.publish(message)

    def _publish_status(self, status: int, message: str = "") -> None:
        self.vitals.loading, self._problem = int(status == ListenerStatus.LOADING), message
        self._status.publish(ListenerStatus(status=status, message=message))


def main() -> None:
    run_node(ListenerNode)
