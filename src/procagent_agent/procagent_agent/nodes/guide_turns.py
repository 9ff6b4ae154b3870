"""Utterances about a guide, taken one at a time: each waits until the control before it has shown its effect."""

import json
import time
from collections import deque
from collections.abc import Callable
from dataclasses import replace

from rclpy.node import Node

from procagent_agent.dialogue.effects import Command, Effect, Heard, Query, Say, Tone, Used
from procagent_agent.routing.intents import VISUAL, Intent
from procagent_msgs.msg import ToolCall, Turn
from procagent_runtime.ros import names, qos

MOST_WAITING = 50
CONTROL_S = 10.0
TOOLS = {
    Intent.NEXT: ("workflow__advance", {"skip": False}),
    Intent.SKIP: ("workflow__advance", {"skip": True}),
    Intent.RESTART: ("workflow__restart", {}),
    Intent.STOP: ("workflow__reset", {}),
}


class Turns:
    def __init__(self, node: Node, take: Callable[[Heard], None]) -> None:
        self._node, self._take = node, take
        self._waiting: deque[Heard] = deque()
        self._flooded = False
        self._open: Turn | None = None
        self._control_until_s = 0.0
        self._turns = node.create_publisher(Turn, names.TURNS, qos.EVENTS)

    def add(self, heard: Heard, on_flood: Callable[[], object]) -> None:
        self._flooded &= bool(self._waiting)
        if len(self._waiting) < MOST_WAITING:
            self._waiting.append(heard)
        elif not self._flooded:
            self._flooded = True
            on_flood()

    def clear(self) -> None:
        self._waiting.clear()

    def controlling(self, under_way: bool) -> None:
        self._control_until_s = time.monotonic() + CONTROL_S if under_way else 0.0

    def note(self, effect: Effect) -> None:
        if self._open is None:
            return
        match effect:
            case Say() if effect.tone is not Tone.HOLD:
                self._open.reply = f"{self._open.reply} {effect.text}".strip()
            case Command() if effect.intent in TOOLS:
                self._called(*TOOLS[effect.intent])
            case Query() if effect.intent in VISUAL:
                self._called("current_view", {"question": effect.text})
            case Used():
                self._called(effect.tool, {})

    def advance(self, routing: bool, answering: bool) -> None:
        """A slow answer holds nothing up: the next utterance cancels it."""
        if routing or time.monotonic() < self._control_until_s:
            return
        if self._open and (self._waiting or not answering):
            self._open.header.stamp = self._node.get_clock().now().to_msg()
            self._turns.publish(self._open)
            self._open = None
        if self._waiting:
            heard = self._waiting.popleft()
            self._open = Turn(text=heard.text)
            # Lines that are typed in a row mean one thing after another.
            self._take(heard if heard.spoken else replace(heard, began_s=time.time()))

    def _called(self, name: str, arguments: object) -> None:
        assert self._open is not None
        self._open.calls = [*self._open.calls, ToolCall(name=name, arguments=json.dumps(arguments, ensure_ascii=False))]
