"""Drives the live graph's cores on a recording's own clock, for `procagent track` and the evaluation."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from procagent.datasets.step_files import Span, looks_written, may_hold_labels, read_step_file
from procagent.jobs.progress import note
from procagent_agent.models.observer import Case, propose
from procagent_fsm.engine.run import Run, Tracking
from procagent_fsm.formats.fit import Recognizer
from procagent_fsm.formats.task import Task
from procagent_fsm.model.events import Event, Kind
from procagent_fsm.model.evidence_spec import SCANNER_TOPIC
from procagent_fsm.model.observations import Check, Commit, Judge, Look, Observation, VisualAnswer
from procagent_fsm.trackers.belief.tuning import Tuning
from procagent_perception.frames import Frame, RecentFrames
from procagent_perception.frames.codes import CodeReader
from procagent_perception.proposer.proposer import cropped, favourite, voting
from procagent_perception.sources.source import Source
from procagent_perception.verifier.clip_verifier import clip_at
from procagent_runtime.errors import ModelError
from procagent_runtime.models.profiles import Profile

from .inputs import observe_spans, recorded_frames, to_vote
from .models import Models


class Playback:
    """One run over one input. Nobody says "next" or acknowledges a warning, so neither is waited for."""

    def __init__(
        self,
        models: Models,
        tracking: Tracking,
        given: Source | Sequence[Span],
        verify: bool = True,
        stand_in: tuple[tuple[float, ...], Callable[[Check], float]] | None = None,
        tuning: Tuning | None = None,
        variants: Sequence[str] = (),
    ) -> None:
        """`given` is a recording, or a recognizer's output. `stand_in` takes the verifier's place, with that trust."""
        self._models, self._given, self._procedure = models, given, models.task.procedure
        self._seeing, self.recent = verify and isinstance(given, Source), RecentFrames()
        trust = models.task.trust(models.profile.verifier) if self._seeing else (0.0,) * len(self._procedure.steps)
        self._verify: Callable[[Check], float | None]
        trust, self._verify = stand_in or (trust, self._look)
        self._now_s = self._last_s = 0.0
        recognizer = _recognizer_of(given, models.task)
        self.run = Run(models.task, tracking, trust, recognizer, tuning, lambda: self._now_s, variants)
        self._codes = CodeReader()
        self._has_evidence = any(step.evidence or step.deadline for step in self._procedure.steps)
        self._has_warnings = any(step.briefing.acknowledge for step in self._procedure.steps)
        self.checks = self.failures = 0

    def observations(self) -> Iterator[Observation]:
        """What the proposer, or the step file, reports at each moment."""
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
                    yield Observation(frame.t_s, (*scores[:-1], *aliases, scores[-1]), to_vote(majority))

    def take(self, observation: Observation) -> Iterator[Event]:
        """Gives the run one observation, and answers whatever it then asks of the models."""
        self._now_s, self._last_s = self._now_s + max(0.0, observation.t_s - self._last_s), observation.t_s
        if self._procedure.needs_proposer:
            yield from self.run.observe(observation)
        while self._has_warnings and (asked := self.run.state().question) and asked.kind is Kind.ACKNOWLEDGE:
            yield from self.run.answer(0, True)
        while check := self.run.check:
            self.checks += 1
            yield from self.run.verdict(self._verify(check))
        if self._has_evidence:
            yield from self.run.tick(observation.t_s)
            yield from self._scan(self.recent.newest)
            yield from self._check_evidence(self.recent.newest if self._seeing else None)

    def _scan(self, frame: Frame | None) -> Iterator[Event]:
        if frame and self._procedure.needs_scanner and SCANNER_TOPIC in self.run.gate().topics:
            for code in self._codes.new_codes(frame.pixels, frame.t_s):
                yield from self.run.signal(SCANNER_TOPIC, "data", code)

    def _check_evidence(self, frame: Frame | None) -> Iterator[Event]:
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


def _recognizer_of(given: Source | Sequence[Span], task: Task) -> Recognizer:
    if isinstance(given, Source):
        return "proposer"
    return "labels" if looks_written(given) and "step_files" not in task.fit.confusions else "step_files"


class Replayer:
    """Follows inputs one after another, with the same models."""

    def __init__(
        self, task: Task, profile: Profile, tracking: Tracking, verify: bool, variants: Sequence[str] = ()
    ) -> None:
        self._models, self._tracking, self._verify = Models(task, profile), tracking, verify
        self._variants = variants

    def replay(self, path: Path, topic: str = "") -> Iterator[Event]:
        given = read_step_file(path) if may_hold_labels(path) else Source.recording(path, topic)
        playback = Playback(self._models, self._tracking, given, self._verify, variants=self._variants)
        for observation in playback.observations():
            yield from playback.take(observation)
            if playback.run.outcome:
                return
        yield from playback.run.end()

    def close(self) -> None:
        self._models.close()
