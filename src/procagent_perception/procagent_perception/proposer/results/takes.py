"""A teaching take, as the result reader learns from it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray

from procagent_runtime.io.images import Pixels


@dataclass(frozen=True)
class ResultTake:
    """A take at about three frames a second. `ends` has the end time and the index of each step done, in order.

    Only a few frames around each end, and at most 60 others, are looked at; the sequences may load on demand.
    """

    times: Sequence[float]
    pixels: Sequence[Pixels]
    patches: Sequence[NDArray[Any]]
    ends: list[tuple[float, int]]

    def between(self, start_s: float, end_s: float) -> list[int]:
        """The indices of the frames in a span of time."""
        return [index for index, t_s in enumerate(self.times) if start_s <= t_s <= end_s]
