"""Draws the overlay: the camera's picture with the run beside it, for viewers that can only show images."""

from functools import cache

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from procagent_runtime.io.images import Pixels, resize
from procagent_runtime.io.text import printable

from .palette import BACK, MARKS, MUTED, TEXT, TRACK, Colour
from .scene import Scene, title_of

WIDTH, HEIGHT = 1000, 540
PICTURE_W, PICTURE_H, HEAD_H = 640, 360, 76
MARGIN, ROW_H = 16, 34
MOST_ROWS = 11
LONGEST = 300


def draw_overlay(scene: Scene, frame: Pixels | None) -> Pixels:
    image = Image.new("RGB", (WIDTH, HEIGHT), BACK)
    pen, headline = ImageDraw.Draw(image), scene.headline()
    _write(pen, (MARGIN, 10), f"{headline.lead}  {headline.count}".upper(), 15, MARKS["now"], PICTURE_W)
    _write(pen, (MARGIN, 30), headline.title, 30, TEXT, PICTURE_W - 2 * MARGIN)
    if frame is None:
        pen.rectangle((0, HEAD_H, PICTURE_W, HEAD_H + PICTURE_H), TRACK)
        _write(pen, (MARGIN, HEAD_H + MARGIN), "No picture", 16, MUTED, PICTURE_W)
    else:
        scale = min(PICTURE_W / frame.shape[1], PICTURE_H / frame.shape[0])
        width, height = (max(1, round(side * scale)) for side in frame.shape[1::-1])
        corner = ((PICTURE_W - width) // 2, HEAD_H + (PICTURE_H - height) // 2)
        image.paste(Image.fromarray(resize(frame, width, height)), corner)
    _draw_steps(pen, scene)
    _draw_words(pen, scene)
    return np.asarray(image)


def _draw_steps(pen: ImageDraw.ImageDraw, scene: Scene) -> None:
    left, right, rows = PICTURE_W + MARGIN, WIDTH - MARGIN, scene.rows()
    _write(pen, (left, 10), scene.procedure.name if scene.procedure else "ProcAgent", 18, MUTED, right - left)
    at = next((i for i, row in enumerate(rows) if row.step is scene.headline().step), 0)
    first = max(0, min(at - MOST_ROWS // 2, len(rows) - MOST_ROWS))
    for place, row in enumerate(rows[first : first + MOST_ROWS]):
        top, colour = 48 + place * ROW_H, MARKS[row.mark]
        pen.ellipse((left, top + 4, left + 12, top + 16), colour)
        _write(pen, (left + 22, top), title_of(row.step), 16, TEXT, right - left - 80)
        pen.text((right, top), f"{row.done}/{row.step.count}", TEXT, _font(16), "ra")
        if (score := scene.scores.get(row.step.id)) is not None:
            pen.rectangle((left + 22, top + 23, right, top + 26), TRACK)
            pen.rectangle((left + 22, top + 23, left + 22 + score * (right - left - 22), top + 26), MARKS["allowed"])


def _draw_words(pen: ImageDraw.ImageDraw, scene: Scene) -> None:
    checking = scene.state.checking if scene.state else None
    timer = f"Timer: {checking.timer.remaining_s} s left   " if checking and checking.timer else ""
    top, room = HEAD_H + PICTURE_H + 8, WIDTH - 2 * MARGIN
    verdict = f"Verifier: {scene.verdict}" if scene.verdict else ""
    _write(pen, (MARGIN, top), timer + verdict, 15, MUTED, room)
    for place, line in enumerate(list(scene.lines)[-3:], 1):
        colour = MARKS["now"] if line.kind == "question" else TEXT if line.who == "agent" else MUTED
        _write(pen, (MARGIN, top + 23 * place), f"{line.who.capitalize()}: {line.text}", 15, colour, room)


def _write(pen: ImageDraw.ImageDraw, at: tuple[int, int], text: str, size: int, colour: Colour, room: int) -> None:
    text, font = printable(text[:LONGEST]), _font(size)
    if (length := font.getlength(text)) > room:
        text = f"{text[: max(0, int(len(text) * room / length) - 4)]}..."
    pen.text(at, text, colour, font)


@cache
def _font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    try:
        return ImageFont.truetype("DejaVuSans.ttf", size)  # it has far more letters than Pillow's own
    except OSError:
        return ImageFont.load_default(size)
