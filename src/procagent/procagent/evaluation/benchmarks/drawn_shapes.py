"""Drawn scenes of two shapes, with questions whose answers are known."""

import re
from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageDraw

from procagent_runtime.io.images import Pixels

from .drawn_displays import SIZE

COLOURS = ("red", "green", "blue", "yellow", "purple", "orange")
SIDES = {"circle": 60, "square": 4, "triangle": 3}


@dataclass(frozen=True)
class Quiz:
    """A question about a picture, and the one of `options` that answers it."""

    question: str
    answer: str
    options: tuple[str, ...]

    def is_answered_by(self, text: str) -> bool:
        """Whether the first option that the text names is the right one."""
        first = re.search("|".join(self.options), text.lower())
        return bool(first and first[0] == self.answer)


def draw_shape_scene(seed: int) -> tuple[Pixels, list[Quiz]]:
    dice = np.random.default_rng(seed)
    colours, shapes = (dice.choice(names, 2, replace=False).tolist() for names in (COLOURS, list(SIDES)))
    pen = ImageDraw.Draw(image := Image.new("RGB", SIZE, "gainsboro"))
    for middle, colour, shape in zip((170, 470), colours, shapes, strict=True):
        circle = (middle + dice.uniform(-60, 60), dice.uniform(90, 270), dice.uniform(25, 80))
        pen.regular_polygon(circle, SIDES[shape], fill=colour)
    asked, side = int(dice.integers(2)), int(dice.integers(2))
    return np.array(image), [
        Quiz(f"What colour is the {shapes[asked]}?", colours[asked], COLOURS),
        Quiz(f"What is the {colours[1 - asked]} shape?", shapes[1 - asked], tuple(SIDES)),
        Quiz(f"What colour is the shape on the {('left', 'right')[side]}?", colours[side], COLOURS),
    ]
