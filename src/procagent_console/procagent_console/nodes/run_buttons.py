"""The buttons and the value field of the Run place."""

import time
from collections.abc import Callable

from procagent_console.views.scene import Scene
from procagent_console.web.protocol import Control, GiveValue
from procagent_msgs import srv
from procagent_runtime.io.text import printable
from procagent_runtime.language import sentence
from procagent_runtime.ros import names
from procagent_runtime.ros.node import BaseNode
from procagent_runtime.ros.requests import Requests

from .run_client import DEADLINE_S, Refuse

BOUNCE_S = 0.6  # a double click, a pedal that bounces, or two people who press at once
WORDS = {
    "yes": "console.says_yes",
    "no": "console.says_no",
    "done": "console.says_done",
    "skip": "console.says_skip",
    "undo": "console.says_undo",
    "pause": "console.says_pause",
    "resume": "console.says_resume",
    "help": "console.says_help",
}


class RunButtons:
    """A button says its words to the agent, so it is checked and answered just as speech is.

    Calls       task/give_value
    """

    def __init__(self, node: BaseNode, scene: Scene, say: Callable[[str], object]) -> None:
        self._scene, self._say = scene, say
        self._values = Requests(node, srv.GiveValue, names.GIVE_VALUE, DEADLINE_S)
        self._last: tuple[object, float] = (None, 0.0)

    def press(self, request: Control, refuse: Refuse) -> None:
        # Pause turns into Resume under the finger.
        if self._bounces("pause" if request.control == "resume" else request.control):
            return
        question = self._scene.question
        if request.control in ("yes", "no") and request.question != (str(question.id) if question else None):
            refuse(sentence("console.question_gone"))
        else:
            self._say(sentence(WORDS[request.control]))

    def give(self, request: GiveValue, refuse: Refuse) -> None:
        def on_response(response: srv.GiveValue.Response | None) -> None:
            if response is None or response.code != response.OK:
                refuse(response.message if response else sentence("console.no_service"))

        if not self._bounces(request):
            self._values.send(srv.GiveValue.Request(step=request.step, value=printable(request.text)), on_response)

    def _bounces(self, press: object) -> bool:
        if press == self._last[0] and time.monotonic() - self._last[1] < BOUNCE_S:
            return True
        self._last = (press, time.monotonic())
        return False
