"""The ways to fit the proposer: a motion head or a result reader, a single-frame head, or a fine-tuned CLIP."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from procagent.jobs.cache import Memo, code_fingerprint, fingerprint
from procagent.jobs.progress import progress
from procagent.offline.inputs import proposer_task_of, recorded_frames
from procagent_fsm.formats.task import Task
from procagent_fsm.model.procedure import Procedure
from procagent_perception.encoders.vectors import Vectors
from procagent_perception.frames import Frame
from procagent_perception.proposer.frame_head import fit_head
from procagent_perception.proposer.head import RESULTS, Crop, Head
from procagent_perception.proposer.motion_head import HINDSIGHT_S, EncodedTake, encode_take, fit_motion_head
from procagent_perception.proposer.proposer import cropped
from procagent_perception.proposer.regression import Indices
from procagent_perception.proposer.results import ResultTake, fit_results, is_cyclic
from procagent_runtime.models.profiles import Profile

from . import results
from .demonstrations import Demonstration
from .shots import all_cores, check_length, encode_shots, training_encoder

FRAME_SHOTS, MOTION_SHOTS = 64, 1024  # frames for each step, unless the user says otherwise
MOST_FPS = 3.0
GOOD_ENOUGH = 0.7  # of held-out frames. Below it, the steps' results are tried in place of their motion
MOST_FRAMES = 6000  # in all, which bounds the time and memory of the regression


@dataclass(frozen=True)
class HeldOut:
    """Scores from a head that never saw the frames' take."""

    scores: Vectors
    classes: Indices  # the true ones; -1 where that is not known
    times_s: NDArray[np.float64] | None = None  # where the frames are a whole take


@dataclass(frozen=True)
class Trained:
    """A fitted head, with what it learnt from and its held-out scores."""

    head: Head
    learnt: Indices  # the class of each frame that it learnt from
    held_out: tuple[HeldOut, ...] = ()  # of whole takes: one for each, from the first on

    @property
    def by_results(self) -> bool:
        """Whether it reads results.

        Such a head proposes a step only as that ends, so it has no accuracy or confusions.
        """
        return bool(self.head.part(RESULTS))

    @property
    def accuracy(self) -> float | None:
        """The share of held-out frames that it gets right."""
        right = [(one.scores.argmax(axis=1) == one.classes)[one.classes >= 0] for one in self.held_out]
        return round(float(np.concatenate(right).mean()), 3) if right and not self.by_results else None


def fit_proposer(
    task: Task, demos: list[Demonstration], shots: int | None, profile: Profile, memo: Memo, finetune: bool
) -> Trained:
    """Fits the kind of head that the profile and `finetune` ask for."""
    procedure = task.procedure
    if finetune:
        from procagent_perception.proposer.finetuning import FineTuner

        tuner = FineTuner(profile.proposer.zero_shot, all_cores())
        sample = encode_shots(procedure, demos, shots or FRAME_SHOTS, profile, Memo(), lambda: tuner.embed)
        head = tuner.fit(sample, proposer_task_of(task), lambda updates: progress(updates, "fine-tuning", len(updates)))
        return Trained(head, sample.classes[sample.plain])
    if profile.proposer.sees == "motion":
        fitter = MotionFitter(procedure, profile)
        takes = [fitter.encode(demo, seed, memo) for seed, demo in enumerate(demos)]
        return fitter.fit(demos, takes, shots or MOTION_SHOTS)
    sample = encode_shots(procedure, demos, shots or FRAME_SHOTS, profile, memo)
    fitted = fit_head(sample, profile.proposer.few_shot, procedure.ids, procedure.watching.crop)
    learnt = sample.classes[sample.plain]
    return Trained(fitted.head, learnt, () if fitted.held_out is None else (HeldOut(fitted.held_out, learnt),))


