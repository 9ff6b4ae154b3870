"""The clip verifier: a head on a video encoder, which takes a second and slower look at one moment."""

from collections.abc import Sequence

import numpy as np

from procagent_perception.encoders.loading import open_encoder
from procagent_perception.encoders.vectors import Vectors
from procagent_perception.frames import RecentFrames
from procagent_perception.proposer.features import Viewpoint, pooled_by_motion
from procagent_perception.proposer.head import CLIPS, Crop, Head, softmax
from procagent_perception.proposer.motion_head import HINDSIGHT_S
from procagent_perception.proposer.proposer import ProposerTask, cropped, load_head
from procagent_runtime.io.images import Pixels
from procagent_runtime.models.profiles import Profile

CLIP_S = 1.8 * HINDSIGHT_S  # so that the moment that the proposer names is near its middle


def clip_at(recent: RecentFrames, end_s: float, frames: int, crop: Crop) -> list[Pixels]:
    """The cropped frames of the clip that ends then. It is empty if no frame from then is left."""
    return [cropped(frame.pixels, crop) for frame in recent.clip(end_s, CLIP_S, frames)]


def clip_features(grids: Vectors, viewpoint: Viewpoint) -> Vectors:
    """A clip's features, from the patches of each pair of frames.

    Those hold the motion already, so all places count alike.
    """
    return pooled_by_motion(grids.mean(axis=0), np.ones(grids.shape[1:3], np.float32), viewpoint)


def against_the_rest(scores: Vectors, usual: Vectors) -> Vectors:
    """For each step, the probability that it shows, had that been as likely as not beforehand."""
    odds = scores / (1 - scores + 1e-6) * (1 - usual) / (usual + 1e-6)
    return np.asarray(odds / (1 + odds), np.float32)


def open_clip_verifier(proposer_task: ProposerTask, profile: Profile) -> "ClipVerifier | None":
    """The task's clip verifier.

    It is None if the task has none, or the profile puts every question to the other model.
    """
    head = load_head(proposer_task) if profile.verifier.consulted == "earned" else None
    return (
        ClipVerifier(head, profile.verifier.threads, profile.proposer.int8) if head and head.info.clip_encoder else None
    )


class ClipVerifier:
    """Judges from a short clip whether a step is being done."""

    def __init__(self, head: Head, threads: int, int8: bool) -> None:
        spec = head.info.clip_encoder
        assert spec and spec.encoder and spec.encoder.video
        self.frames, self.steps = spec.encoder.video.frames, head.info.steps
        self._encoder, self._tensors = open_encoder(spec, threads, int8), head.part(CLIPS)

    def verify(self, clip: Sequence[Pixels], step_id: str) -> float:
        """The probability that the clip shows that step."""
        features = clip_features(self._encoder.grids(clip), Viewpoint())
        scores = softmax(features @ self._tensors["weights"] + self._tensors["bias"])
        return float(against_the_rest(scores, self._tensors["usual"])[self.steps.index(step_id)])
