"""`procagent track`: the live graph's cores, driven on a recording's own clock."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from procagent.datasets.step_files import Span, is_step_file, labels_at_rate, read_step_file
from procagent.jobs.progress import note
from procagent_agent.models.observer import Case, propose
from procagent_fsm.engine.run import Run, Tracking
from procagent_fsm.formats.fit import Recognizer
from procagent_fsm.formats.task import Task
from procagent_fsm.model.events import Event
from procagent_fsm.model.observations import Check, Commit, Judge, Look, Observation, VisualAnswer, Vote
from procagent_fsm.model.procedure import Procedure
from procagent_perception.frames import Frame, RecentFrames, Thinner, as_published
from procagent_perception.proposer.proposer import Proposer, ProposerTask, cropped, favourite, voting
from procagent_perception.proposer.vote import Majority, WindowVote
from procagent_perception.sources.source import Source
from procagent_perception.verifier.clip_verifier import ClipVerifier, clip_at, open_clip_verifier
from procagent_perception.verifier.vision_language import Verifier
from procagent_runtime.errors import ModelError
from procagent_runtime.io.images import Pixels
from procagent_runtime.models.chat.loading import open_chat
from procagent_runtime.models.chat.model import ChatModel
from procagent_runtime.models.profiles import Profile

STEP_FILE_FPS = 25
Scores = tuple[float, ...]


def proposer_task_of(task: Task) -> ProposerTask:
    procedure, watching = task.procedure, task.procedure.watching
    looks = (*(step.looks_like for step in procedure.steps), watching.nothing_looks_like)
    return ProposerTask(procedure.ids, looks, watching.crop, watching.window_s, task.weights)


def recorded_frames(source: Source, profile: Profile) -> Iterator[Frame]:
    """As the camera node would publish them, with time counted from the first."""
    origin_s = None
    for frame in as_published(source.read(profile.camera.width), profile.camera):
        origin_s = frame.t_s if origin_s is None else origin_s
        yield Frame(frame.t_s - origin_s, frame.pixels)


def observe_spans(procedure: Procedure, spans: Sequence[Span], vote: WindowVote | None = None) -> Iterator[Observation]:
    """A step file as a recognizer's output."""
    vote = vote or WindowVote(procedure.watching.window_s)
    labels = [*range(len(procedure.labels)), None]
    certain = {label_index: tuple(float(other == label_index) for other in labels) for label_index in labels}
    meanings = {
        label: (certain[procedure.label_index(label)], procedure.labelled(label))
        for label in ("", *(s.label for s in spans))
    }
    for t_s, label in labels_at_rate(spans, STEP_FILE_FPS):
        yield Observation(t_s, meanings[label][0], _vote(vote.add(t_s, meanings[label][1])))


class Models:
    """Each is loaded when it is first needed."""

    def __init__(self, task: Task, profile: Profile) -> None:
        self.task, self.profile = task, profile

    @cached_property
    def proposer(self) -> Proposer:
        if self.task.warning:
            note(f"warning: {self.task.warning}")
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


