"""Keeps the agent from hearing itself, and still lets the person cut in."""

from collections import deque
from difflib import SequenceMatcher
from enum import Enum, auto

import numpy as np

from procagent_agent.wording.words import words_in
from procagent_runtime.language import word_list

from .audio import FRAME_S, Samples

SENTENCES_KEPT = 8
ALIKE = 0.6
LOUDER = 2.0  # than the loudest of its own voice, for sound to be the person's
LOUD_FRAMES = 2
LEARNING_S = 1.5  # of its own voice, before it knows how loud that comes back
SWELLING_S = 0.4
HALF_LIFE_S = 30.0  # of that knowledge, in seconds of its own speech, since the volume may be turned down


class Gate(Enum):
    """How a frame is listened to."""

    OPEN = auto()
    RINGING = auto()  # it may hold the end of the agent's voice, so it is kept, but begins no utterance
    SHUT = auto()  # the agent is speaking
    OFF = auto()  # the talk button is not held


class EchoGate:
    """Knows when the agent was speaking, what it said and how loud. `sounding` may be called from another thread."""

    def __init__(self, tail_s: float, barge_in: bool) -> None:
        self._tail_s, self._barge_in = tail_s, barge_in
        self._said: tuple[tuple[float, float, str], ...] = ()
        self._own_level = self._learnt_s = 0.0
        self._recent: deque[float] = deque()  # levels that are not yet known to be its own
        self._loud_frames = 0  # in a row

    def sounding(self, since_s: float, until_s: float, text: str) -> None:
        """Notes a sentence's start and expected end, so the gate opens even if the speaker dies.

        A later call with the same start corrects the end.
        """
        earlier = (said for said in self._said if said[0] != since_s)
        self._said = tuple(deque((*earlier, (since_s, until_s, text)), SENTENCES_KEPT))

    def state(self, t_s: float, frame: Samples, is_hearing: bool = False) -> Gate:
        """The gate for the frame that ends at `t_s`. `is_hearing` says that the person's utterance is under way."""
        if self._barge_in or not self._during(t_s, t_s):
            return Gate.OPEN
        is_speaking, level = self._is_speaking(t_s), float(np.sqrt(np.mean(frame**2)))
        if self._learnt_s >= LEARNING_S and level > LOUDER * self._own_level:
            self._loud_frames += 1
            if self._loud_frames >= LOUD_FRAMES:
                self._recent.clear()  # they were the start of the person's words
                return Gate.OPEN
        else:
            self._loud_frames = 0
            if is_speaking and not is_hearing:
                self._learn(level)
        return Gate.SHUT if is_speaking else Gate.RINGING

    def _learn(self, level: float) -> None:
        """A level counts only a while later, since a person's voice swells too, and would raise the bar for itself."""
        self._recent.append(level)
        if self._learnt_s < LEARNING_S or len(self._recent) * FRAME_S > SWELLING_S:
            self._own_level = max(self._recent.popleft(), self._own_level * 0.5 ** (FRAME_S / HALF_LIFE_S))
        self._learnt_s += FRAME_S

    def is_echo(self, text: str, began_s: float, ended_s: float) -> bool:
        """Whether these are the agent's own words, leaked through an echo canceller or ringing in a loud room."""
        heard, said = words_in(text), words_in(" ".join(self._during(began_s - self._tail_s, ended_s)))
        if not (self._is_speaking(began_s) or self._during(began_s + self._tail_s, ended_s)):
            # After the agent has finished, only its very last words can still be ringing.
            return len(heard) > 1 and said[-len(heard) :] == heard
        blocks = SequenceMatcher(None, heard, said, autojunk=False).get_matching_blocks()
        is_answer = bool(heard) and heard[0] in word_list("yes_no.never_an_echo")
        is_own = not is_answer and sum(block.size for block in blocks) > ALIKE * len(heard)
        self._own_level = min(1.0, self._own_level * LOUDER) if is_own else self._own_level  # louder than was thought
        return is_own

    def _is_speaking(self, t_s: float) -> bool:
        return any(since_s <= t_s <= until_s for since_s, until_s, _ in self._said)

    def _during(self, start_s: float, end_s: float) -> list[str]:
        return [text for since_s, until_s, text in self._said if since_s <= end_s and start_s <= until_s + self._tail_s]
