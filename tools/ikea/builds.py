"""The LACK builds of IKEA ASM (Ben-Shabat et al., WACV 2021), and three recognizers' output for its test split."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from procagent.datasets.ikea_asm import read_builds
from procagent.datasets.step_files import Span, read_step_file

TASKS = {
    "Lack_Side_Table": "lack_side_table",
    "Lack_Coffee_Table": "lack_coffee_table",
    "Lack_TV_Bench": "lack_tv_bench",
}
LEGS = 4


@dataclass(frozen=True)
class Build:
    name: str  # furniture/take
    is_test: bool
    labels: tuple[Span, ...]
    root: Path

    @property
    def task(self) -> str:
        return TASKS[self.name.partition("/")[0]]

    def recognized(self, recognizer: str) -> list[Span]:
        return read_step_file(self.root / "predictions" / recognizer / f"{self.name}.csv")

    def starts(self, label: str) -> list[float]:
        return [span.start_s for span in self.labels if span.label == label]

    @cached_property
    def legs_s(self) -> list[float]:
        """When the fitting of each leg begins: at a pick-up's first use, or on aligning after spinning."""
        starts, picked_up, previous = [], True, ""
        for span in self.labels:
            verb = span.label.partition(" leg")[0]
            picked_up |= verb == "pick up"
            if (picked_up and verb in ("align", "spin")) or (verb == "align" and previous in ("spin", "tighten")):
                starts.append(span.start_s)
                picked_up = False
            previous = verb if verb in ("align", "spin", "tighten") else previous
        return starts

    @property
    def flip_s(self) -> float | None:
        return min(self.starts("flip table"), default=None)

    @property
    def is_orderly(self) -> bool:
        """Four legs, then any flip, then any shelf."""
        flip_s = float("inf") if self.flip_s is None else self.flip_s
        shelf_waits = all(start_s > flip_s for start_s in self.starts("attach shelf to table"))
        return len(self.legs_s) == LEGS and self.legs_s[-1] < flip_s and shelf_waits


def load_builds(root: Path) -> list[Build]:
    return [Build(b.name, b.subset == "testing", b.labels, root) for b in read_builds(root) if b.furniture in TASKS]
