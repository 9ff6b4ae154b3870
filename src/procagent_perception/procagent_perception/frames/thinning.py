"""Brings a source's frames to the rate and size of the profile."""

import logging
import math
from collections.abc import Iterable, Iterator

from procagent_runtime.errors import InputError
from procagent_runtime.io.images import fit_within
from procagent_runtime.models.profiles import CameraSettings

from .frame import Frame, RawFrame

log = logging.getLogger(__name__)
MOST_CORRUPT_AT_FIRST = 30


class Thinner:
    """Passes the first frame in each 1/fps of time. It goes by timestamps, so variable rates do no harm."""

    def __init__(self, fps: float) -> None:
        self._fps = fps
        self._origin_s = 0.0
        self._last_s = math.inf
        self._slot = -1

    def admits(self, t_s: float) -> bool:
        """Whether to keep the frame of that time."""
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
    """A recording without its first seconds."""
    first_s = None
    for t_s, decode in raw:
        first_s = t_s if first_s is None else first_s
        if t_s - first_s >= skipped_s:
            skipped_s = -math.inf  # its stamps may jump back later
            yield t_s, decode
