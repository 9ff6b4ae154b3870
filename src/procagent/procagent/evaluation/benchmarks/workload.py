"""What the benchmarks share: the workload that they time, and the row that each reports."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from procagent.datasets.step_files import read_step_file
from procagent.evaluation.study.cases import Case
from procagent.evaluation.study.setups import require_plain
from procagent.offline.inputs import recorded_frames
from procagent_fsm.formats.task_lookup import load_task
from procagent_perception.frames import Frame
from procagent_perception.sources.source import Source
from procagent_runtime.host.paths import config_dir
from procagent_runtime.io.images import Pixels
from procagent_runtime.models.profiles import load_profile

NOISE = 3.0  # a webcam's, in levels of 255


@dataclass(frozen=True)
class Row:
    """One line of `procagent bench`: a ratio against a baseline, and its target."""

    name: str
    ratio: float | None  # None: it could not be measured
    target: float
    detail: str  # both measurements, and what the baseline is
    at_most: bool = False

    @property
    def met(self) -> bool:
        return self.ratio is not None and (self.ratio <= self.target if self.at_most else self.ratio >= self.target)


class Workload:
    """The rendered demo build, with the profile as it ships and as the paper describes."""

    def __init__(self, profile: str, repeats: int) -> None:
        require_plain(profile)
        self.profile_name, self.repeats = profile, repeats
        self.ours, self.paper = load_profile(profile), load_profile(f"{profile}+paper")
        video = config_dir() / "demo/rendered_lack.mp4"
        self.task, self.source = load_task(str(video.with_name("task"))), Source(video=str(video))
        self.case = Case(video.name, video.stem, self.task, self.source, read_step_file(video.with_suffix(".csv")))
        self._dice = np.random.default_rng(0)

    @cached_property
    def frames(self) -> list[Frame]:
        return list(recorded_frames(self.source, self.ours))

    def spread(self, count: int) -> list[Frame]:
        """Frames from all through the build."""
        return [self.frames[(i + 1) * len(self.frames) // (count + 1)] for i in range(count)]

    def noisy(self, pixels: Pixels) -> Pixels:
        """The picture with fresh noise, as a camera would give an unchanged scene."""
        return np.clip(pixels + self._dice.normal(0, NOISE, pixels.shape), 0, 255).round().astype(np.uint8)


def timed(job: Callable[[], object]) -> float:
    """The seconds that a job takes."""
    started_s = time.perf_counter()
    job()
    return time.perf_counter() - started_s
