"""Renders a take in which a small assembly grows by one brick a step, always with the same movement of the hands."""

import argparse
from pathlib import Path
from typing import Any, cast

import cv2
import numpy as np
from numpy.typing import NDArray

from .drawing import HEIGHT, WIDTH
from .output import mark_as_rendered, write_rendered

FPS = 15
TABLE = (1200, 800)  # width and height, in pixels at the camera's usual distance
MAT, TRAY = np.array([600.0, 400.0]), np.array([900.0, 360.0])
STUD, ROW = 9, 11
COLOURS = [(190, 35, 35), (30, 120, 55), (35, 70, 170), (235, 200, 40), (240, 240, 235), (30, 30, 32)]
# Shares of a step at which the hands reach the tray, leave it, reach the assembly and leave it.
AT_TRAY, FROM_TRAY, AT_WORK, FROM_WORK = 0.3, 0.42, 0.62, 0.88

Image = NDArray[np.uint8]


class BrickTake:
    """One take. `design` picks the assembly and its mat; `seed` picks the timing, table, camera and light."""

    def __init__(self, seed: int, design: int = 0, steps: int = 7, head_worn: bool = True) -> None:
        plan, random = np.random.default_rng([0, design]), np.random.default_rng([1, design, seed])
        self._seed, self._head_worn = seed, head_worn
        self._bricks = _design_bricks(plan, steps)
        self._table = _draw_table(plan, random)
        bounds = 1.5 + np.cumsum([0, *random.uniform(6, 10, steps)])
        self.spans = [(float(bounds[step]), float(bounds[step + 1])) for step in range(steps)]
        self.duration_s = float(bounds[-1]) + 2.5
        # The hands push the assembly a little at each step, and stir the parts in the tray.
        self._places = MAT + random.uniform(-30, 30, 2) + random.normal(0, 5, (steps + 1, 2))
        self._parts = TRAY + random.uniform(-55, 55, (40, 2)) + random.normal(0, 3, (steps + 1, 40, 2))
        self._aim = MAT + random.uniform(-50, 50, 2)
        self._zoom, self._roll, self._tilt = random.uniform((0.85, -8, 0.85), (1.25, 8, 1.0))
        self._sway = random.uniform((0.2, 0), (1.2, 2 * np.pi), (4, 3, 2))
        self._skin = (np.array([225, 170, 140]) * random.uniform(0.5, 1)).tolist()
        self._saturation, self._gamma = random.uniform((0.7, 0.75), (1.15, 1.35)).tolist()
        slope = np.linspace(-1, 1, WIDTH)[None, :, None] * random.uniform(-0.15, 0.15, 3)
        self._light = (random.uniform(0.6, 1.05) * random.uniform(0.85, 1.1, 3) + slope).astype(np.float32)

    def draw(self, t_s: float) -> Image:
        """The RGB frame at a time."""
        step = sum(end <= t_s for _, end in self.spans[:-1])
        start, end = self.spans[step]
        phase = (t_s - start) / (end - start)
        built = step + (phase > (AT_WORK + FROM_WORK) / 2)
        table = self._table.copy()
        for index, part in enumerate(self._parts[step + (phase > AT_TRAY)]):
            _draw_brick(table, part, 2, COLOURS[index % len(COLOURS)])
        for column, row, studs, colour in self._bricks[:built]:
            _draw_brick(table, self._places[built] + (column * STUD, -row * ROW), studs, COLOURS[colour])
        self._draw_hands(table, phase, self._places[built] + (2 * STUD, -ROW))
        seen = cv2.warpAffine(table, self._camera(t_s, phase), (WIDTH, HEIGHT), borderMode=cv2.BORDER_REPLICATE)
        grey = cv2.cvtColor(cv2.cvtColor(seen, cv2.COLOR_RGB2GRAY), cv2.COLOR_GRAY2RGB)
        seen = cv2.addWeighted(seen, self._saturation, grey, 1 - self._saturation, 0)
        seen = cv2.LUT(seen, (255 * np.linspace(0, 1, 256) ** self._gamma).astype(np.uint8))
        noise = np.random.default_rng([self._seed, round(t_s * 1000)]).standard_normal((HEIGHT, WIDTH, 1), np.float32)
        image = np.clip(cv2.GaussianBlur(seen, (0, 0), 0.8) * self._light + 3 * noise, 0, 255).astype(np.uint8)
        return mark_as_rendered(image)

    def _draw_hands(self, table: Image, phase: float, work: NDArray[Any]) -> None:
        phases = (0.12, AT_TRAY, FROM_TRAY, AT_WORK, FROM_WORK, 0.98)
        for side in (-1, 1):
            rest, grip = MAT + np.array([side * 150, 170]), work + np.array([side * 8, 0])
            fetch = TRAY if side > 0 else rest
            path = np.array([rest, fetch, fetch, grip, grip, rest])
            tip = np.array([np.interp(phase, phases, axis) for axis in path.T]) + 3 * np.sin(phase * 40 + side)
            palm = tip + np.array([side * 60, 45])
            cv2.line(table, _point(palm), _point(palm + np.array([side * 120, 300])), self._skin, 75, cv2.LINE_AA)
            for finger in range(4):
                shade = [value * (1 - 0.07 * finger) for value in self._skin]
                fingertip = tip + np.array([side * 7, 14]) * (finger - 1)
                cv2.line(table, _point(palm), _point(fingertip), shade, 18, cv2.LINE_AA)

    def _camera(self, t_s: float, phase: float) -> NDArray[np.float64]:
        aim, zoom, roll = self._aim, self._zoom, self._roll
        if self._head_worn:
            sway = np.sin(self._sway[..., 0] * t_s + self._sway[..., 1]).mean(axis=1)
            glance = np.interp(phase, (0.12, AT_TRAY, FROM_TRAY, AT_WORK), (0, 1, 1, 0))
            aim = aim + 45 * sway[:2] + glance * (TRAY - MAT)
            zoom, roll = zoom * (1 + 0.12 * sway[2]), roll + 6 * sway[3] + 20 * glance
        linear = np.diag([1, self._tilt]) @ cv2.getRotationMatrix2D((0, 0), roll, zoom)[:, :2]
        return np.column_stack([linear, np.array([WIDTH, HEIGHT]) / 2 - linear @ aim])


