"""A picture with its time."""

from collections.abc import Callable
from dataclasses import dataclass

from procagent_runtime.io.images import Pixels

# A frame's time, and a function that decodes it. Frames that are thinned out are never converted.
RawFrame = tuple[float, Callable[[], Pixels]]


@dataclass(frozen=True)
class Frame:
    """An RGB picture and its time."""

    t_s: float
    pixels: Pixels
