"""The frames that a node keeps: the newest one, and those of the last half minute."""

import math
from collections import deque

from procagent_runtime.io.images import Pixels

from .frame import Frame
from .thinning import Thinner

# Where in a window the verifier's frames are taken.
FRAME_CHOICES = {"late": (0.5, 0.75, 1.0), "spread": (0.0, 0.5, 1.0), "last": (1.0,)}


class NewestFrame:
    """The last frame that was new: neither a repeat, nor a straggler from before it."""

    def __init__(self) -> None:
        self.frame: Frame | None = None
        self.track = 0  # rises when the stamps start again
        self.sequence = 0
        self._straggler_s = math.inf

    def add(self, frame: Frame) -> bool:
        """Keeps the frame if it is new, and says whether it was."""
        if self.frame and frame.t_s <= self.frame.t_s:
            # One older frame may be out of order. Two that rise are a bag that has looped.
            if not self._straggler_s < frame.t_s < self.frame.t_s:
                self._straggler_s = frame.t_s if frame.t_s < self.frame.t_s else math.inf
                return False
            self.track += 1
        self.frame, self.sequence, self._straggler_s = frame, self.sequence + 1, math.inf
        return True


class RecentFrames:
    """The last half minute of frames, which the verifier can still be asked about."""

    SPAN_S = 30.0
    FPS = 10.0

    def __init__(self) -> None:
        self._frames: deque[Frame] = deque(maxlen=int(self.SPAN_S * self.FPS))
        self._thinner = Thinner(self.FPS)

    @property
    def newest(self) -> Frame | None:
        return self._frames[-1] if self._frames else None

    def add(self, frame: Frame) -> None:
        if self._frames and frame.t_s < self._frames[-1].t_s:
            self._frames.clear()
        if self._thinner.admits(frame.t_s):
            self._frames.append(frame)
        while frame.t_s - self._frames[0].t_s > self.SPAN_S:
            self._frames.popleft()

    def lead_up(self, frame: Frame, total: int) -> list[Pixels]:
        """The pictures just before that frame which, with it, make up the total."""
        return [other.pixels for other in self._frames if other.t_s < frame.t_s][1 - total :] if total > 1 else []

    def clip(self, end_s: float, length_s: float, count: int) -> list[Frame]:
        """The frames nearest to evenly spaced times up to `end_s`; none if it has none from then."""
        inside = [frame for frame in self._frames if end_s - length_s - 1 / self.FPS <= frame.t_s <= end_s + 0.001]
        wanted = (end_s - length_s * i / (count - 1) for i in reversed(range(count))) if inside else ()
        return [min(inside, key=lambda frame: abs(frame.t_s - t_s)) for t_s in wanted]

    def window(self, start_s: float, end_s: float, choice: str = "late") -> list[Frame]:
        """The frames nearest the chosen places in the window; none if it has none."""
        slack_s = 1 / self.FPS
        inside = [frame for frame in self._frames if start_s - slack_s <= frame.t_s <= end_s + 0.001]
        wanted = (start_s + share * (end_s - start_s) for share in FRAME_CHOICES[choice]) if inside else ()
        return [min(inside, key=lambda frame: abs(frame.t_s - t_s)) for t_s in wanted]