class Playback:
    """One run over one input. Nobody says "next", so a step that waits for it moves on by itself."""

    def __init__(
        self,
        models: Models,
        tracking: Tracking,
        given: Source | Sequence[Span],
        verify: bool = True,
        stand_in: tuple[tuple[float, ...], Callable[[Check], float]] | None = None,
    ) -> None:
        """`given` is a recording, or a recognizer's output. `stand_in` takes the verifier's place, with that trust."""
        self._models, self._given, self._procedure = models, given, models.task.procedure
        self._seeing, self.recent = verify and isinstance(given, Source), RecentFrames()
        trust = models.task.trust(models.profile.verifier) if self._seeing else (0.0,) * len(self._procedure.steps)
        self._verify: Callable[[Check], float | None]
        trust, self._verify = stand_in or (trust, self._look)
        self._now_s = self._last_s = 0.0
        recognizer: Recognizer = "proposer" if isinstance(given, Source) else "step_files"
        self.run = Run(models.task, tracking, trust, recognizer, None, lambda: self._now_s)
        self._has_evidence = any(step.evidence for step in self._procedure.steps)
        self.checks = self.failures = 0

    def observations(self) -> Iterator[Observation]:
        vote = voting(self._procedure.watching.window_s, self._models.profile.proposer)
        if not isinstance(self._given, Source):
            yield from observe_spans(self._procedure, self._given, vote)
        elif not self._procedure.needs_proposer:
            for frame in recorded_frames(self._given, self._models.profile):
                self.recent.add(frame)
                yield Observation(frame.t_s, ())
        else:
            aliases = (0.0,) * (len(self._procedure.labels) - len(self._procedure.steps))
            for frame, scores, familiar in self._models.scored(self._given):
                self.recent.add(frame)
                self.run.set_scene(familiar)
                if scores:
                    majority = vote.add(frame.t_s, favourite(scores))
                    yield Observation(frame.t_s, (*scores[:-1], *aliases, scores[-1]), _vote(majority))

    def take(self, observation: Observation) -> Iterator[Event]:
        self._now_s, self._last_s = self._now_s + max(0.0, observation.t_s - self._last_s), observation.t_s
        if self._procedure.needs_proposer:
            yield from self.run.observe(observation)
        while check := self.run.check:
            self.checks += 1
            yield from self.run.verdict(self._verify(check))
        if self._has_evidence:
            yield from self.run.tick(observation.t_s)
            yield from self._prove(self.recent.newest if self._seeing else None)

    def _prove(self, frame: Frame | None) -> Iterator[Event]:
        run = self.run
        while request := run.request:
            try:
                if isinstance(request, Judge):
                    yield from run.judged(request, self._judge(request, frame))
                else:
                    yield from run.looked(request, self._read(request, frame))
            except ModelError as error:
                note(f"warning: a check gave no answer: {error}")
                yield from run.judged(request, None) if isinstance(request, Judge) else run.looked(request, None)
        state = run.state()
        if state.checking and state.checking.complete and not state.in_hand:
            yield from run.next()

    def _read(self, look: Look, frame: Frame | None) -> VisualAnswer | None:
        if frame is None:
            return None
        answer = self._models.verifier.read(frame.pixels, look.question, look.choices, look.slots)
        return VisualAnswer(answer, 0, frame.t_s)

    def _judge(self, judge: Judge, frame: Frame | None) -> Commit:
        procedure, checking = self._procedure, self.run.state().checking
        case = Case(procedure.ids[judge.step], judge.observation, judge.values, checking.timer if checking else None)
        while not isinstance(found := propose(self._models.observer, procedure, case), Commit):
            seen = self._models.verifier.describe(frame.pixels, found, "") if frame else "unavailable"
            case = replace(case, second_look=seen)
        return found

    def _look(self, check: Check) -> float | None:
        if second := self._models.clip_verifier:
            clip = clip_at(self.recent, check.window_end_s, second.frames, self._procedure.watching.crop)
            return self._models.clip_verdict(clip, self._procedure.ids[check.step]) if clip else None
        window = self.recent.window(check.window_start_s, check.window_end_s, self._models.profile.verifier.frames)
        frames = [cropped(frame.pixels, self._procedure.watching.crop) for frame in window]
        try:
            return self._models.verdict(frames, self._procedure.steps[check.step].looks_like) if frames else None
        except ModelError as error:
            self.failures += 1
            note(f"warning: going on without the verifier: {error}")
            return None


class Replayer:
    """Follows inputs one after another, with the same models."""

    def __init__(self, task: Task, profile: Profile, tracking: Tracking, verify: bool) -> None:
        self._models, self._tracking, self._verify = Models(task, profile), tracking, verify

    def replay(self, path: Path, topic: str = "") -> Iterator[Event]:
        given = read_step_file(path) if is_step_file(path) else Source.recording(path, topic)
        playback = Playback(self._models, self._tracking, given, self._verify)
        for observation in playback.observations():
            yield from playback.take(observation)
            if playback.run.outcome:
                return
        yield from playback.run.end()

    def close(self) -> None:
        self._models.close()


def _vote(majority: Majority | None) -> Vote | None:
    return Vote(majority.step, majority.share, majority.window_start_s) if majority else None
