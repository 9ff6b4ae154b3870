"""The scenario node: stands in for the camera and the person while a scenario plays.

Publishes   camera/image, dialogue/utterance
Subscribes  dialogue/speech, dialogue/turns, verifier/readings
"""

import json

from sensor_msgs.msg import Image

from procagent.evaluation.scenarios.player import Reply, ScenarioPlayer
from procagent_msgs.msg import Reading, Speech, Turn, Utterance
from procagent_runtime.io.images import Pixels
from procagent_runtime.ros import names, qos
from procagent_runtime.ros.frames import to_image
from procagent_runtime.ros.node import BaseNode
from procagent_runtime.ros.process import Stop
from procagent_runtime.ros.stamps import to_seconds

FPS = 4


class ScenarioNode(BaseNode):
    """Shows a scenario's pictures and says its lines, and passes the graph's replies back to it."""

    def __init__(self, play: ScenarioPlayer) -> None:
        super().__init__("scenario")
        self._play = play
        self._pixels: Pixels | None = None
        self._shown_s = 0.0
        self._images = self.create_publisher(Image, names.IMAGE, qos.FRAMES_OUT)
        self._utterances = self.create_publisher(Utterance, names.UTTERANCE, qos.EVENTS)
        self.create_subscription(Speech, names.SPEECH, lambda message: play.on_speech(message.text), qos.TRANSCRIPT)
        self.create_subscription(Reading, names.READINGS, self._on_reading, qos.EVENTS)
        self.create_subscription(Turn, names.TURNS, self._on_turn, qos.EVENTS)
        self.create_timer(1 / FPS, self._feed)
        self.create_timer(0.05, self._proceed)

    def show(self, pixels: Pixels) -> None:
        self._pixels, self._shown_s = pixels, self.now_s()
        self._feed()

    def say(self, text: str) -> None:
        self._utterances.publish(Utterance(text=text))

    def _feed(self) -> None:
        if self._pixels is not None:
            self._images.publish(to_image(self._pixels, self.now_s(), "scenario"))

    def _proceed(self) -> None:
        if self._utterances.get_subscription_count() and not self._play.proceed(self):
            raise Stop(0)

    def _on_reading(self, message: Reading) -> None:
        self._play.on_answer(message.question, message.answer, to_seconds(message.header.stamp) >= self._shown_s)

    def _on_turn(self, message: Turn) -> None:
        calls = message.calls
        self._play.on_reply(Reply(message.reply, [c.name for c in calls], [json.loads(c.arguments) for c in calls]))
