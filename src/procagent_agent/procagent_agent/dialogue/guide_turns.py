"""Turn taking while a guide is replayed."""

import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from procagent_agent.routing.intents import VISUAL, Intent

from .effects import Command, Effect, Heard, Query, Say, Tone, Used

MOST_WAITING = 50
CONTROL_S = 10.0
TOOLS = {
    Intent.NEXT: ("workflow__advance", {"skip": False}),
    Intent.SKIP: ("workflow__advance", {"skip": True}),
    Intent.RESTART: ("workflow__restart", {}),
    Intent.STOP: ("workflow__reset", {}),
}


@dataclass
class Turn:
    """The record of one utterance: the reply, and the name and arguments of each tool that was used for it."""

    text: str
    reply: str = ""
    calls: list[tuple[str, object]] = field(default_factory=list)


class GuideTurns:
    """Hands utterances to `take` one at a time, and each finished turn to `record`.

    An utterance waits until the control before it has shown its effect.
    """

    def __init__(self, take: Callable[[Heard], None], record: Callable[[Turn], None]) -> None:
        self._take, self._record = take, record
        self._waiting: deque[Heard] = deque()
        self._flooded = False
        self._open: Turn | None = None
        self._control_until_s = 0.0

    def add(self, heard: Heard, on_flood: Callable[[], object]) -> None:
        """Queues an utterance. One that finds the queue full is dropped, and `on_flood` is called once."""
        self._flooded &= bool(self._waiting)
        if len(self._waiting) < MOST_WAITING:
            self._waiting.append(heard)
        elif not self._flooded:
            self._flooded = True
            on_flood()

    def clear(self) -> None:
        self._waiting.clear()

    def controlling(self, under_way: bool) -> None:
        """Notes that a control has been sent, or that it has shown its effect."""
        self._control_until_s = time.monotonic() + CONTROL_S if under_way else 0.0

    def note(self, effect: Effect) -> None:
        """Adds an effect to the record of the open turn."""
        if self._open is None:
            return
        match effect:
            case Say() if effect.tone is not Tone.HOLD:
                self._open.reply = f"{self._open.reply} {effect.text}".strip()
            case Command() if effect.intent in TOOLS:
                self._open.calls.append(TOOLS[effect.intent])
            case Query() if effect.intent in VISUAL:
                self._open.calls.append(("current_view", {"question": effect.text}))
            case Used():
                self._open.calls.append((effect.tool, {}))

    def advance(self, routing: bool, answering: bool) -> None:
        """Closes the open turn and takes the next, if it can. A slow answer holds nothing up: it is cancelled."""
        if routing or time.monotonic() < self._control_until_s:
            return
        if self._open and (self._waiting or not answering):
            self._record(self._open)
            self._open = None
        if self._waiting:
            heard = self._waiting.popleft()
            self._open = Turn(text=heard.text)
            # Lines that are typed in a row mean one thing after another.
            self._take(heard if heard.spoken else replace(heard, began_s=time.time()))
