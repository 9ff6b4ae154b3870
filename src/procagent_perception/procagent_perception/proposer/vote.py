"""The paper's sliding-window vote, with the window in seconds so that it holds at any frame rate."""

import math
from collections import Counter, deque
from dataclasses import dataclass


@dataclass(frozen=True)
class Majority:
    """The outcome of one vote."""

    step: int | None  # None: the majority is for nothing, or there is none
    share: float
    window_start_s: float


class WindowVote:
    """A majority vote, by default every half window, as the paper's is with 30 frames and a stride of 15."""

    def __init__(self, window_s: float, stride_s: float | None = None) -> None:
        self._window_s, self._stride_s = window_s, stride_s or window_s / 2
        self._frames: deque[tuple[float, int | None]] = deque()
        self._due_s = math.inf

    def add(self, t_s: float, step: int | None) -> Majority | None:
        """Counts a frame's favourite step, and gives the outcome if a vote is due."""
        if not self._frames or t_s < self._frames[-1][0]:
            self._frames.clear()
            self._due_s = t_s + self._window_s
        self._frames.append((t_s, step))
        slack_s = 0.001  # stamps are rounded on their way through messages
        while len(self._frames) > 1 and t_s - self._frames[0][0] > self._window_s - slack_s:
            self._frames.popleft()
        if t_s < self._due_s - slack_s:
            return None
        self._due_s += self._stride_s * (1 + (t_s + slack_s - self._due_s) // self._stride_s)
        winner, votes = Counter(choice for _, choice in self._frames).most_common(1)[0]
        share = votes / len(self._frames)
        return Majority(winner if share > 0.5 else None, share, t_s - self._window_s)
