"""Prepares takes for the result reader, and scores it on each take that it was not fitted on."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from types import SimpleNamespace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from procagent_perception.encoders.vectors import Vectors
from procagent_perception.frames import Frame, Thinner
from procagent_perception.proposer.regression import Indices
from procagent_perception.proposer.results import ResultProgress, ResultTake, fit_results
from procagent_perception.proposer.results.progress import PROPOSED_S
from procagent_runtime.io.images import Pixels, decode_image, encode_jpeg

from .demonstrations import Demonstration

MOST_TAKES = 3  # whose frames are held in memory
MOST_KEPT = 1500  # frames' patches


class KeptPatches:
    """Remembers the patches of the first frames, so that reading results need not encode them again."""

    def __init__(self, encode: Callable[[Pixels], Vectors]) -> None:
        self._encode = encode
        self._kept: dict[bytes, NDArray[np.float16]] = {}

    def __call__(self, pixels: Pixels) -> Vectors:
        key = hashlib.sha256(np.ascontiguousarray(pixels).data).digest()
        if (patches := self._kept.get(key)) is None:
            patches = self._encode(pixels).astype(np.float16)
            if len(self._kept) < MOST_KEPT:
                self._kept[key] = patches
        return patches.astype(np.float32)


class Jpegs(Sequence[Pixels]):
    """Frames that are kept as JPEG, in a fifteenth of the memory."""

    def __init__(self) -> None:
        self._files: list[bytes] = []

    def add(self, pixels: Pixels) -> None:
        self._files.append(encode_jpeg(pixels, 95))

    def __len__(self) -> int:
        return len(self._files)

    def __getitem__(self, index: Any) -> Any:
        return decode_image(SimpleNamespace(data=self._files[index], format="jpeg"))


def result_take(demo: Demonstration, frames: Iterable[Frame], fps: float, patches_of: KeptPatches) -> ResultTake:
    thinner, times_s, pictures, patches = Thinner(fps), [], Jpegs(), []
    for frame in frames:
        if thinner.admits(frame.t_s):
            times_s.append(frame.t_s)
            pictures.add(frame.pixels)
            patches.append(patches_of(frame.pixels).astype(np.float16))
    return ResultTake(
        times_s, pictures, patches, [(repetition.end_s, repetition.step) for repetition in demo.repetitions]
    )


def held_out_scores(takes: Sequence[ResultTake], number: int, still: NDArray[np.bool_], step_count: int) -> Vectors:
    """The scores of take `number`, from a reader that was fitted on the others."""
    take, reader = takes[number], fit_results([*takes[:number], *takes[number + 1 :]], step_count)
    progress, rows = ResultProgress(step_count), []
    for t_s, pixels, patches, is_still in zip(take.times, take.pixels, take.patches, still, strict=True):
        rows.append(progress.add(t_s, reader.read(pixels, patches) if reader else None, not is_still))
    return np.array(rows)


def new_results(take: ResultTake, step_count: int) -> Indices:
    """By frame: the step whose result has just appeared, or else the class for nothing."""
    classes = np.full(len(take.times), step_count)
    for end_s, step in take.ends:
        classes[take.between(end_s - PROPOSED_S / 2, end_s + PROPOSED_S)] = step
    return classes
