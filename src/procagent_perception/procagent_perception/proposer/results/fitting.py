"""Learns a result reader from teaching takes, and keeps it only if it can read those takes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .appearance import Floats, contrast, standard_size
from .heat import fit_heat
from .reader import ResultReader
from .stills import AFTER_S, BEFORE_S, find_stills
from .takes import ResultTake
from .views import follow, mask_of, pose_in, view_of
from .work_area import find_work_area

BARE = 0.5  # of the first result's contrast
CHECKED_FRAMES = 60  # of each take
FEWEST_READ = 0.05
FEWEST_RIGHT = 0.7


@dataclass(frozen=True)
class _TakeViews:
    """What one take adds to a reader."""

    views: list[Floats]
    masks: list[Floats]
    results: list[int]
    places: list[tuple[NDArray[Any], tuple[float, float]]]
    side: float


def fit_results(takes: Sequence[ResultTake], step_count: int) -> ResultReader | None:
    """A result reader, or None if the takes show no work area with a lasting result that tells steps apart."""
    kept, to_spare = [], len(takes) // 2  # at least half of the takes must show lasting results
    for take in takes:
        found = None if is_cyclic([step for _, step in take.ends]) else _take_views(take, step_count)
        if found and _results_last(_reader([found], step_count), take):
            kept.append(found)
        elif (to_spare := to_spare - 1) < 0:
            return None
    return _reader(kept, step_count) if kept else None


def is_cyclic(steps: Sequence[int]) -> bool:
    """Whether the steps keep coming round, so that a result does not tell which was last."""
    return len(set(steps)) < max(2, 2 / 3 * len(steps))


def _take_views(take: ResultTake, step_count: int) -> _TakeViews | None:
    stills = find_stills(take, step_count)
    largest = find_work_area(stills) if len(stills) > 2 else None
    if largest is None:
        return None
    areas = follow(stills, largest)
    shown = [(still, area, view_of(take, still, area)) for still, area in zip(stills, areas, strict=True)]
    start, first = (contrast(view, mask_of(view, area)) for _, area, view in shown[:2])
    # A bare work area has nothing to be known by: any plain patch, or the back of a hand, would match it.
    if stills[0].result == step_count and start < BARE * first:
        shown = shown[1:]
    height, width = standard_size(take.pixels[0]).shape[:2]
    places = []
    for still, area, _ in shown:
        for frame in still.frames:
            x, y = pose_in(frame, area)[:2, 2].tolist()
            places.append((take.patches[frame.index], (x / width, y / height)))
    return _TakeViews(
        views=[view for _, _, view in shown],
        masks=[mask_of(view, area) for _, area, view in shown],
        results=[still.result for still, _, _ in shown],
        places=places,
        side=largest.side,
    )


def _reader(found: list[_TakeViews], step_count: int) -> ResultReader:
    return ResultReader(
        views=np.array([view for one in found for view in one.views], np.float32),
        masks=np.array([mask for one in found for mask in one.masks], np.float32),
        results=np.array([result for one in found for result in one.results], np.int64),
        heat=fit_heat([place for one in found for place in one.places]),
        side=float(np.median([one.side for one in found])),
        step_count=step_count,
    )


def _results_last(reader: ResultReader, take: ResultTake) -> bool:
    """Whether results are read during the steps that follow them, as a mere pose of the hands would not be."""
    checks = []
    for (end, step), (next_end, _) in zip(take.ends, take.ends[1:], strict=False):
        checks += [(index, step) for index in take.between(end + AFTER_S[1], next_end + BEFORE_S[0])]
    checks = checks[:: len(checks) // CHECKED_FRAMES + 1]
    readings = [(reader.read(take.pixels[index], take.patches[index]), step) for index, step in checks]
    right = [step for reading, step in readings if reading is not None and reading.argmax() == step]
    read = sum(reading is not None for reading, _ in readings)
    return len(set(right)) >= 2 and read >= FEWEST_READ * len(checks) and len(right) >= FEWEST_RIGHT * read
