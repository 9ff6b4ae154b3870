"""Benchmarks of reading a display: text recognition against the vision model, on drawn instruments."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from statistics import mean

from procagent_fsm.text.quantities import quantities_in, tidied
from procagent_perception.verifier.vision_language import Verifier
from procagent_runtime.io.images import Pixels
from procagent_runtime.language import prompt

from .drawn_displays import DrawnDisplay, draw_display
from .workload import Row, Workload

FIRST_SEED = 1000  # the reader was tuned on those below
PER_REPEAT = 8


def measure(workload: Workload) -> Iterator[Row]:
    """The time and the accuracy of a step's reading. Ours includes each time that it falls back on the model."""
    warming, *displays = (draw_display(FIRST_SEED + i) for i in range(PER_REPEAT * workload.repeats + 1))
    question = prompt("transcribe").format(display="the display")
    with closing(Verifier(workload.ours.verifier)) as verifier:
        verifier.read_with_model(warming.pixels, question)
        unsure = sum(verifier.displays.read(display.pixels) is None for display in displays)
        ours_s, ours = _read_all(lambda pixels: verifier.read(pixels, question), displays)
        model_s, models = _read_all(lambda pixels: verifier.read_with_model(pixels, question), displays)
    detail = (
        f"{ours_s:.2f} s against {model_s:.2f} s for {workload.ours.verifier.model.name}: the means of {len(displays)} "
        f"drawn displays, of which ours left {unsure} to that model"
    )
    yield Row("display_reading", model_s / ours_s, 10.0, detail)
    right, wrong = ([outcomes.count(kind) for outcomes in (ours, models)] for kind in ("right", "wrong"))
    detail = f"right: {right[0]} against {right[1]}; a wrong value: {wrong[0]} against {wrong[1]}; of {len(displays)}"
    yield Row("display_accuracy", right[0] / max(1, right[1]), 1.0, detail)


def outcome(display: DrawnDisplay, transcript: str) -> str:
    """What a step would take from a transcript: the `right` value, a `wrong` one, or `none` in its unit."""
    amounts = {one.in_unit(display.unit) for one in quantities_in(tidied(transcript), display.unit)} - {None}
    if not amounts:
        return "none"
    return "right" if amounts == {float(display.number)} else "wrong"


def _read_all(read: Callable[[Pixels], str], displays: Sequence[DrawnDisplay]) -> tuple[float, list[str]]:
    """The mean time, and each outcome."""
    times_s, outcomes = [], []
    for display in displays:
        started_s = time.perf_counter()
        transcript = read(display.pixels)
        times_s.append(time.perf_counter() - started_s)
        outcomes.append(outcome(display, transcript))
    return mean(times_s), outcomes
