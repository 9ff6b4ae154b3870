"""Measures the verifier on the demonstrations, so that its word counts only as far as it has earned."""

import hashlib
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import cache, partial

from procagent.jobs.cache import Memo
from procagent.jobs.progress import progress
from procagent.offline.inputs import recorded_frames
from procagent_fsm.formats.fit import Tally, VerifierRecord
from procagent_fsm.model.procedure import Procedure
from procagent_perception.frames import RecentFrames
from procagent_perception.proposer.proposer import cropped
from procagent_perception.verifier.vision_language import Verifier
from procagent_runtime.io.images import Pixels
from procagent_runtime.models.profiles import Profile

from .demonstrations import Demonstration

MOST_CLIPS = 36
MOST_CLIPS_A_STEP = 6
NEIGHBOURS = (-1, 1)  # the steps that a proposer is likeliest to offer by mistake


@dataclass(frozen=True, order=True)
class Clip:
    """A stretch of one demonstration that the verifier is asked about."""

    demo: int
    end_s: float
    start_s: float
    step: int


def measure_verifier(
    procedure: Procedure, demos: list[Demonstration], profile: Profile, clips: int, memo: Memo
) -> VerifierRecord:
    """How often the verifier is right about each step.

    Each clip is asked about its own step and its neighbours. Only the first question encodes the picture.
    """
    chosen = _choose(procedure, demos, clips)
    answers: Counter[tuple[int, bool, bool]] = Counter()
    with ExitStack() as stack:
        verifier = cache(lambda: stack.enter_context(closing(Verifier(profile.verifier))))

        def ask(frames: list[Pixels], looks_like: str) -> float:
            return verifier().verify(frames, looks_like)

        for clip, frames in progress(_read(procedure, demos, chosen, profile), "measuring the verifier", len(chosen)):
            seen = hashlib.sha256(b"".join(frame.tobytes() for frame in frames)).hexdigest()
            for step in dict.fromkeys((clip.step + offset) % len(procedure.steps) for offset in (0, *NEIGHBOURS)):
                looks_like = procedure.steps[step].looks_like
                said_yes = (
                    memo.data(("verdict", seen, looks_like, profile.verifier), partial(ask, frames, looks_like)) > 0.5
                )
                answers[step, step == clip.step, said_yes] += 1
    tallies = {
        step: Tally(
            shown=answers[i, True, True] + answers[i, True, False],
            confirmed=answers[i, True, True],
            absent=answers[i, False, True] + answers[i, False, False],
            rejected=answers[i, False, False],
        )
        for i, step in enumerate(procedure.ids)
    }
    return VerifierRecord(model=profile.verifier.model.name, steps={s: t for s, t in tallies.items() if t.shown})


def _choose(procedure: Procedure, demos: list[Demonstration], clips: int) -> list[Clip]:
    each = min(MOST_CLIPS_A_STEP, max(1, clips // len(procedure.steps)))
    chosen = []
    for step in range(len(procedure.steps)):
        repetitions = [(number, s) for number, demo in enumerate(demos) for s in demo.repetitions if s.step == step]
        count = min(each, len(repetitions))
        for number, stretch in (repetitions[i * len(repetitions) // count] for i in range(count)):
            # A step is verified soon after it starts, so that is where it is measured.
            end_s = min(stretch.end_s, stretch.start_s + 1.5 * procedure.watching.window_s)
            chosen.append(Clip(number, end_s, max(stretch.start_s, end_s - procedure.watching.window_s), step))
    return sorted(chosen[:clips])


def _read(
    procedure: Procedure, demos: list[Demonstration], chosen: list[Clip], profile: Profile
) -> Iterator[tuple[Clip, list[Pixels]]]:
    for number, demo in enumerate(demos):
        assert demo.source is not None
        waiting, recent = [clip for clip in chosen if clip.demo == number], RecentFrames()
        frames = recorded_frames(demo.source, profile)
        for clip in waiting:
            while (not recent.newest or recent.newest.t_s < clip.end_s) and (frame := next(frames, None)):
                recent.add(frame)
            if window := recent.window(clip.start_s, clip.end_s, profile.verifier.frames):
                yield clip, [cropped(frame.pixels, procedure.watching.crop) for frame in window]
