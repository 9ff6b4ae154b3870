"""Models that are timed, and whose results are kept on disk, so that configurations share them and a study resumes."""

import hashlib
import time
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from procagent.jobs.cache import Memo, code_fingerprint, fingerprint, task_fingerprint
from procagent.jobs.progress import note
from procagent.offline.inputs import recorded_frames
from procagent.offline.models import Models, Scores
from procagent_fsm.formats.task import Task
from procagent_perception.frames import Frame
from procagent_perception.sources.source import Source
from procagent_runtime.io.images import Pixels
from procagent_runtime.models.profiles import Profile


class MeteredModels(Models):
    """`Models` that add up their time in `proposer_s` and `verifier_s`. A cached result counts what it first cost."""

    def __init__(self, task: Task, profile: Profile, memo: Memo) -> None:
        super().__init__(task, profile)
        self._memo, self._code = memo, code_fingerprint("procagent_perception", "procagent_runtime")
        self.proposer_s = self.verifier_s = 0.0

    def scored(self, source: Source) -> Iterator[tuple[Frame, Scores | None, bool]]:
        settings = self.profile.proposer.model_copy(update={"window_s": None, "stride_s": None})
        key = ("scores", self._code, fingerprint(source), task_fingerprint(self.task), settings, self.profile.camera)
        rows = self._memo.array(key, lambda: self._timed_scores(source))
        for frame, (took_s, familiar, *scores) in zip(
            recorded_frames(source, self.profile), rows.tolist(), strict=True
        ):
            self.proposer_s += took_s
            yield frame, tuple(scores) if any(scores) else None, bool(familiar)

    def verdict(self, frames: Sequence[Pixels], looks_like: str) -> float:
        def timed() -> list[float]:
            verifier, started_s = self.verifier, time.perf_counter()
            return [verifier.verify(frames, looks_like), time.perf_counter() - started_s]

        seen, settings = hashlib.sha256(b"".join(f.tobytes() for f in frames)).hexdigest(), self.profile.verifier
        key = ("verdict", self._code, seen, looks_like, settings.model, settings.url, settings.mosaic)
        probability, took_s = self._memo.data(key, timed)
        self.verifier_s += took_s
        return probability

    def clip_verdict(self, clip: Sequence[Pixels], step_id: str) -> float:
        started_s = time.perf_counter()
        probability = super().clip_verdict(clip, step_id)
        self.verifier_s += time.perf_counter() - started_s
        return probability

    def score(self, frame: Frame, taken: bool) -> Scores | None:
        started_s = time.perf_counter()  # `scored` has loaded the proposer by now
        scores = super().score(frame, taken)
        self._took_s = time.perf_counter() - started_s
        return scores

    def _timed_scores(self, source: Source) -> NDArray[np.float64]:
        """A row for each frame; its scores are zero for one that the proposer does not take."""
        note(f"scoring the frames of {source.name}")
        passed = [0.0] * (len(self.task.procedure.steps) + 1)
        return np.array(
            [[self._took_s, familiar, *(scores or passed)] for _, scores, familiar in super().scored(source)]
        )
