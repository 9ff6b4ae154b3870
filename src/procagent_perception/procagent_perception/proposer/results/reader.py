"""Reads which result a frame shows, by comparing the work area with the views that were taught."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from procagent_runtime.io.images import Pixels

from .alignment import Aligner
from .appearance import BLUR, Floats, blurred, log_colours, standard_size
from .heat import heat_map
from .search import Search

LEAST_HEAT = 0.3
LARGEST_ERROR = 0.1
LARGEST_SPOT = 0.03  # a fingertip spoils one spot badly, where other light spoils them all a little
SHARPNESS = 6  # the odds of two results are the ratio of their errors to this power
NOISE = 0.005  # the error of a perfect fit


class ResultReader:
    """The taught views of each result. `results` names the one in each of `views`, about `side` pixels wide."""

    def __init__(
        self, views: Floats, masks: Floats, results: NDArray[np.int64], heat: Floats, side: float, step_count: int
    ) -> None:
        self._views, self._masks, self._results, self._heat = views, masks, results, heat
        self._side, self._step_count = side, step_count
        self._search = Search(views, side)
        self._aligners = [Aligner(view, mask) for view, mask in zip(views, masks, strict=True)]

    def read(self, pixels: Pixels, patches: NDArray[Any]) -> Floats | None:
        """For each step, the probability that its result is the last to show; then that nothing is built yet.

        None when the work area is out of view, covered, bare, or like nothing that was taught. A result of which
        no take gave a view has probability 0.
        """
        image = log_colours(standard_size(pixels))
        heat = heat_map(self._heat, patches, (image.shape[1], image.shape[0]))
        pose = self._search.best(image, heat > LEAST_HEAT)
        if pose is None:
            return None
        image = blurred(image, BLUR * float(np.linalg.norm(pose[:2, 0])))
        fits = [aligner.fit(image, pose) for aligner in self._aligners]
        best = min(fits, key=lambda fit: fit.error)
        if best.error > LARGEST_ERROR or best.worst_spot > LARGEST_SPOT:
            return None
        odds = np.zeros(self._step_count + 1)
        np.maximum.at(odds, self._results, [(fit.error + NOISE) ** -SHARPNESS for fit in fits])
        return np.asarray(odds / odds.sum(), np.float32)

    def tensors(self) -> dict[str, NDArray[Any]]:
        return {
            "views": self._views,
            "masks": self._masks,
            "results": self._results,
            "heat": self._heat,
            "side": np.array([self._side], np.float64),
            "step_count": np.array([self._step_count], np.int64),
        }

    @classmethod
    def from_tensors(cls, tensors: Mapping[str, NDArray[Any]]) -> "ResultReader":
        side, step_count = float(tensors["side"][0]), int(tensors["step_count"][0])
        return cls(tensors["views"], tensors["masks"], tensors["results"], tensors["heat"], side, step_count)