class MotionFitter:
    """Encodes takes, and fits a motion head to them, or a result reader where that does poorly."""

    def __init__(self, procedure: Procedure, profile: Profile) -> None:
        self._procedure, self._profile = procedure, profile
        self._crop, self._fps = procedure.watching.crop, min(MOST_FPS, profile.proposer.fps)
        encoder = cache(partial(training_encoder, profile))
        self._patches_of = results.KeptPatches(lambda pixels: encoder().patches(pixels))

    def encode(self, demo: Demonstration, seed: int, memo: Memo) -> EncodedTake:
        def encoded() -> dict[str, Any]:
            return vars(encode_take(watched(demo, self._crop, self._profile), self._patches_of, self._fps, seed))

        assert demo.source is not None
        code = code_fingerprint("procagent_perception.proposer", "procagent_perception.encoders")
        key = ("motion", code, fingerprint(demo.source), seed, self._crop, self._profile.proposer, self._profile.camera)
        return EncodedTake(**memo.arrays(key, encoded))

    def fit(self, demos: list[Demonstration], takes: list[EncodedTake], shots: int) -> Trained:
        procedure, nothing = self._procedure, len(self._procedure.steps)
        truths = []
        for demo, take in zip(demos, takes, strict=True):
            truth = np.array([demo.class_at(t_s - HINDSIGHT_S, nothing) for t_s in take.times_s])
            truths.append(np.where((truth < 0) & take.still, nothing, truth))
        classes = _thinned(truths, shots)
        head, scores = fit_motion_head(takes, classes, self._profile.proposer.few_shot, procedure.ids, self._crop)
        learnt, times = np.concatenate(classes), (take.times_s for take in takes)
        trained = Trained(head, learnt[learnt >= 0], tuple(map(HeldOut, scores, truths, times)))
        first = demos[: results.MOST_TAKES]
        cyclic = procedure.has_rounds or all(is_cyclic([one.step for one in demo.repetitions]) for demo in first)
        if cyclic or (trained.accuracy or 0) >= GOOD_ENOUGH:
            return trained
        frames = (watched(demo, self._crop, self._profile) for demo in first)
        shown = [results.result_take(*pair, self._fps, self._patches_of) for pair in zip(first, frames, strict=True)]
        return _with_results(trained, shown, takes)


def _with_results(trained: Trained, shown: list[ResultTake], takes: list[EncodedTake]) -> Trained:
    """With a result reader in the motion head's place, if the steps leave results that can be told apart."""
    steps = len(trained.head.info.steps)
    if (reader := fit_results(shown, steps)) is None:
        return trained
    held_out = []
    for number, take in enumerate(shown if len(shown) > 1 else ()):
        scores = results.held_out_scores(shown, number, takes[number].still, steps)
        held_out.append(HeldOut(scores, results.new_results(take, steps), takes[number].times_s))
    parts = {RESULTS + name: tensor for name, tensor in reader.tensors().items()}
    return Trained(replace(trained.head, parts=parts), trained.learnt, tuple(held_out))


def watched(demo: Demonstration, crop: Crop, profile: Profile) -> Iterator[Frame]:
    """A take's frames as the proposer gets them."""
    assert demo.source is not None
    times_s = [frame.t_s for frame in recorded_frames(demo.source, profile)]
    check_length(demo, times_s[-1])
    for frame in progress(
        recorded_frames(demo.source, profile), f"watching {Path(demo.source.name).name}", len(times_s)
    ):
        yield replace(frame, pixels=cropped(frame.pixels, crop))


def _thinned(truths: list[Indices], shots: int) -> list[Indices]:
    """Each take's classes, with -1 for all but `shots` frames of each class, spread evenly over the takes."""
    truth = np.concatenate(truths)
    kept = np.full(len(truth), -1)
    share = min(1.0, MOST_FRAMES / np.minimum(np.bincount(truth[truth >= 0]), shots).sum())
    for label in np.unique(truth[truth >= 0]):
        places = np.flatnonzero(truth == label)
        count = max(1, round(share * min(shots, len(places))))
        kept[places[((np.arange(count) + 0.5) * len(places) / count).astype(int)]] = label
    return np.split(kept, np.cumsum([len(one) for one in truths])[:-1])
