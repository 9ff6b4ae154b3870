"""Choosing the few frames that a single-frame proposer learns from, and encoding them."""

import os
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path
from typing import cast

import cv2
import numpy as np

from procagent.jobs.cache import Memo, fingerprint
from procagent.jobs.progress import progress
from procagent.offline.inputs import recorded_frames
from procagent_fsm.model.procedure import Procedure
from procagent_perception.encoders.loading import ImageEncoder, open_encoder
from procagent_perception.encoders.vectors import Vectors
from procagent_perception.proposer.frame_head import Shots
from procagent_perception.proposer.proposer import cropped
from procagent_perception.sources.source import Source
from procagent_runtime.errors import InputError
from procagent_runtime.io.images import Pixels
from procagent_runtime.models.profiles import Profile

from .demonstrations import Demonstration

EDGE_S = 0.25  # labels are rarely exact, so frames this near a boundary are used only for want of others
OVERRUN_S = 2.0


def all_cores() -> int:
    return len(os.sched_getaffinity(0))


def training_encoder(profile: Profile) -> ImageEncoder:
    return open_encoder(profile.proposer.few_shot, all_cores(), profile.proposer.int8)


def check_length(demo: Demonstration, end_s: float) -> None:
    """Refuses labels that go on after the recording, since they belong to another."""
    if (last_s := max((stretch.start_s for stretch in demo.stretches), default=0)) > end_s + OVERRUN_S:
        raise InputError(f"{demo.labels}: a step starts at {last_s:g} s, but the recording ends at {end_s:.1f} s")


def encode_shots(
    procedure: Procedure,
    demos: list[Demonstration],
    shots: int,
    profile: Profile,
    memo: Memo,
    embedder: Callable[[], Callable[[Sequence[Pixels]], Vectors]] | None = None,
) -> Shots:
    """Chooses and encodes up to `shots` frames of each class.

    Each frame is encoded as it is and once jittered, so that a nudged camera or other light does less harm.
    """
    crop, random = procedure.watching.crop, np.random.default_rng(0)
    opened = embedder or cache(lambda: training_encoder(profile).embed)

    def encode(source: Source, jitters: dict[float, list[float]]) -> Vectors:
        frames = (frame for frame in recorded_frames(source, profile) if frame.t_s in jitters)
        vectors = {}
        for frame in progress(frames, f"encoding frames of {Path(source.name).name}", len(jitters)):
            pixels = cropped(frame.pixels, crop)
            vectors[frame.t_s] = opened()([pixels, _jittered(pixels, jitters[frame.t_s])])
        return np.concatenate([vectors[t_s] for t_s in jitters])

    vectors, rows = [], []
    for number, (demo, labels) in enumerate(zip(demos, _choose(procedure, demos, shots, profile), strict=True)):
        if demo.source and labels:
            jitters = {t_s: random.uniform(-1, 1, 5).tolist() for t_s in sorted(labels)}
            key = ("shots", fingerprint(demo.source), jitters, crop, profile.proposer, profile.camera)
            vectors.append(memo.array(key, partial(encode, demo.source, jitters)))
            rows += [(labels[t_s], number, plain) for t_s in jitters for plain in (1, 0)]
    classes, numbers, plain = np.array(rows).T
    return Shots(np.concatenate(vectors), classes, numbers, plain.astype(bool))


def _choose(procedure: Procedure, demos: list[Demonstration], shots: int, profile: Profile) -> list[dict[float, int]]:
    """For each demonstration, the class of each chosen time. Demonstrations share a class's shots evenly."""
    times: dict[int, dict[int, list[float]]] = defaultdict(dict)
    for number, demo in progress(enumerate(demos), "reading recordings", len(demos)):
        for label, found in _times_by_class(demo, len(procedure.steps), profile).items():
            times[label][number] = found
    chosen: list[dict[float, int]] = [{} for _ in demos]
    for label, by_demo in times.items():
        left = shots
        for done, (number, found) in enumerate(sorted(by_demo.items(), key=lambda item: len(item[1]))):
            count = min(len(found), left // (len(by_demo) - done))
            chosen[number] |= {found[int((i + 0.5) * len(found) / count)]: label for i in range(count)}
            left -= count
    return chosen


def _times_by_class(demo: Demonstration, nothing: int, profile: Profile) -> dict[int, list[float]]:
    assert demo.source is not None
    times = [frame.t_s for frame in recorded_frames(demo.source, profile)]
    check_length(demo, times[-1])
    clear: dict[int, list[float]] = defaultdict(list)
    rest: dict[int, list[float]] = defaultdict(list)
    for t_s in times:
        step = demo.step_at(t_s)
        if demo.step_at(t_s - EDGE_S) == step == demo.step_at(t_s + EDGE_S):
            clear[nothing if step is None else step].append(t_s)
        elif step is not None:
            rest[step].append(t_s)
    return rest | clear


def _jittered(pixels: Pixels, amounts: list[float]) -> Pixels:
    """The picture moved and relit by five amounts from -1 to 1.

    Never mirrored: left and right may be different steps.
    """
    turn, zoom, across, down, light = amounts
    height, width = pixels.shape[:2]
    move = cv2.getRotationMatrix2D((width / 2, height / 2), 8 * turn, np.exp(0.2 * zoom))
    move[:, 2] += (0.12 * across * width, 0.12 * down * height)
    moved = cv2.warpAffine(pixels, move, (width, height), borderMode=cv2.BORDER_REPLICATE)
    gamma = 255 * np.linspace(0, 1, 256) ** np.exp(0.4 * light)
    return cast(Pixels, gamma.round().astype(np.uint8)[moved])
