"""Fits the clip verifier, and measures it on takes that it was not fitted on."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from procagent.jobs.cache import Memo, code_fingerprint, fingerprint
from procagent.jobs.progress import progress
from procagent.offline.inputs import recorded_frames
from procagent_fsm.formats.fit import Tally, VerifierRecord
from procagent_fsm.model.procedure import Procedure
from procagent_perception.encoders.loading import ImageEncoder, open_encoder
from procagent_perception.frames import RecentFrames
from procagent_perception.proposer.features import viewpoints
from procagent_perception.proposer.head import CLIPS, Crop, Head, softmax
from procagent_perception.proposer.motion_head import HINDSIGHT_S
from procagent_perception.proposer.regression import ROWS_A_FRAME, Examples, regress
from procagent_perception.verifier.clip_verifier import against_the_rest, clip_at, clip_features
from procagent_runtime.io.images import Pixels
from procagent_runtime.models.catalog import ModelSpec
from procagent_runtime.models.profiles import Profile

from .demonstrations import Demonstration
from .shots import all_cores

CLIPS_FITTED = 5  # for each one that the vision-language model would be measured on, which takes as long
CLOSEST_S = 0.7


def fit_clip_verifier(
    procedure: Procedure, head: Head, demos: Sequence[Demonstration], profile: Profile, clips: int, memo: Memo
) -> tuple[Head, VerifierRecord | None]:
    """The head with the clip verifier added, and its record. It takes two takes to earn any trust."""
    spec, crop, size = profile.verifier.clip_encoder, procedure.watching.crop, len(procedure.steps) + 1
    assert spec is not None
    chosen = [pair for pair in zip(demos, _moments(demos, CLIPS_FITTED * clips), strict=True) if pair[1]]
    if len(chosen) < 2:
        return head, None
    encoder = cache(partial(open_encoder, spec, all_cores(), profile.proposer.int8))
    takes = []
    for seed, (demo, moments) in enumerate(chosen):
        assert demo.source is not None
        code = code_fingerprint("procagent_perception")
        key = (
            "clips",
            code,
            fingerprint(demo.source),
            moments,
            seed,
            crop,
            spec,
            profile.proposer.int8,
            profile.camera,
        )
        features = memo.array(key, partial(_encode, _clips(demo, moments, spec, crop, profile), encoder, seed))
        takes.append(Examples(features, np.array([demo.class_at(t_s, size - 1) for t_s in moments])))
    weights, bias, held_out = regress(takes, np.array(takes[0].features.shape[2:]), size)
    scores, truth = softmax(np.concatenate(held_out)), np.concatenate([take.classes for take in takes])
    usual = scores.mean(axis=0)
    said_yes = against_the_rest(scores, usual) > 0.5
    tallies = {step: _tally(truth == i, said_yes[:, i]) for i, step in enumerate(procedure.ids) if i in truth}
    parts = {CLIPS + "weights": weights, CLIPS + "bias": bias, CLIPS + "usual": usual}
    fitted = replace(head, info=head.info.model_copy(update={"clip_encoder": spec}), parts=head.parts | parts)
    return fitted, VerifierRecord(model=spec.name, steps=tallies, fitted=True)


def _moments(demos: Sequence[Demonstration], most: int) -> list[list[float]]:
    """For each take, rising times. The steps get equal shares, each spread evenly over its repetitions."""
    candidates: dict[int, list[tuple[int, float]]] = {}
    for number, demo in enumerate(demos):
        for stretch in demo.stretches:
            times_s = np.arange(
                (stretch.start_s + min(stretch.end_s, stretch.start_s + CLOSEST_S)) / 2, stretch.end_s, CLOSEST_S
            )
            candidates.setdefault(stretch.step, []).extend((number, t_s) for t_s in times_s.tolist())
    moments: list[list[float]] = [[] for _ in demos]
    for done, found in enumerate(sorted(candidates.values(), key=len)):
        count = min(len(found), most // (len(candidates) - done))
        most -= count
        for number, t_s in (found[int((i + 0.5) * len(found) / count)] for i in range(count)):
            moments[number].append(t_s)
    return [sorted(own) for own in moments]


def _clips(
    demo: Demonstration, moments: list[float], spec: ModelSpec, crop: Crop, profile: Profile
) -> Iterator[list[Pixels]]:
    assert demo.source and spec.encoder and spec.encoder.video
    recent, frames = RecentFrames(), recorded_frames(demo.source, profile)
    for t_s in progress(moments, f"encoding clips of {Path(demo.source.name).name}", len(moments)):
        while (not recent.newest or recent.newest.t_s < t_s + HINDSIGHT_S) and (frame := next(frames, None)):
            recent.add(frame)
        assert recent.newest is not None
        yield clip_at(recent, recent.newest.t_s, spec.encoder.video.frames, crop)


def _encode(clips: Iterator[list[Pixels]], encoder: Callable[[], ImageEncoder], seed: int) -> NDArray[np.float16]:
    """By viewpoint and clip."""
    views = viewpoints(ROWS_A_FRAME, seed)
    rows = [[clip_features(grids, view) for view in views] for grids in map(encoder().grids, clips)]
    return np.array(rows, np.float16).swapaxes(0, 1)


def _tally(shown: NDArray[np.bool_], said_yes: NDArray[np.bool_]) -> Tally:
    return Tally(
        shown=int(shown.sum()),
        confirmed=int((shown & said_yes).sum()),
        absent=int((~shown).sum()),
        rejected=int((~shown & ~said_yes).sum()),
    )
