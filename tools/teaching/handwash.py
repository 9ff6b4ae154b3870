"""Teaches a hand wash with no step files, from synthesized narration or none. The labels only time that, and score."""

import random
import shutil
from collections import Counter, defaultdict
from contextlib import closing
from pathlib import Path

import av
import numpy as np

from procagent.datasets.step_files import read_step_file
from procagent.offline.playback import Replayer
from procagent.training.demonstrations import Stretch
from procagent.training.sight import found_in_time
from procagent_agent.speech.audio import RATE, Samples, resample, silence
from procagent_agent.speech.voices import open_voice
from procagent_fsm.engine.run import Tracking
from procagent_fsm.model.events import Basis, Kind
from procagent_runtime.models.catalog import load_model_spec
from procagent_runtime.models.profiles import load_profile

from .common import taught

TAUGHT, UNSEEN = ("take_001", "take_002", "take_004"), ("take_003", "take_005", "take_009")
VOICES = ("ljspeech", "john", "cori")
LOOSE_S = 3.0
# Model-written: one wording for each take.
SAID = {
    "palms": (
        "First, rub your palms together.",
        "I start by rubbing my palms together. Use plenty of soap.",
        "Rub palm against palm.",
    ),
    "back_of_hand_left": (
        "Now rub the back of your left hand.",
        "Next, the back of my left hand.",
        "Then wash the back of the left hand.",
    ),
    "back_of_hand_right": (
        "Now the back of your right hand.",
        "Same on the other side.",
        "Then wash the back of the right hand.",
    ),
    "fingers_interlaced": (
        "Now rub between your fingers.",
        "Next I interlace my fingers. Don't rush it.",
        "Clean between the fingers until they are covered in foam.",
    ),
    "knuckles_left": (
        "Next, rub your left knuckles.",
        "Now I am scrubbing the knuckles of my left hand.",
        "Then do the left knuckles.",
    ),
    "knuckles_right": ("Then rub your right knuckles.", "And now the right knuckles.", "Now the other hand."),
    "thumb_left": ("Now rub your left thumb.", "Next, I twist my hand around the left thumb.", "Wash the left thumb."),
    "thumb_right": ("And the right thumb.", "Then the right thumb.", "Now wash the other thumb."),
    "fingertips_left": (
        "Next, rub your left fingertips on your palm.",
        "Now the fingertips of my left hand.",
        "Then scrub the left fingertips.",
    ),
    "fingertips_right": (
        "Then rub your right fingertips.",
        "Now the fingertips of my right hand.",
        "Same with the right.",
    ),
    "wrist_left": ("Now rub your left wrist.", "Next I wash my left wrist.", "Then go around the left wrist."),
    "wrist_right": ("Finally, rub your right wrist.", "And last, the right wrist.", "Finish with the right wrist."),
}


def run(data: Path, out: Path, narrated: bool) -> None:
    """Teach from three takes, name each drafted step by the true one that it overlaps most, and follow three others."""
    for number, name in enumerate(TAUGHT):
        if not (video := out / f"{name}.mp4").exists():
            if narrated:
                dub(data / video.name, narration(data / f"{name}.csv", number), video)
            else:
                shutil.copyfile(data / video.name, video)
    task = taught([out / f"{name}.mp4" for name in TAUGHT], out / "task")
    overlaps: dict[str, Counter[str]] = defaultdict(Counter)
    for name in TAUGHT:
        for found in read_step_file(out / "task/steps" / f"{name}.csv"):
            for true in read_step_file(data / f"{name}.csv"):
                overlaps[found.label][true.label] += max(
                    0, round(min(found.end_s, true.end_s) - max(found.start_s, true.start_s))
                )
    meaning = {step: seconds.most_common(1)[0][0] for step, seconds in overlaps.items()}
    print(len(task.procedure.steps), "steps, for", len(set(meaning.values())), "true ones:", meaning, flush=True)
    steps = list(SAID)
    with closing(Replayer(task, load_profile("cpu"), Tracking(), verify=False)) as replayer:
        for name in UNSEEN:
            events, truth = list(replayer.replay(data / f"{name}.mp4")), read_step_file(data / f"{name}.csv")
            seen = (event for event in events if event.kind is Kind.STEP_BEGUN and event.basis is Basis.SEEN)
            reports = [(event.state.t_s, steps.index(meaning[event.step])) for event in seen]
            found_in_take = found_in_time(reports, [Stretch(steps.index(s.label), s.start_s, s.end_s) for s in truth])
            alarms = sum(event.kind is Kind.ALARM for event in events)
            print(name, "found", found_in_take.total(), "of", len(truth), "alarms", alarms, flush=True)


def narration(labels: Path, number: int, lead_s: float = 0.0) -> Samples:
    """Speech for a take, in which each step is announced up to LOOSE_S before or after it starts."""
    voice, dice, sound = open_voice(load_model_spec(f"piper-{VOICES[number]}")), random.Random(number), silence(0)
    for span in read_step_file(labels):
        gap = round((lead_s + span.start_s + dice.uniform(-LOOSE_S, LOOSE_S)) * RATE) - len(sound)
        speech = 0.5 * resample(voice.say(SAID[span.label][number]), voice.rate, RATE)
        sound = np.concatenate([sound, silence(max(gap, RATE if len(sound) else 0)), speech])
    return sound


def dub(video: Path, sound: Samples, path: Path) -> None:
    """Copy the video to `path`, with that sound."""
    with av.open(str(video)) as source, av.open(str(path), "w") as target:
        picture, track = target.add_stream_from_template(source.streams.video[0]), target.add_stream("aac", RATE)
        for packet in source.demux(video=0):
            if packet.dts is not None:
                packet.stream = picture
                target.mux(packet)
        frame = av.AudioFrame.from_ndarray(np.asarray(sound, np.float32)[None], "flt", "mono")
        frame.sample_rate = RATE
        target.mux([*track.encode(frame), *track.encode(None)])
