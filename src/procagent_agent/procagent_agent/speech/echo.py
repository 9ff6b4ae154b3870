"""Keeps the agent from hearing itself."""

from collections import deque
from difflib import SequenceMatcher

from procagent_agent.wording.words import words_in
from procagent_runtime.language import word_list

SENTENCES_KEPT = 8
ALIKE = 0.6


class EchoGate:
    """Knows when the agent was speaking, and what it said. `sounding` may be called from another thread."""

    def __init__(self, tail_s: float, barge_in: bool) -> None:
        self._tail_s, self._barge_in = tail_s, barge_in
        self._said: tuple[tuple[float, float, str], ...] = ()

    def sounding(self, since_s: float, until_s: float, text: str) -> None:
        """Notes a sentence's start and expected end, so the gate opens even if the speaker dies.

        A later call with the same start corrects the end.
        """
        earlier = (said for said in self._said if said[0] != since_s)
        self._said = tuple(deque((*earlier, (since_s, until_s, text)), SENTENCES_KEPT))

    def is_shut(self, t_s: float) -> bool:
        return not self._barge_in and bool(self._during(t_s, t_s))

    def is_echo(self, text: str, began_s: float, ended_s: float) -> bool:
        """Whether these are the agent's own words, leaked through an echo canceller or ringing in a loud room."""
        heard, said = words_in(text), words_in(" ".join(self._during(began_s - self._tail_s, ended_s)))
        if not self._during(began_s + self._tail_s, ended_s):
            # After the agent has finished, only its very last words can still be ringing.
            return len(heard) > 1 and said[-len(heard) :] == heard
        blocks = SequenceMatcher(None, heard, said, autojunk=False).get_matching_blocks()
        is_answer = bool(heard) and heard[0] in word_list("yes_no.never_an_echo")
        return not is_answer and sum(block.size for block in blocks) > ALIKE * len(heard)

    def _during(self, start_s: float, end_s: float) -> list[str]:
        return [text for since_s, until_s, text in self._said if since_s <= end_s and start_s <= until_s + self._tail_s]
