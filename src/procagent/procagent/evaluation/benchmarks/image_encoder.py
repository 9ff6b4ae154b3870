"""Benchmarks of the vision model's 8-bit image encoder against llama.cpp's own: its time, and its answers."""

import time
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field
from statistics import median

from procagent_perception.verifier.vision_language import Verifier
from procagent_runtime.language import prompt
from procagent_runtime.models.profiles import VerifierSettings

from .displays import FIRST_SEED
from .drawn_displays import draw_display
from .drawn_shapes import draw_shape_scene
from .workload import Row, Workload

PER_REPEAT = 2


@dataclass
class Marks:
    """How one encoder did."""

    first_s: list[float] = field(default_factory=list)
    shapes: list[bool] = field(default_factory=list)
    numbers: list[bool] = field(default_factory=list)

    @property
    def right(self) -> int:
        return sum(self.shapes) + sum(self.numbers)


def measure(workload: Workload) -> Iterator[Row]:
    """The first question about a picture, and the right answers about drawn shapes and displays."""
    settings, count = workload.ours.verifier, PER_REPEAT * workload.repeats
    ours, stock = (_marks(one, count) for one in (settings, settings.with_stock_encoder()))
    ours_s, stock_s = median(ours.first_s), median(stock.first_s)
    detail = f"{ours_s:.2f} s against {stock_s:.2f} s with llama.cpp's encoder, for a whole answer from the same model"
    yield Row("image_encoder", stock_s / ours_s, 1.0, detail)
    detail = (
        f"right about drawn shapes: {sum(ours.shapes)} against {sum(stock.shapes)}, of {len(ours.shapes)}; "
        f"numbers on drawn displays: {sum(ours.numbers)} against {sum(stock.numbers)}, of {count}"
    )
    yield Row("image_encoder_accuracy", ours.right / max(1, stock.right), 0.95, detail)


def _marks(settings: VerifierSettings, count: int) -> Marks:
    marks, transcribe = Marks(), prompt("transcribe").format(display="the display")
    with closing(Verifier(settings)) as verifier:
        for seed in range(FIRST_SEED, FIRST_SEED + count):
            display = draw_display(seed)
            marks.numbers.append(display.number in verifier.read_with_model(display.pixels, transcribe))
            pixels, quizzes = draw_shape_scene(seed)
            for quiz in quizzes:
                started_s = time.perf_counter()
                marks.shapes.append(quiz.is_answered_by(verifier.describe(pixels, quiz.question, "")))
                if quiz is quizzes[0]:
                    marks.first_s.append(time.perf_counter() - started_s)
    return marks