def _design_bricks(plan: np.random.Generator, steps: int) -> list[tuple[int, int, int, int]]:
    """Each brick's column, row, length and colour. A brick lands where the assembly is lowest, or nearly."""
    bricks, heights = [(0, 0, 4, int(plan.integers(3)))], np.ones(4, int)
    while len(bricks) < steps:
        studs = int(plan.integers(1, 4))
        column = min(plan.integers(0, 5 - studs, 2), key=lambda left: heights[left : left + studs].max())
        row = int(heights[column : column + studs].max())
        heights[column : column + studs] = row + 1
        bricks.append((int(column), row, studs, int(plan.integers(len(COLOURS)))))
    return bricks


def _draw_table(plan: np.random.Generator, random: np.random.Generator) -> Image:
    grain = cv2.resize(random.normal(0, 4, (20, 30, 1)) + random.uniform(140, 200, 3), TABLE)
    table = np.clip(grain, 0, 255).astype(np.uint8)
    for _ in range(25):
        start = random.uniform((0, 0), TABLE)
        colour, thickness = random.uniform(20, 230, 3).tolist(), int(random.integers(2, 14))
        cv2.line(table, _point(start), _point(start + random.normal(0, 40, 2)), colour, thickness, cv2.LINE_AA)
    half, pitch = np.array([150, 90]), int(plan.integers(6, 12))
    cv2.rectangle(table, _point(MAT - half), _point(MAT + half), plan.uniform(150, 215, 3).tolist(), -1)
    for x in range(-132, 133, pitch):
        for y in range(-78, 79, pitch):
            cv2.circle(table, _point(MAT + np.array([x, y])), 1, (90, 90, 90), -1, cv2.LINE_AA)
    cv2.rectangle(table, _point(MAT - half), _point(MAT + half), (40, 40, 40), 5)
    cv2.putText(table, "MAT 12", _point(MAT - half + 20), cv2.FONT_HERSHEY_SIMPLEX, 0.5, (120, 20, 20), 2, cv2.LINE_AA)
    cv2.rectangle(table, _point(TRAY - 75), _point(TRAY + 85), (150, 125, 90), -1)
    return cast(Image, table)


def _draw_brick(table: Image, corner: NDArray[Any], studs: int, colour: tuple[int, int, int]) -> None:
    far = corner + np.array([studs * STUD - 1, ROW - 1])
    cv2.rectangle(table, _point(corner), _point(far), colour, -1)
    cv2.rectangle(table, _point(corner), _point(far), [0.8 * value for value in colour], 1)


def _point(position: NDArray[Any]) -> tuple[int, int]:
    return round(float(position[0])), round(float(position[1]))


def write_take(take: BrickTake, out: Path) -> None:
    """The video, with its step file beside it."""
    images = (take.draw(index / FPS) for index in range(round(take.duration_s * FPS)))
    labels = ((start, end, f"place_brick_{number}") for number, (start, end) in enumerate(take.spans, 1))
    write_rendered(out, images, FPS, {"crf": "25", "preset": "veryfast"}, labels)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.render.bricks", description=__doc__)
    parser.add_argument("out", type=Path, metavar="OUT.mp4")
    parser.add_argument("--seed", type=int, required=True, help="picks the timing, table, camera and light")
    parser.add_argument("--design", type=int, default=0, help="picks the assembly; takes of one task share it")
    parser.add_argument("--steps", type=int, default=7, choices=range(1, 13), metavar="1..12")
    parser.add_argument("--fixed-camera", action="store_true", help="in place of one worn on the head")
    args = parser.parse_args()
    if min(args.seed, args.design) < 0 or args.out.suffix != ".mp4":
        parser.error("the output must end in .mp4, and the seed and the design must not be negative")
    cv2.setNumThreads(1)
    write_take(BrickTake(args.seed, args.design, args.steps, not args.fixed_camera), args.out)


if __name__ == "__main__":
    main()
