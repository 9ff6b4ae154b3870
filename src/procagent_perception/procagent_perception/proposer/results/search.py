"""A coarse search of a whole frame for any of several views, at several sizes and angles."""

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from .appearance import VIEW_SIDE, Floats, blurred, cut_view, square_pose, unit_view

CELLS = 10
SCALES = 1.2 ** np.arange(-3, 4)
DEGREES = (-16, 0, 16)
FOUND = 0.6  # correlation that is worth a closer look
FAINTEST = 0.4  # of a view's contrast; anything flatter would correlate by its noise


class Search:
    """Template matching for the views. `side` is their usual width in a frame."""

    def __init__(self, views: Floats, side: float) -> None:
        self._side, middle = side, (VIEW_SIDE - 1) / 2
        turned = [cut_view(view, square_pose(middle, middle, VIEW_SIDE, -angle)) for view in views for angle in DEGREES]
        small = [cv2.resize(view, (CELLS, CELLS), interpolation=cv2.INTER_AREA) for view in turned]
        self._templates = np.array([unit_view(view).ravel() for view in small])
        self._least_length = FAINTEST * CELLS * min(float(np.sqrt(view.var(axis=(0, 1)).sum())) for view in small)

    def best(self, image: Floats, allowed: NDArray[np.bool_]) -> Floats | None:
        """The pose of the best match that is centred on an allowed pixel, if there is a fair one."""
        half = cv2.pyrDown(image)
        found = [match for scale in SCALES if (match := self._best_at(half, allowed, self._side * scale))]
        correlation, pose = max(found, key=lambda match: match[0], default=(0.0, None))
        return pose if correlation >= FOUND else None

    def _best_at(self, half: Floats, allowed: NDArray[np.bool_], side: float) -> tuple[float, Floats] | None:
        cell = side / CELLS
        if min(half.shape[:2]) * 2 < side + cell:
            return None
        small = cv2.resize(blurred(half, cell / 5), None, fx=2 / cell, fy=2 / cell)
        windows = sliding_window_view(small, (CELLS, CELLS, 3))
        ys, xs = ((np.arange(count) + CELLS / 2) * cell for count in windows.shape[:2])
        rows, columns = np.nonzero(allowed[np.ix_(ys.astype(int), xs.astype(int))])
        if not len(rows):
            return None
        box = {"ksize": (CELLS, CELLS), "anchor": (0, 0)}
        variance = (cv2.blur(small**2, **box) - cv2.blur(small, **box) ** 2)[rows, columns].sum(axis=1, keepdims=True)
        lengths = np.maximum(CELLS * np.sqrt(np.abs(variance)), self._least_length + 1e-6)
        # One product for all the templates is far quicker than a call of matchTemplate for each.
        scores = windows[rows, columns].reshape(len(rows), -1) @ self._templates.T / lengths
        place, template = divmod(int(scores.argmax()), len(self._templates))
        pose = square_pose(xs[columns[place]], ys[rows[place]], side, DEGREES[template % len(DEGREES)])
        return float(scores[place, template]), pose
