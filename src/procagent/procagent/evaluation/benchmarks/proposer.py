"""Benchmarks of the shipped proposer, the motion head: its time for a frame, and what a still scene saves."""

import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np

from procagent.offline.inputs import proposer_task_of
from procagent_perception.encoders.loading import open_encoder
from procagent_perception.frames import Frame, Thinner
from procagent_perception.proposer.features import Features, scene_vector
from procagent_perception.proposer.head import Head, HeadInfo
from procagent_perception.proposer.proposer import Proposer
from procagent_runtime.host.paths import has_gpu
from procagent_runtime.models.catalog import ModelSpec, load_model_spec

from .workload import Row, Workload, timed

PAPERS_ENCODER = "siglip-base"  # stands in for the paper's CLIP
STRETCH = 30  # scored frames


def proposer_frame(workload: Workload) -> Iterator[Row]:
    """All the work for one scored frame: the flow of every camera frame since the last, the encoder and the head.

    `proposer_frame` sets that beside the paper's kind of proposer, which is another model and does other work.
    `proposer_int8` sets it beside itself with the encoder in plain torch.
    """
    settings = workload.ours.proposer
    ours, plain = (_motion_proposer(workload, int8=int8, reuse_still=False) for int8 in (settings.int8, False))
    papers_spec = load_model_spec(PAPERS_ENCODER)
    papers = open_encoder(papers_spec, settings.threads, int8=False)
    times = [
        (
            timed(partial(ours.propose, frames)),
            timed(partial(plain.propose, frames)),
            timed(partial(papers.embed, [frames[-1].pixels])),
        )
        for frames in _moving_scene(workload, 1 + 5 * workload.repeats)
    ]
    ours_s, plain_s, papers_s = map(median, zip(*times[1:], strict=True))
    own = f"{1000 * ours_s:.0f} ms for the motion head on {_described(settings.few_shot, settings.int8)}"
    for name, baseline_s, target, baseline in (
        ("proposer_frame", papers_s, 3.0, f"another model, {_described(papers_spec, False)}, on the frame alone"),
        ("proposer_int8", plain_s, 1.0, f"the same on {_described(settings.few_shot, False)}"),
    ):
        detail = f"{own}, against {1000 * baseline_s:.0f} ms for {baseline}; threads: {settings.threads}"
        yield Row(name, baseline_s / ours_s, target, detail)


def still_scene(workload: Workload) -> Iterator[Row]:
    """The same proposer on a still scene and on a moving one, both with a camera's noise. Flow is found for both."""
    settings = workload.ours.proposer
    proposer = _motion_proposer(workload, settings.int8, settings.reuse_still)
    warming, *moving = _moving_scene(workload, 1 + STRETCH)
    still = [[Frame(frame.t_s, warming[0].pixels) for frame in frames] for frames in moving]

    def time_for(scene: Sequence[Sequence[Frame]]) -> float:
        proposer.restart()
        noisy = ([Frame(frame.t_s, workload.noisy(frame.pixels)) for frame in frames] for frames in scene)
        return sum(timed(partial(proposer.propose, frames)) for frames in noisy)

    proposer.propose(warming)
    moving_s, still_s = time_for(moving), time_for(still)
    detail = f"{still_s:.2f} s against {moving_s:.2f} s for the same motion head on a moving scene"
    yield Row("still_scene", still_s / moving_s, 0.2, detail, at_most=True)


def _motion_proposer(workload: Workload, int8: bool, reuse_still: bool) -> Proposer:
    """The proposer with a motion head of zeros. The demo's own head sees single frames, and time needs no training."""
    settings = workload.ours.proposer.model_copy(update={"sees": "motion", "int8": int8, "reuse_still": reuse_still})
    task = proposer_task_of(workload.task)
    patches = open_encoder(settings.few_shot, settings.threads, int8).patches(workload.frames[0].pixels)
    size, classes = sum(map(len, Features().describe(0.0, patches))), len(task.steps) + 1
    info = HeadInfo(encoder=settings.few_shot, steps=task.steps, crop=task.crop, least_similarity=-1.0, sees="motion")
    weights, bias = np.zeros((size, classes), np.float32), np.zeros(classes, np.float32)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "proposer.safetensors")
        Head(info, weights, bias, scene_vector(patches)[None]).write(path)
        return Proposer(replace(task, weights=path), settings)


def _moving_scene(workload: Workload, count: int) -> list[list[Frame]]:
    """For each of so many scored frames in a row, the camera's frames since the one before, ending with itself."""
    thinner = Thinner(workload.ours.proposer.fps)
    groups: list[list[Frame]] = [[]]
    for frame in workload.frames[len(workload.frames) // 4 :]:
        groups[-1].append(frame)
        if thinner.admits(frame.t_s):
            groups.append([])
    return groups[:-1][:count]


def _described(spec: ModelSpec, int8: bool) -> str:
    assert spec.encoder is not None
    # Where there is a GPU, `open_encoder` prefers it to 8 bits.
    precision = "8 bits" if int8 and not has_gpu() else "plain torch"
    return f"{spec.name} in {precision} at {spec.encoder.size} px"
