"""What the agent has said, and for how long each part of it is worth saying aloud."""

import itertools
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

from .effects import Effect, Retract, Say, Tone
from .session_context import Role

LINES_KEPT = 50
IDS = itertools.count(time.time_ns() // 1000)  # so they keep rising when the node is started again


@dataclass(frozen=True)
class Line:
    """One piece of speech."""

    say: Say
    of_step: bool  # it holds only while the person keeps to this step


class SpokenLines:
    """Numbers the agent's speech, adds it to the conversation, and retracts what has gone out of date."""

    def __init__(self, turns: deque[tuple[Role, str]]) -> None:
        self._turns = turns
        self._unretracted: deque[Line] = deque(maxlen=LINES_KEPT)
        self.last: list[Line] = []  # what "repeat" means; empty once that is out of date

    def say(self, tone: Tone, text: str, of_step: bool = False, continues: bool = False) -> Say:
        """The effect that says a text. One that `continues` is a further sentence of the same answer."""
        line = Line(Say(next(IDS), tone, text), of_step)
        self._unretracted.append(line)
        if tone is not Tone.HOLD:
            if continues and self._turns and self._turns[-1][0] is Role.ASSISTANT:
                text = f"{self._turns.pop()[1]} {text}"
            self._turns.append((Role.ASSISTANT, text))
            self.last = [*self.last, line] if continues else [line]
        return line.say

    def new_turn(self) -> list[Effect]:
        """Cuts off all speech but the run's summary, because the person has spoken."""
        return self._retract(lambda line: line.say.tone is not Tone.SUMMARY, at_once=True)

    def hush(self) -> list[Effect]:
        """Cuts off answers and instructions, but not what is said of an injury or a mistake."""
        return self._retract(lambda line: line.say.tone not in (Tone.SUMMARY, Tone.GUIDANCE), at_once=True)

    def new_step(self) -> list[Effect]:
        """Retracts what held only for the step before."""
        if any(line.of_step or line.say.tone is Tone.GUIDANCE for line in self.last):
            self.last = []
        return self._retract(lambda line: line.of_step, at_once=False)

    def end_of(self, tone: Tone) -> list[Effect]:
        """Retracts all speech in this tone."""
        if any(line.say.tone is tone for line in self.last):
            self.last = []
        return self._retract(lambda line: line.say.tone is tone, at_once=False)

    def _retract(self, stale: Callable[[Line], bool], at_once: bool) -> list[Effect]:
        ids = tuple(line.say.id for line in self._unretracted if stale(line))
        self._unretracted = deque((line for line in self._unretracted if not stale(line)), maxlen=LINES_KEPT)
        return [Retract(ids, at_once)] if ids else []
