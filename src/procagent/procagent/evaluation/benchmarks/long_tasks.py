"""Made-up procedures of any length, and step files of people doing them, for the scaling benchmarks."""

import csv
import random
from collections.abc import Sequence
from itertools import pairwise, product
from pathlib import Path
from typing import Any

import yaml

from procagent.datasets.step_files import COLUMNS, Span

VERBS = ("fit", "clean", "tighten", "inspect", "grease", "align", "label", "seal", "measure", "polish")
PLACES = ("front", "rear", "upper", "lower", "inner")
PARTS = ("bracket", "cover", "shaft", "gasket", "pulley", "hinge")
LABELS = tuple(f"{verb} {place} {part}" for part, place, verb in product(PARTS, PLACES, VERBS))
STEP_S, PAUSE_S = (4.0, 8.0), (0.5, 2.0)
FLICKER_S = 0.5
BLANK, WRONG = 0.2, 0.1  # shares of a recognizer's rows


def write_task(folder: Path, steps: int, group: int = 1) -> Path:
    """A task whose steps form a chain or, with a larger `group`, phases of that many steps in any order."""
    entries: list[dict[str, Any]] = [{"id": label.replace(" ", "_"), "title": label} for label in LABELS[:steps]]
    if group == 1:
        for earlier, later in pairwise(entries):
            later["after"] = [earlier["id"]]
    size = steps if group == 1 else group
    phases = [{"id": f"phase_{first}", "steps": entries[first : first + size]} for first in range(0, steps, size)]
    folder.mkdir(parents=True, exist_ok=True)
    task = {"format": 3, "id": "long", "name": "A long task", "phases": phases}
    (folder / "task.yaml").write_text(yaml.safe_dump(task, sort_keys=False), "utf-8")
    return folder


def labelled_take(steps: int, group: int = 1, seed: int = 0) -> list[Span]:
    """One correct way through that task, as a person would label it."""
    dice, spans, now_s = random.Random(seed), [], 1.0
    for first in range(0, steps, group):
        labels = LABELS[first : min(steps, first + group)]
        for label in dice.sample(labels, len(labels)):
            end_s = now_s + dice.uniform(*STEP_S)
            spans.append(Span(now_s, end_s, label))
            now_s = end_s + dice.uniform(*PAUSE_S)
    return spans


def recognized(spans: Sequence[Span], seed: int = 0) -> list[Span]:
    """The take as a recognizer would report it: in brief rows, of which some are missing and some wrong."""
    dice, rows = random.Random(seed), []
    for span in spans:
        for number in range(round((span.end_s - span.start_s) / FLICKER_S)):
            start_s, luck = span.start_s + number * FLICKER_S, dice.random()
            if luck >= BLANK:
                label = dice.choice(spans).label if luck < BLANK + WRONG else span.label
                rows.append(Span(start_s, start_s + FLICKER_S, label))
    return rows


def write_step_file(path: Path, spans: Sequence[Span]) -> Path:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([COLUMNS, *((f"{s.start_s:.2f}", f"{s.end_s:.2f}", s.label) for s in spans)])
    return path
