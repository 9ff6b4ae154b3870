"""Benchmarks of the whole graph: 1080p at 30 frames a second, with speech and the console, while it answers."""

import tempfile
import wave
from collections.abc import Callable, Iterator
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
MOST_GB = 6.0
ASKED = [(10.0, Question("How tight should the leg be?", False)), (30.0, Question("What do you see?", True))]


def measure(workload: Workload, play_live: Callable[..., Trial]) -> Iterator[Row]:
    """The rows for frame rates and memory. Their baselines are the profile's own rates, and a memory budget."""
    with tempfile.TemporaryDirectory() as name:
        video, silence, speech = (Path(name, file) for file in ("large.mp4", "silence.wav", "speech.wav"))
        _enlarge(Path(workload.source.video), video)
        with wave.open(str(silence), "wb") as file:
            file.setparams((1, 2, 16000, 0, "NONE", ""))
            file.writeframes(bytes(2 * 16000 * round(workload.case.length_s)))
        case, setup = (
            replace(workload.case, given=Source(video=str(video))),
            Setup("", "", workload.ours, workload.profile_name),
        )
        devices = {"microphone": str(silence), "loudspeaker": str(speech), "console": "0"}
        costs = play_live(case, setup, Conditions(), ASKED, **devices).costs
    for row, key, wanted, target in (
        ("graph_camera_rate", "camera_frame_rate_hz", min(FPS, workload.ours.camera.fps), 0.95),
        ("graph_tracks_while_answering", "scored_while_answering_hz", workload.ours.proposer.fps, 0.8),
    ):
        rate = costs.get(key)
        yield Row(row, rate and rate / wanted, target, f"{rate or 0:.1f} frames a second, of {wanted:g}")
    detail = f"{costs['memory_gb']:.1f} GB of {MOST_GB:g}, on {costs['cores']:.1f} cores"
    yield Row("graph_memory", costs["memory_gb"] / MOST_GB, 1.0, detail, at_most=True)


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
