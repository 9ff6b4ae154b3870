"""Timed frames, and what every consumer does with them: thinning, buffering, and noticing a still scene."""

from .buffers import FRAME_CHOICES, NewestFrame, RecentFrames
from .frame import Frame, RawFrame
from .stillness import Stillness
from .thinning import Thinner, after, as_published

__all__ = [
    "FRAME_CHOICES",
    "Frame",
    "NewestFrame",
    "RawFrame",
    "RecentFrames",
    "Stillness",
    "Thinner",
    "after",
    "as_published",
]
