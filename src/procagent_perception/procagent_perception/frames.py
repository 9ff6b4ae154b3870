"""Timed frames, thinned to a rate and kept for a while."""

import logging
import math
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from procagent_runtime.errors import InputError
from procagent_runtime.io.images import Pixels, fit_within
from procagent_runtime.models.profiles import CameraSettings

log = logging.getLogger(__name__)
MOST_CORRUPT_AT_FIRST = 30
# A frame's time, and a function that decodes it. Frames that are thinned out are never converted.
RawFrame = tuple[float, Callable[[], Pixels]]
# Where in a window the verifier's frames are taken.
FRAME_CHOICES = {"late": (0.5, 0.75, 1.0), "spread": (0.0, 0.5, 1.0), "last": (1.0,)}


@dataclass(frozen=True)
class Frame:
    t_s: float
    pixels: Pixels


class Thinner:
    """Passes the first frame in each 1/fps of time. It goes by timestamps, so variable rates do no harm."""

    def __init__(self, fps: float) -> None:
        self._fps = fps
        self._origin_s = 0.0
        self._last_s = math.inf
        self._slot = -1

    def admits(self, t_s: float) -> bool:
        if t_s < self._last_s:  # the first frame, or a bag that has looped
            self._origin_s, self._slot = t_s, -1
        self._last_s = t_s
        slot = math.floor((t_s - self._origin_s) * self._fps + 0.01)
        admitted, self._slot = slot > self._slot, slot
        return admitted


def as_published(raw: Iterable[RawFrame], camera: CameraSettings) -> Iterator[Frame]:
    """A source's frames at the size and rate of the profile, live and offline alike. Corrupt ones are left out."""
    thinner, corrupt, whole = Thinner(camera.fps), 0, False
    failure: InputError | None = None
    for t_s, decode in raw:
        if thinner.admits(t_s):
            try:
                pixels = decode()
            except InputError as error:
                corrupt, failure = corrupt + 1, error
                if not whole and corrupt >= MOST_CORRUPT_AT_FIRST:
                    raise
            else:
                whole = True
                yield Frame(t_s, fit_within(pixels, camera.width))
    if failure and not whole:
        raise failure
    if failure:
        log.warning("%s; %d such frames were left out", failure, corrupt)


def after(raw: Iterable[RawFrame], skipped_s: float) -> Iterator[RawFrame]:
    """Without a recording's first seconds."""
    first_s = None
    for t_s, decode in raw:
        first_s = t_s if first_s is None else first_s
        if t_s - first_s >= skipped_s:
            skipped_s = -math.inf  # its stamps may jump back later
            yield t_s, decode


class NewestFrame:
    """The last frame that was new: neither a repeat, nor a straggler from before it."""

    def __init__(self) -> None:
        self.frame: Frame | None = None
        self.track = 0  # rises when the stamps start again
        self.sequence = 0
        self._straggler_s = math.inf

    def add(self, frame: Frame) -> bool:
        if self.frame and frame.t_s <= self.frame.t_s:
            # One older frame may be out of order. Two that rise are a bag that has looped.
            if not self._straggler_s < frame.t_s < self.frame.t_s:
                self._straggler_s = frame.t_s if frame.t_s < self.frame.t_s else math.inf
                return False
            self.track += 1
        self.frame, self.sequence, self._straggler_s = frame, self.sequence + 1, math.inf
        return True


class RecentFrames:
    """What the verifier can still be asked about."""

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
