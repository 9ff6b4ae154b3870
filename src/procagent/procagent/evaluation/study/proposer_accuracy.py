"""`procagent eval proposer`: the single-frame proposer's accuracy on unseen takes, by encoder and shots."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

import numpy as np
from sklearn.metrics import f1_score

from procagent.jobs.cache import Memo, code_fingerprint, fingerprint, task_fingerprint
from procagent.jobs.progress import note, progress
from procagent.offline.inputs import proposer_task_of, recorded_frames
from procagent.training.demonstrations import Demonstration
from procagent.training.heads import fit_proposer
from procagent.training.shots import all_cores
from procagent_fsm.formats.task import Task
from procagent_perception.encoders.loading import ImageEncoder, open_encoder
from procagent_perception.encoders.vectors import Vectors
from procagent_perception.frames import Thinner
from procagent_perception.proposer.head import softmax
from procagent_perception.proposer.proposer import captions, cropped
from procagent_runtime.io.images import Pixels
from procagent_runtime.models.catalog import ModelSpec
from procagent_runtime.models.profiles import Profile

from .setups import changed

FPS = 1.0


@dataclass(frozen=True)
class Variant:
    """One way to make a proposer: an encoder, its precision, and how it is trained."""

    encoder: ModelSpec
    int8: bool
    shots: int  # 0: zero-shot
    finetune: bool = False


def variants(profile: Profile, shots: Sequence[int], finetune: bool) -> list[Variant]:
    """The profile's few-shot encoder as it runs, beside its CLIP in plain torch."""
    settings = profile.proposer
    found = [Variant(settings.few_shot, settings.int8, count) for count in shots]
    found += [Variant(settings.zero_shot, False, count) for count in (0, *shots)]
    found += [Variant(settings.zero_shot, False, count, True) for count in shots if finetune]
    return list(dict.fromkeys(found))


class Comparison:
    """Trains variants on some takes, and scores each on the same frames of others."""

    def __init__(self, task: Task, taught: list[Demonstration], unseen: list[Demonstration], profile: Profile) -> None:
        self._task, self._taught, self._unseen, self._profile = task, taught, unseen, profile
        self._frames = cache(lambda: list(self._sample()))

    def rows(self, wanted: Sequence[Variant], memo: Memo) -> Iterator[dict[str, Any]]:
        takes = [[(fingerprint(d.source), d.stretches) for d in ds if d.source] for ds in (self._taught, self._unseen)]
        shared = (
            code_fingerprint("procagent_perception", "procagent.training"),
            task_fingerprint(self._task),
            takes,
            self._profile.camera,
        )
        for variant in wanted:
            yield memo.data(("proposer", shared, variant), partial(self._row, variant, memo, shared))

    def _row(self, variant: Variant, memo: Memo, shared: object) -> dict[str, Any]:
        spec, how = variant.encoder, "fine-tuned" if variant.finetune else "frozen" if variant.shots else "zero-shot"
        note(f"{spec.name}, {how}, {variant.shots} shots")
        profile = changed(self._profile, proposer={"few_shot": spec, "int8": variant.int8, "sees": "frame"})
        started_s, head = time.monotonic(), None
        if variant.shots:
            head = fit_proposer(self._task, self._taught, variant.shots, profile, memo, variant.finetune).head
        training_s = time.monotonic() - started_s
        encoder = cache(lambda: open_encoder(spec, all_cores(), variant.int8, head.tuned if head else None))
        key = ("unseen", shared, variant if variant.finetune else (spec, variant.int8))
        vectors = memo.array(key, lambda: self._embed(encoder()))
        scores = head.scores(vectors) if head else self._zero_shot(spec, vectors)
        if head:
            scores[head.similarity(vectors) < head.info.least_similarity] = np.eye(scores.shape[1])[-1]
        truth, ranked = np.array([label for label, _ in self._frames()]), np.argsort(-scores, axis=1, kind="stable")
        macro_f1 = f1_score(truth, ranked[:, 0], labels=sorted(set(truth)), average="macro", zero_division=0)
        shares = {f"top_{k}": (ranked[:, :k] == truth[:, None]).any(axis=1).mean() for k in (1, 3)}
        row = {"encoder": spec.name, "int8": variant.int8, "method": how, "shots": variant.shots, "frames": len(truth)}
        figures = {name: round(float(value), 4) for name, value in (shares | {"macro_f1": macro_f1}).items()}
        return row | figures | {"training_s": round(training_s, 1)}

    def _zero_shot(self, spec: ModelSpec, vectors: Vectors) -> Vectors:
        from procagent_perception.encoders.torch_encoder import Encoder

        return softmax(vectors @ Encoder(spec, all_cores()).embed_texts(captions(proposer_task_of(self._task))).T)

    def _embed(self, encoder: ImageEncoder) -> Vectors:
        frames = progress(self._frames(), "encoding the unseen frames", len(self._frames()))
        return np.concatenate([encoder.embed([pixels]) for _, pixels in frames])

    def _sample(self) -> Iterator[tuple[int, Pixels]]:
        """The true class and the picture of one frame a second of the unseen takes."""
        procedure = self._task.procedure
        for demo in self._unseen:
            assert demo.source is not None
            thinner = Thinner(FPS)
            for frame in (frame for frame in recorded_frames(demo.source, self._profile) if thinner.admits(frame.t_s)):
                step = demo.step_at(frame.t_s)
                yield len(procedure.steps) if step is None else step, cropped(frame.pixels, procedure.watching.crop)
