"""Turns a camera's frames into candidates: a score for each step, and now and then a vote."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from procagent_perception.frames import Frame, Stillness
from procagent_runtime.errors import InputError
from procagent_runtime.io.images import Pixels
from procagent_runtime.io.text import listed
from procagent_runtime.models.profiles import ProposerSettings

from .head import Crop, Head
from .motion import MotionMeter
from .scorers import nothing, open_scorer
from .vote import Majority, WindowVote

WHOLE: Crop = (0.0, 0.0, 1.0, 1.0)


@dataclass(frozen=True)
class ProposerTask:
    """What the proposer needs to know of a task."""

    steps: tuple[str, ...]
    looks_like: tuple[str, ...]  # one for each step, then one for nothing
    crop: Crop
    window_s: float
    weights: Path | None


@dataclass(frozen=True)
class Proposal:
    """What the proposer makes of one frame. It is published as a Candidates message."""

    t_s: float
    scores: tuple[float, ...]  # one for each step, then one for nothing
    majority: Majority | None
    familiar: bool


class Proposer:
    """Scores frames for one task. `watch` takes every frame, and `score` those that there is time to encode."""

    def __init__(self, proposer_task: ProposerTask, settings: ProposerSettings) -> None:
        self.steps, self._task, self._settings = proposer_task.steps, proposer_task, settings
        self._scorer = open_scorer(load_head(proposer_task), proposer_task.steps, captions(proposer_task), settings)
        self.restart()

    @property
    def is_familiar(self) -> bool:
        """Whether the scene is one in which it can tell the steps apart."""
        return self._scorer.is_familiar

    def restart(self) -> None:
        """Forget the frames so far, before another recording."""
        self._vote = voting(self._task.window_s, self._settings)
        self._stillness, self._meter = Stillness(), MotionMeter()
        self._scorer.restart()

    def watch(self, frame: Frame) -> None:
        """Measures the frame's motion."""
        if motion := self._meter.add(Frame(frame.t_s, cropped(frame.pixels, self._task.crop))):
            self._scorer.add(motion)

    def score(self, frame: Frame) -> tuple[float, ...]:
        """A score for each step, then one for nothing. The frame must have been watched."""
        pixels = cropped(frame.pixels, self._task.crop)
        if self._settings.reuse_still:
            pixels = self._stillness.settle(pixels)
        scores = self._scorer.score(Frame(frame.t_s, pixels), moving=not self._meter.is_still)
        return tuple(float(score) for score in (scores if self.is_familiar else nothing(len(scores))))

    def propose(self, frames: Sequence[Frame]) -> Proposal:
        """Watches the frames that have come since the call before, and scores the last."""
        for frame in frames:
            self.watch(frame)
        scores = self.score(frame)
        return Proposal(frame.t_s, scores, self._vote.add(frame.t_s, favourite(scores)), self.is_familiar)


def voting(task_window_s: float, settings: ProposerSettings) -> WindowVote:
    """A vote with the profile's window, or else the task's."""
    return WindowVote(settings.window_s or task_window_s, settings.stride_s)


def favourite(scores: tuple[float, ...]) -> int | None:
    """The step with the highest score, or None if that is nothing's."""
    best = int(np.argmax(scores))
    return None if best == len(scores) - 1 else best


def captions(proposer_task: ProposerTask) -> list[str]:
    """The texts that CLIP compares a frame with: one for each step, then one for nothing."""
    return [f"a photo of {text}" for text in proposer_task.looks_like]


def load_head(proposer_task: ProposerTask) -> Head | None:
    """The task's trained head, if it has one. It must still fit the task."""
    if proposer_task.weights is None:
        return None
    head = Head.read(proposer_task.weights)
    if changed := sorted(set(proposer_task.steps) ^ set(head.info.revised_steps or head.info.steps)):
        raise InputError(f"{proposer_task.weights}: the task's steps have changed ({listed(changed)}); train it again")
    if not np.allclose(head.info.crop, proposer_task.crop, atol=1e-4):
        raise InputError(f"{proposer_task.weights}: the task's crop has changed; train it again")
    return head


def cropped(pixels: Pixels, crop: Crop) -> Pixels:
    """The part of the picture within left, top, right and bottom, which are shares of its size."""
    height, width = pixels.shape[:2]
    left, top = int(crop[0] * width), int(crop[1] * height)
    return pixels[top : max(top + 1, round(crop[3] * height)), left : max(left + 1, round(crop[2] * width))]
