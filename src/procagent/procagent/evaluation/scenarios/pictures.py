"""The drawn images that scenarios and caption cases describe."""

from collections.abc import Iterable
from typing import Annotated, Literal

import numpy as np
from PIL import Image, ImageColor, ImageDraw, ImageFont
from pydantic import AfterValidator, Field

from procagent_runtime.io.images import Pixels


def _known(colour: str) -> str:
    ImageColor.getrgb(colour)
    return colour


Colour = Annotated[str, AfterValidator(_known)]
Name = Annotated[str, Field(pattern=r"^\w[\w .-]{0,80}$")]  # it becomes part of a file's name
Edge = Annotated[int, Field(ge=-10_000, le=10_000)]
Shape = tuple[Literal["rectangle", "ellipse"], Colour, Edge, Edge, Edge, Edge]


def draw_scene(rectangle: str, text: str) -> Pixels:
    """A white picture with a rectangle of that colour, if one is named, and the text."""
    image = Image.new("RGB", (640, 480), "white")
    pen = ImageDraw.Draw(image)
    if rectangle:
        pen.rectangle((120, 100, 520, 380), fill=rectangle)
    pen.multiline_text((40, 40), text, fill="black", font=ImageFont.load_default(42))
    return np.array(image)


def draw_shapes(shapes: Iterable[Shape]) -> Pixels:
    image = Image.new("RGB", (512, 384), "white")
    for kind, colour, x0, y0, x1, y1 in shapes:
        getattr(ImageDraw.Draw(image), kind)((min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1)), fill=colour)
    return np.array(image)
