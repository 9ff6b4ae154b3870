"""The agent's clients of the task model's services."""

from collections.abc import Callable
from typing import Any

from rclpy.node import Node

from procagent_agent.dialogue.effects import Act, Claim, Command, GiveValue, Reply, TakeBack
from procagent_agent.routing.intents import Intent
from procagent_agent.routing.timer_requests import SetTimer
from procagent_msgs import srv
from procagent_runtime.ros import names
from procagent_runtime.ros.requests import Requests

DEADLINE_S = 5.0
COMMANDS = {
    Intent.NEXT: names.NEXT,
    Intent.SKIP: names.SKIP,
    Intent.RESTART: names.RESTART,
    Intent.STOP: names.STOP,
    Intent.UNDO: names.UNDO,
    Intent.PAUSE: names.PAUSE,
    Intent.RESUME: names.RESUME,
}
TYPES = dict.fromkeys(COMMANDS.values(), srv.Control) | {
    names.ANSWER: srv.Answer,
    names.CORRECT: srv.Correct,
    names.GIVE_VALUE: srv.GiveValue,
    names.TAKE_BACK: srv.TakeBack,
    names.SET_TIMER: srv.SetTimer,
}


class Controls:
    """Sends the dialogue's acts and replies. `on_response` gets each response, or None if there is none."""

    def __init__(self, node: Node, on_response: Callable[[Any], None]) -> None:
        self._clients = {name: Requests(node, kind, name, DEADLINE_S) for name, kind in TYPES.items()}
        self._on_response = on_response

    def send(self, effect: Act | Reply, run_id: str, visit: int) -> None:
        match effect:
            case Reply():
                self._call(names.ANSWER, question_id=effect.question_id, yes=effect.yes)
            case Claim():
                self._call(names.CORRECT, step=effect.step, count=effect.count)
            case GiveValue():
                self._call(names.GIVE_VALUE, step=effect.step, value=effect.text)
            case TakeBack():
                self._call(names.TAKE_BACK, step=effect.step, times=effect.times)
            case SetTimer():
                self._call(names.SET_TIMER, seconds=effect.seconds or 0)
            case Command(intent=Intent.CORRECT):
                self._call(names.CORRECT)
            case Command():
                is_of_step = effect.intent in (Intent.NEXT, Intent.SKIP)
                self._call(COMMANDS[effect.intent], run_id=run_id, visit=visit if is_of_step else 0)

    def _call(self, name: str, **fields: object) -> None:
        self._clients[name].send(TYPES[name].Request(**fields), self._on_response)
