"""Benchmarks of the whole graph: 1080p at 30 frames a second, with speech and the console, while it answers."""

import tempfile
import wave
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path

import av

from procagent.evaluation.scoring.trial import Question, Trial
from procagent.evaluation.study.offline_trial import Conditions
from procagent.evaluation.study.setups import Setup
from procagent_perception.sources.source import Source
from procagent_perception.sources.video import read_video
from procagent_runtime.io.images import resize

from .workload import Row, Workload

WIDTH, HEIGHT, FPS = 1920, 1080, 30
MOST_GB = 4.0
LONGEST_GAP_FRAMES = 3
ASKED = [
    (4.0, Question("How tight should the leg be?", False)),
    (8.0, Question("What do you see?", True)),
    (20.0, Question("Did I leave any parts on the floor?", True)),  # a close call for the router
    (32.0, Question("What colour is the table top?", True)),
]


def measure(workload: Workload, play_live: Callable[..., Trial]) -> Iterator[Row]:
    """The rows for frame rates, gaps and memory. Their baselines are the profile's own rates, and a memory budget."""
    with tempfile.TemporaryDirectory() as name:
        video, silence, speech = (Path(name, file) for file in ("large.mp4", "silence.wav", "speech.wav"))
        _enlarge(Path(workload.source.video), video)
        write_silence(silence)
        case, setup = (
            replace(workload.case, given=Source(video=str(video))),
            Setup("", "", workload.ours, workload.profile_name),
        )
        devices = {"microphone": str(silence), "loudspeaker": str(speech), "console": "0"}
        trial = play_live(case, setup, Conditions(), ASKED, **devices)
    rate, wanted = trial.costs.get("camera_frame_rate_hz"), min(FPS, workload.ours.camera.fps)
    yield Row("graph_camera_rate", rate and rate / wanted, 0.95, f"{rate or 0:.1f} frames a second, of {wanted:g}")
    yield from _while_answering(trial.costs, workload.ours.proposer.fps)
    yield _memory(trial)


def write_silence(path: Path) -> None:
    """A microphone that hears nothing. Silence follows a file's end, so a second of it is enough."""
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, 16000, 0, "NONE", ""))
        file.writeframes(bytes(2 * 16000))


def _while_answering(costs: Mapping[str, float], fps: float) -> Iterator[Row]:
    rate, gap_s = costs.get("scored_while_answering_hz"), costs.get("longest_gap_while_answering_s")
    answering_s = costs.get("answering_s", 0.0)
    due, scored = round(fps * answering_s), round((rate or 0) * answering_s)
    detail = f"{rate or 0:.1f} frames a second, of {fps:g}; {max(0, due - scored)} of {due} frames dropped"
    yield Row("graph_tracks_while_answering", rate and rate / fps, 0.8, detail)
    detail = f"{gap_s or 0:.2f} s between two scored frames while a model answers, against {1 / fps:.2f} s"
    yield Row("graph_longest_gap", gap_s and gap_s * fps, LONGEST_GAP_FRAMES, detail, at_most=True)


def _memory(trial: Trial) -> Row:
    """It counts only if a question about the picture was answered, since a model that has not run holds less."""
    looks = sum(one.question.vision and one.response_s is not None for one in trial.answers)
    memory_gb, cores = trial.costs["memory_gb"], trial.costs["cores"]
    detail = f"{memory_gb:.1f} GB of {MOST_GB:g}, on {cores:.1f} cores, with {looks} answers about the picture"
    return Row("graph_memory", memory_gb / MOST_GB if looks else None, 1.0, detail, at_most=True)


def _enlarge(source: Path, path: Path) -> None:
    with av.open(str(path), "w") as container:
        stream = container.add_stream("libx264", FPS, options={"preset": "superfast"})
        stream.width, stream.height, written = WIDTH, HEIGHT, 0
        for t_s, decode in read_video(source):
            frame = av.VideoFrame.from_ndarray(resize(decode(), WIDTH, HEIGHT), "rgb24").reformat(format="yuv420p")
            while written <= t_s * FPS:
                frame.pts, written = written, written + 1
                container.mux(stream.encode(frame))
        container.mux(stream.encode())
