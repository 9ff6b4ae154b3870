"""Drawn instruments whose readings are known: seven-segment, dot-matrix and printed, with a camera's faults."""

from dataclasses import dataclass

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from procagent_runtime.io.images import Pixels

SIZE = (640, 360)
FINE = 2  # drawn this much larger, for smooth edges
STYLES = ("segments", "dots", "segments", "print")
UNITS = ("°C", "°F", "g", "kg", "mm", "V", "bar", "psi", "Nm", "rpm")
BRANDS = ("ACME", "ProLine", "DIGITAL", "Model KT-200", "Series 7", "Made in EU")
BUTTONS = ("ON/OFF", "MODE", "ZERO", "TARE", "UNIT")
INKS = (  # and the panel behind each
    ((25, 30, 25), (165, 180, 155)),
    ((255, 50, 40), (25, 10, 10)),
    ((70, 255, 110), (10, 20, 12)),
    ((235, 245, 255), (30, 70, 200)),
    ((20, 20, 20), (240, 170, 60)),
)
LIT = {  # the segments of each sign
    "0": "abcdef", "1": "bc", "2": "abdeg", "3": "abcdg", "4": "bcfg", "5": "acdfg",
    "6": "acdefg", "7": "abc", "8": "abcdefg", "9": "abcdfg", "-": "g",
}  # fmt: skip
SEGMENTS = {  # the ends of each, in a digit that is 1 wide and 2 high
    "a": (0, 0, 1, 0), "b": (1, 0, 1, 1), "c": (1, 1, 1, 2), "d": (0, 2, 1, 2),
    "e": (0, 1, 0, 2), "f": (0, 0, 0, 1), "g": (0, 1, 1, 1),
}  # fmt: skip
DOT_ROWS = {  # the 5 by 7 font of character LCDs, a byte to a row
    "0": "0e11131519110e", "1": "040c040404040e", "2": "0e11010204081f", "3": "1f02040201110e",
    "4": "02060a121f0202", "5": "1f101e0101110e", "6": "0608101e11110e", "7": "1f010204080808",
    "8": "0e11110e11110e", "9": "0e11110f01020c", "-": "0000001f000000", ".": "00000000000c0c",
}  # fmt: skip


@dataclass(frozen=True)
class DrawnDisplay:
    """A picture of an instrument, and what it shows."""

    pixels: Pixels
    style: str
    number: str
    unit: str


def draw_display(seed: int) -> DrawnDisplay:
    dice, style = np.random.default_rng(seed), STYLES[seed % len(STYLES)]
    decimals = int(dice.integers(3))
    number = f"{dice.integers(11, 2000) / 10**decimals * (-1 if dice.random() < 0.25 else 1):.{decimals}f}"
    unit, (ink, panel) = str(dice.choice(UNITS)), INKS[dice.integers(len(INKS))]
    height = FINE * dice.uniform(30, 80)
    shown = Image.new("L", (FINE * SIZE[0], FINE * SIZE[1]))
    pen, left, top = ImageDraw.Draw(shown), FINE * dice.uniform(70, 170), FINE * dice.uniform(110, 170)
    if style == "segments":
        right = _draw_segments(pen, number, left, top, height, dice)
    elif style == "dots":
        right = _draw_dots(pen, number, left, top, height)
    else:
        font = ImageFont.load_default(1.4 * height)
        pen.text((left, top + height), number, 255, font, "ls")
        right = left + font.getlength(number)
    unit_font = ImageFont.load_default(height * dice.uniform(0.55, 1.0))
    pen.text((right + 0.15 * height, top + height), unit, 255, unit_font, "ls")
    window = (
        left - 0.4 * height,
        top - 0.3 * height,
        right + unit_font.getlength(unit) + height / 2,
        top + 1.3 * height,
    )
    image = _instrument(window, panel, dice)
    image.paste(ink, mask=shown)
    return DrawnDisplay(_photographed(np.array(image), dice), style, number, unit)


def _draw_segments(
    pen: ImageDraw.ImageDraw, number: str, left: float, top: float, height: float, dice: np.random.Generator
) -> float:
    """Returns where the number ends. Unlit segments may show faintly, as on a real panel."""
    width, half = height * dice.uniform(0.42, 0.52), height * dice.uniform(0.045, 0.07)
    slant, unlit, space = dice.choice([0, 0.1]), int(dice.choice([0, 18])), 0.36 * height
    for sign in number:
        if sign == ".":
            x = left - space / 2
            pen.ellipse((x - 1.1 * half, top + height - 1.1 * half, x + 1.1 * half, top + height + 1.1 * half), 255)
            continue
        for name, ends in SEGMENTS.items():
            start, end = np.reshape(ends, (2, 2)) * (width, height / 2)
            along = (end - start) / np.linalg.norm(end - start) * half
            start, end, across = start + 0.35 * along, end - 0.35 * along, along[::-1]
            outline = (start, start + along + across, end - along + across, end, end - along - across)
            points = [(left + x + slant * (height - y), top + y) for x, y in (*outline, start + along - across)]
            pen.polygon(points, 255 if name in LIT[sign] else unlit)
        left += width + space
    return float(left - space / 2)


def _draw_dots(pen: ImageDraw.ImageDraw, number: str, left: float, top: float, height: float) -> float:
    pitch = height / 7
    for sign in number:
        rows = np.frombuffer(bytes.fromhex(DOT_ROWS[sign]), np.uint8)
        for row, column in np.argwhere(np.unpackbits(rows[:, None], axis=1)):
            x, y = left + (column - 3) * pitch, top + row * pitch
            pen.rectangle((x, y, x + 0.85 * pitch, y + 0.85 * pitch), 255)
        left += 6 * pitch
    return left


def _instrument(
    window: tuple[float, float, float, float], panel: tuple[int, int, int], dice: np.random.Generator
) -> Image.Image:
    """A case on a bench, with an empty window, a name above it and buttons below."""
    image = Image.new("RGB", (FINE * SIZE[0], FINE * SIZE[1]), tuple(dice.integers(90, 200, 3).tolist()))
    pen, (left, top, right, bottom) = ImageDraw.Draw(image), window
    case, lettering = (("gainsboro", "black"), ("darkslategray", "white"), ("gold", "black"))[dice.integers(3)]
    pen.rounded_rectangle((left - 40, top - 120, max(right, left + 400) + 40, bottom + 130), 30, case)
    pen.rectangle(window, panel, "black", 4)
    font = ImageFont.load_default(FINE * dice.uniform(13, 20))
    pen.text((left, top - 90), str(dice.choice(BRANDS)), lettering, font)
    for place, name in enumerate(dice.choice(BUTTONS, 2, replace=False)):
        pen.text((left + 220 * place, bottom + 55), str(name), lettering, font)
    return image


def _photographed(fine: Pixels, dice: np.random.Generator) -> Pixels:
    """The picture tilted, blurred, unevenly lit and noisy."""
    height, width = fine.shape[:2]
    turn = cv2.getRotationMatrix2D((width / 2, height / 2), dice.uniform(-6, 6), 1)
    tilted = cv2.warpAffine(fine, turn, (width, height), borderMode=cv2.BORDER_REPLICATE)
    small = cv2.GaussianBlur(cv2.resize(tilted, SIZE, interpolation=cv2.INTER_AREA), (0, 0), dice.uniform(0.4, 1.1))
    light = np.linspace(dice.uniform(0.7, 1.1), dice.uniform(0.7, 1.1), SIZE[0])[:, None]
    return np.asarray(np.clip(small * light + dice.normal(0, 3, small.shape), 0, 255), np.uint8)
