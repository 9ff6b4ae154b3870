"""The models of the live graph, called directly."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from procagent.jobs.progress import note
from procagent_fsm.formats.task import Task
from procagent_perception.frames import Frame, Thinner
from procagent_perception.proposer.proposer import Proposer
from procagent_perception.sources.source import Source
from procagent_perception.verifier.clip_verifier import ClipVerifier, open_clip_verifier
from procagent_perception.verifier.vision_language import Verifier
from procagent_runtime.io.images import Pixels
from procagent_runtime.models.chat.loading import open_chat
from procagent_runtime.models.chat.model import ChatModel
from procagent_runtime.models.profiles import Profile

from .inputs import proposer_task_of, recorded_frames

Scores = tuple[float, ...]


class Models:
    """The proposer, the verifiers and the observer for one task. Each is loaded when it is first needed."""

    def __init__(self, task: Task, profile: Profile) -> None:
        self.task, self.profile = task, profile

    @cached_property
    def proposer(self) -> Proposer:
        if self.task.warning:
            note(f"warning: {self.task.advice}")
        return Proposer(proposer_task_of(self.task), self.profile.proposer)

    @cached_property
    def verifier(self) -> Verifier:
        return Verifier(self.profile.verifier)

    @cached_property
    def clip_verifier(self) -> ClipVerifier | None:
        return open_clip_verifier(proposer_task_of(self.task), self.profile)

    @cached_property
    def observer(self) -> ChatModel:
        return open_chat(self.profile.agent)

    def scored(self, source: Source) -> Iterator[tuple[Frame, Scores | None, bool]]:
        """Every frame, with the proposer's scores for those that it takes, and whether the scene is familiar."""
        self.proposer.restart()
        thinner = Thinner(self.profile.proposer.fps)
        for frame in recorded_frames(source, self.profile):
            yield frame, self.score(frame, thinner.admits(frame.t_s)), self.proposer.is_familiar

    def score(self, frame: Frame, taken: bool) -> Scores | None:
        """Lets the proposer watch the frame, and scores it if it is `taken`."""
        self.proposer.watch(frame)
        return self.proposer.score(frame) if taken else None

    def verdict(self, frames: Sequence[Pixels], looks_like: str) -> float:
        return self.verifier.verify(frames, looks_like)

    def clip_verdict(self, clip: Sequence[Pixels], step_id: str) -> float:
        assert self.clip_verifier is not None
        return self.clip_verifier.verify(clip, step_id)

    def close(self) -> None:
        for model in ("verifier", "observer"):
            if model in vars(self):
                getattr(self, model).close()
