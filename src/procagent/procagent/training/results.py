"""Fits the result reader, for takes whose steps the motion head cannot tell apart."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from procagent_perception.frames import Frame, Thinner
from procagent_perception.proposer.head import RESULTS, Vectors
from procagent_perception.proposer.results import ResultProgress, ResultReader, ResultTake, fit_results, successors
from procagent_runtime.images import Pixels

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


def result_take(demo: Demonstration, frames: Iterable[Frame], fps: float, patches_of: KeptPatches) -> ResultTake:
    thinner = Thinner(fps)
    kept = [frame for frame in frames if thinner.admits(frame.t_s)]
    patches: list[NDArray[Any]] = [patches_of(frame.pixels).astype(np.float16) for frame in kept]
    ends = [(go.end_s, go.step) for go in demo.goes]
    return ResultTake([frame.t_s for frame in kept], [frame.pixels for frame in kept], patches, ends)


def fit_result_reader(
    takes: Sequence[ResultTake], still: Sequence[NDArray[np.bool_]], step_count: int
) -> tuple[dict[str, Vectors], list[Vectors]]:
    """Its tensors, and each take's scores from a reader fitted on the others. Both are empty if no results show."""
    reader = fit_results(takes, step_count)
    if reader is None:
        return {}, []
    held_out = []
    for take, own_still in zip(takes, still, strict=False) if len(takes) > 1 else ():
        others = [other for other in takes if other is not take]
        held_out.append(_scores(fit_results(others, step_count), _successors(others, step_count), take, own_still))
    tensors = reader.tensors() | {"successors": _successors(takes, step_count)}
    return {RESULTS + name: tensor for name, tensor in tensors.items()}, held_out


def _successors(takes: Sequence[ResultTake], step_count: int) -> Vectors:
    return successors([[step for _, step in take.ends] for take in takes], step_count)


def _scores(reader: ResultReader | None, following: Vectors, take: ResultTake, still: NDArray[np.bool_]) -> Vectors:
    progress, rows = ResultProgress(following), []
    for t_s, pixels, patches, is_still in zip(take.times, take.pixels, take.patches, still, strict=True):
        rows.append(progress.add(t_s, reader.read(pixels, patches) if reader else None, not is_still))
    return np.array(rows)
