"""The ways in which the proposer scores a frame: by motion, by results, by that frame alone, or not at all."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence

import numpy as np

from procagent_perception.encoders.loading import open_encoder
from procagent_perception.encoders.vectors import Vectors
from procagent_perception.frames import Frame
from procagent_runtime.io.images import Pixels
from procagent_runtime.models.profiles import ProposerSettings

from .features import Features, RunningMean, scene_vector
from .head import RESULTS, Head, softmax
from .motion import Motion
from .results import ResultProgress, ResultReader

SCENE_S = 2.0  # a hand in front of the lens is not another scene
WORKPIECE_S = 30.0  # for this long after the workpiece was read, the scene is the right one


class Scorer(ABC):
    """One way to turn a frame into a score for each step."""

    is_familiar = True  # whether the last frame showed a scene in which it can tell the steps apart

    def restart(self) -> None:  # noqa: B027
        """Forget the frames so far."""

    def add(self, motion: Motion) -> None:  # noqa: B027
        """Note what has moved."""

    @abstractmethod
    def score(self, frame: Frame, moving: bool) -> Vectors:
        """A score for each step, then one for nothing.

        However like a step a picture is, none begins unless `moving`.
        """


def nothing(size: int) -> Vectors:
    """The scores that say that no step is being done."""
    return np.asarray(np.eye(size, dtype=np.float32)[-1])


def open_scorer(head: Head | None, steps: Sequence[str], captions: Sequence[str], settings: ProposerSettings) -> Scorer:
    """The scorer that suits the task's head, or its lack of one."""
    if head is None:
        return ZeroShotScorer(captions, settings) if settings.untrained == "zero_shot" else BlindScorer(len(steps))
    # A step that a revision has added scores 0, and one that it has removed counts as nothing.
    places = [steps.index(step) if step in steps else -1 for step in head.info.steps]
    columns = np.eye(len(steps) + 1, dtype=np.float32)[[*places, -1]]
    if head.info.sees == "frame":
        return FrameScorer(head, columns, settings)
    return (ResultScorer if head.part(RESULTS) else MotionScorer)(head, columns, settings)


class LastEncoded:
    """Encodes a picture, unless it is the very one that was encoded last."""

    def __init__(self, encode: Callable[[Pixels], Vectors]) -> None:
        self._encode = encode
        self._last: tuple[Pixels, Vectors] | None = None

    def __call__(self, pixels: Pixels) -> Vectors:
        if self._last is None or self._last[0] is not pixels:
            self._last = pixels, self._encode(pixels)
        return self._last[1]


class MotionScorer(Scorer):
    """Scores by how the moving parts look and move."""

    def __init__(self, head: Head, columns: Vectors, settings: ProposerSettings) -> None:
        self._head, self._columns = head, columns
        self._patches = LastEncoded(open_encoder(head.info.encoder, settings.threads, settings.int8).patches)

    def restart(self) -> None:
        self._features, self._similarity, self.is_familiar = Features(), RunningMean(SCENE_S, 1), True

    def add(self, motion: Motion) -> None:
        self._features.add(motion)

    def score(self, frame: Frame, moving: bool) -> Vectors:
        groups = self._features.describe(frame.t_s, self._look_at(frame))
        return self._head.scores(np.concatenate(groups)) @ self._columns if moving else nothing(self._columns.shape[1])

    def _look_at(self, frame: Frame) -> Vectors:
        """The frame's patches. They also tell whether the scene is familiar."""
        patches = self._patches(frame.pixels)
        [similarity] = self._similarity.add(frame.t_s, self._head.similarity(scene_vector(patches)[None]))
        self.is_familiar = bool(similarity >= self._head.info.least_similarity)
        return patches


class ResultScorer(MotionScorer):
    """Scores by the result that shows, for steps that differ only in what they leave behind."""

    def __init__(self, head: Head, columns: Vectors, settings: ProposerSettings) -> None:
        super().__init__(head, columns, settings)
        self._reader = ResultReader.from_tensors(head.part(RESULTS))

    def restart(self) -> None:
        super().restart()
        self._progress, self._read_s = ResultProgress(len(self._head.info.steps)), -math.inf

    def score(self, frame: Frame, moving: bool) -> Vectors:
        reading = self._reader.read(frame.pixels, self._look_at(frame))
        if reading is not None:
            self._read_s = frame.t_s
        self.is_familiar |= 0 <= frame.t_s - self._read_s < WORKPIECE_S
        return self._progress.add(frame.t_s, reading, moving and self.is_familiar) @ self._columns


class BlindScorer(Scorer):
    """Always reports nothing, for a task that has not been trained. It needs no model."""

    def __init__(self, steps: int) -> None:
        self._nothing, self.is_familiar = nothing(steps + 1), False

    def score(self, frame: Frame, moving: bool) -> Vectors:
        return self._nothing


class FrameScorer(Scorer):
    """Scores each frame on its own, with a trained head."""

    def __init__(self, head: Head, columns: Vectors, settings: ProposerSettings) -> None:
        encoder = open_encoder(head.info.encoder, settings.threads, settings.int8, head.tuned)
        self._head, self._columns, self._needs_motion = head, columns, settings.sees == "motion"
        self._embed = LastEncoded(lambda pixels: encoder.embed([pixels]))

    def score(self, frame: Frame, moving: bool) -> Vectors:
        vectors = self._embed(frame.pixels)
        self.is_familiar = bool(self._head.similarity(vectors)[0] >= self._head.info.least_similarity)
        scores = self._head.scores(vectors[0]) @ self._columns
        return scores if moving or not self._needs_motion else nothing(len(scores))


class ZeroShotScorer(Scorer):
    """Scores each frame by its likeness to the steps' descriptions, with an untrained CLIP."""

    def __init__(self, captions: Sequence[str], settings: ProposerSettings) -> None:
        from procagent_perception.encoders.torch_encoder import Encoder

        encoder = Encoder(settings.zero_shot, settings.threads)
        self._texts, self._needs_motion = encoder.embed_texts(captions), settings.sees == "motion"
        self._embed = LastEncoded(lambda pixels: encoder.embed([pixels]))

    def score(self, frame: Frame, moving: bool) -> Vectors:
        scores = softmax(self._embed(frame.pixels)[0] @ self._texts.T)
        return scores if moving or not self._needs_motion else nothing(len(scores))
