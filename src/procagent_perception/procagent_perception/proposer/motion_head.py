"""Fits the motion head: kernel ridge regression on the features of whole takes, each seen from several viewpoints."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from procagent_perception.encoders.vectors import Vectors
from procagent_perception.frames import Frame, Stillness, Thinner
from procagent_runtime.io.images import Pixels
from procagent_runtime.models.catalog import ModelSpec

from .features import Features, scene_vector, viewpoints
from .head import KERNEL, Crop, Head, HeadInfo, softmax, with_floor
from .motion import MotionMeter
from .regression import Examples, Indices, regress_with_kernel
from .scorers import LastEncoded

VIEWPOINTS = 6
SCENES_A_TAKE = 16
SAME_SCENE = 0.77  # with DINOv2, other people and a bumped camera stay above this, and other work falls below
SCENE_MARGIN = 0.1
SETTLING_FRAMES = 4  # nearer to its start or end, a step looks like its neighbour
LEEWAY = 0.5  # takes that are all alike must not turn away the next person
TURNED_AWAY = 0.15  # of the steps' own frames, so that other work at the same bench is turned away too
# The head names the step of this long ago. Having seen a little of what followed, it is right more often.
HINDSIGHT_S = 1.0


@dataclass(frozen=True)
class EncodedTake:
    """A take's features, with one row for each frame that the proposer would score."""

    times_s: NDArray[np.float64]
    still: NDArray[np.bool_]
    scenes: Vectors
    features: NDArray[np.float16]  # by viewpoint and row
    group_sizes: Indices


def encode_take(frames: Iterable[Frame], patches_of: Callable[[Pixels], Vectors], fps: float, seed: int) -> EncodedTake:
    """Encodes a take from several viewpoints.

    The encoder sees each frame once. Other viewpoints only pool its patches and the flow differently.
    """
    views, meter, thinner = [Features(one) for one in viewpoints(VIEWPOINTS, seed)], MotionMeter(), Thinner(fps)
    stillness, encode = Stillness(), LastEncoded(patches_of)
    times_s, still, scenes, rows = [], [], [], []
    for frame in frames:
        if motion := meter.add(frame):
            for view in views:
                view.add(motion)
        if thinner.admits(frame.t_s):
            patches = encode(stillness.settle(frame.pixels))
            groups = [view.describe(frame.t_s, patches) for view in views]
            times_s.append(frame.t_s)
            still.append(meter.is_still)
            scenes.append(scene_vector(patches))
            rows.append(np.array([np.concatenate(one) for one in groups], np.float16))
    sizes = np.array([len(group) for group in groups[0]])
    return EncodedTake(np.array(times_s), np.array(still), np.array(scenes), np.stack(rows, axis=1), sizes)


def fit_motion_head(
    takes: Sequence[EncodedTake], classes: Sequence[Indices], encoder: ModelSpec, steps: tuple[str, ...], crop: Crop
) -> tuple[Head, list[Vectors]]:
    """The head, and if there are several takes each one's held-out scores. A class of -1 is not learnt."""
    examples = [Examples(take.features, own) for take, own in zip(takes, classes, strict=True)]
    kernel, (weights, bias, logits) = regress_with_kernel(examples, takes[0].group_sizes, len(steps) + 1)
    scenes = [take.scenes[np.linspace(0, len(take.scenes) - 1, SCENES_A_TAKE).astype(int)] for take in takes]
    least = _least_similarity(np.concatenate(scenes))
    floor = _least_logit(np.concatenate(logits), np.concatenate(classes), bias) if logits else None
    info = HeadInfo(encoder=encoder, steps=steps, crop=crop, least_similarity=least, sees="motion", least_logit=floor)
    held_out = [softmax(with_floor(own, floor)) for own in logits]
    for take, scores in zip(takes, held_out, strict=False):
        scores[take.still] = np.eye(len(bias))[-1]
    parts = {KERNEL + name: tensor for name, tensor in vars(kernel).items()}
    return Head(info, weights, bias, np.concatenate(scenes), parts=parts), held_out


def _least_logit(logits: Vectors, classes: Indices, bias: Vectors) -> float | None:
    """What the true step nearly always reaches. The surer the head is of its own steps, the more it turns away."""
    settled = (classes == np.roll(classes, SETTLING_FRAMES)) & (classes == np.roll(classes, -SETTLING_FRAMES))
    in_steps = np.flatnonzero(settled & (classes >= 0) & (classes < logits.shape[1] - 1))
    if not len(in_steps):
        return None
    low, usual = np.quantile(logits[in_steps, classes[in_steps]], (TURNED_AWAY, 0.5))
    neutral = bias[classes[in_steps]].mean()  # what a step scores when the takes say nothing either way
    return round(float(min(low, neutral + LEEWAY * (usual - neutral))), 3)


def _least_similarity(scenes: Vectors) -> float:
    """The threshold for a familiar scene: lower where the takes are unlike. A single take's halves understate that."""
    parts = 2 if len(scenes) == SCENES_A_TAKE else 1
    group = np.arange(len(scenes)) // (SCENES_A_TAKE // parts)
    nearest = np.where(group[:, None] == group, -1, scenes @ scenes.T).max(axis=1)
    return round(min(SAME_SCENE, float(np.quantile(nearest, 0.1)) - parts * SCENE_MARGIN), 4)
