"""What was really seen, as opposed to believed. It decides the basis that the report gives for each step."""

import math
from collections import deque

from procagent_fsm.history.step_history import Entries
from procagent_fsm.model.events import Basis

from .durations import TICK_S

RECALL_S = 120.0
HANDOVER_S = 1.0  # the newest repetition is decided on after it began, while the one before was still in hand


class SeenSteps:
    """The steps that the proposer favoured or the verifier confirmed in the last two minutes."""

    def __init__(self) -> None:
        self._seen: deque[tuple[float, int, Basis]] = deque(maxlen=int(RECALL_S / TICK_S))

    def add(self, t_s: float, step: int, basis: Basis) -> None:
        while self._seen and self._seen[-1][0] > t_s:  # the clock has jumped back
            self._seen.pop()
        self._seen.append((t_s, step, basis))

    def clear(self) -> None:
        self._seen.clear()

    def basis(self, step: int, earlier: Entries, now_s: float, newest: bool) -> Basis:
        """The best evidence for a repetition that follows `earlier`. What was seen of an earlier one does not count."""
        since_s = max((entry.began_s for entry in earlier if entry.began_s < now_s), default=-math.inf)
        for entry in earlier:
            if entry.step == step:
                ended_s = now_s if entry.done_s is None else min(entry.done_s, now_s)
                since_s = max(since_s, ended_s - HANDOVER_S * newest)
        found = {basis for t_s, seen, basis in self._seen if seen == step and t_s > since_s}
        return Basis.VERIFIED if Basis.VERIFIED in found else Basis.SEEN if found else Basis.INFERRED
