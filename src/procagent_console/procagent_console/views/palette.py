"""The colours of the overlay and the markers."""

from .scene import Mark

Colour = tuple[int, int, int]
BACK: Colour = (20, 24, 29)
TEXT: Colour = (236, 238, 240)
MUTED: Colour = (150, 160, 172)
TRACK: Colour = (48, 56, 66)
MARKS: dict[Mark, Colour] = {
    "waiting": (84, 94, 106),
    "allowed": (74, 140, 214),
    "now": (240, 178, 62),
    "done": (72, 178, 124),
    "owed": (226, 88, 80),
    "left_out": (150, 126, 190),
    "not_needed": (84, 92, 102),
}
