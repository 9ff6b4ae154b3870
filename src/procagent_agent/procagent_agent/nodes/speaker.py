"""The speaker node: says the agent's speech aloud.

Publishes   speaker/status; speaker/sound, for the browser
Subscribes  dialogue/speech, dialogue/likely_speech, dialogue/retractions, listener/status
Parameters  loudspeaker, profile
"""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from pathlib import Path

from procagent_agent.speech.opening import open_sink
from procagent_agent.speech.player import Player, Playing
from procagent_agent.speech.relay import RelayedSink
from procagent_agent.speech.replugging import wait_for_device
from procagent_agent.speech.sound_files import is_file
from procagent_agent.speech.streams import Unavailable
from procagent_agent.speech.voices import open_voice
from procagent_msgs.msg import ListenerStatus, Retraction, Sound, SpeakerStatus, Speech
from procagent_runtime.errors import RestartRequested
from procagent_runtime.host.devices import BROWSER
from procagent_runtime.io.files import unused
from procagent_runtime.language import sentence
from procagent_runtime.ros import names, qos
from procagent_runtime.ros.node import BaseNode
from procagent_runtime.ros.process import run_node
from procagent_runtime.ros.sounds import to_sound
from procagent_runtime.ros.stamps import to_stamp
from procagent_runtime.ros.worker import Mailbox, Worker


class SpeakerNode(BaseNode):
    """Feeds speech and retractions to the player, and publishes what it is saying."""

    def __init__(self) -> None:
        super().__init__("speaker")
        self._settings = self.profile().speaker
        self._name = self.text(
            "loudspeaker",
            "",
            "Where it speaks",
            "A device's number or name, a new WAV file or browser; empty: the default",
        )
        self._problem = ""
        if self._name == BROWSER:
            self._sounds = self.create_publisher(Sound, names.SPEAKER_SOUND, qos.EVENTS)
        self._mailbox = Mailbox(self)
        self._status = self.create_publisher(SpeakerStatus, names.SPEAKER_STATUS, qos.LATCHED)
        self._status.publish(SpeakerStatus(status=SpeakerStatus.LOADING))
        self._player: Player | None = None
        # With the backlog, no speech is lost to slow discovery. What comes before the voice has loaded is dropped.
        self.create_subscription(Speech, names.SPEECH, self._on_speech, qos.TRANSCRIPT)
        Worker(self, "voice", capacity=1).load(self._load, self._on_loaded)

    def concern(self) -> str:
        return self._problem

    def _load(self) -> Player:
        name = str(unused(Path(self._name))) if is_file(self._name) else self._name
        sink = RelayedSink(self._relay) if name == BROWSER else open_sink(name)
        voice = open_voice(self._settings.model)
        voice.say(sentence("prompt_lines.voice_warm_up"))  # the first call is the slowest
        return Player(voice, sink, lambda playing: self._mailbox.post(partial(self._publish_status, playing)))

    def _relay(self, pcm: bytes, rate_hz: int) -> None:
        self._mailbox.post(partial(self._sounds.publish, to_sound(pcm, rate_hz)))

    def _on_loaded(self, loaded: Future[Player]) -> None:
        try:
            player = self._player = loaded.result()
        except Unavailable as error:
            self._give_up(error)
            return
        self.vitals.gauges |= {"voice_queue": lambda: player.waiting, "voice_last_s": lambda: player.synthesis_s}
        self.create_subscription(Retraction, names.RETRACTIONS, lambda m: player.retract(m.ids, m.at_once), qos.EVENTS)
        self.create_subscription(
            ListenerStatus, names.LISTENER_STATUS, lambda m: player.person_speaks(m.status == m.HEARING), qos.LATCHED
        )
        self.create_subscription(Speech, names.LIKELY_SPEECH, self._on_likely_speech, qos.LATCHED)
        for job in (player.synthesise, player.play):
            threading.Thread(target=self._work, args=(job, player), daemon=True).start()
        self._publish_status(Playing())

    def _on_speech(self, message: Speech) -> None:
        if self._player:
            # Speech that no page plays would only keep the microphone shut.
            text = "" if self._is_unheard or message.kind == Speech.WARNING else message.text
            self._player.say(message.id, text, message.kind == Speech.HOLD)

    def _on_likely_speech(self, message: Speech) -> None:
        if self._player and not self._is_unheard:
            self._player.expect(message.text.splitlines())

    @property
    def _is_unheard(self) -> bool:
        return self._name == BROWSER and not self._sounds.get_subscription_count()

    def _work(self, job: Callable[[], None], player: Player) -> None:
        try:
            job()
        except Unavailable as error:
            player.close()
            self._mailbox.post(partial(self._give_up, error))
        except Exception as error:
            self._mailbox.fail(error)

    def _publish_status(self, playing: Playing) -> None:
        status = SpeakerStatus.SPEAKING if playing.speaking else SpeakerStatus.IDLE
        message = SpeakerStatus(status=status, text=playing.text, finished_id=playing.finished_id)
        message.since, message.until = to_stamp(playing.since_s), to_stamp(playing.until_s)
        self._status.publish(message)

    def _give_up(self, error: Unavailable) -> None:
        self._problem = sentence("sound_devices.cannot_speak", cause=error)
        self._status.publish(SpeakerStatus(status=SpeakerStatus.UNAVAILABLE, message=self._problem))
        if not is_file(self._name):
            threading.Thread(target=self._wait_for_device, daemon=True).start()

    def _wait_for_device(self) -> None:
        wait_for_device(self._name, "Output", self._player is not None)
        self._mailbox.fail(RestartRequested())


def main() -> None:
    run_node(SpeakerNode)
