"""Lines a view up with a frame. OpenCV's findTransformECC would do, but it sees no colour and stretches freely."""

from dataclasses import dataclass
from typing import cast

import cv2
import numpy as np

from .appearance import VIEW_SIDE, Floats, cut_view

ROUNDS = 12
STIFFNESS = 1.0  # the cost of stretch and shear, without which a short stack would fit a taller one
RECOLOURING_COST = 0.3  # without it, a part of one colour would fit a part of any other
SPOT = 4  # cells

# Shift in x and y, zoom, turn, stretch and shear, as changes to an affine map.
_MOVES = np.array(
    [
        [[0, 0, 1], [0, 0, 0]],
        [[0, 0, 0], [0, 0, 1]],
        [[1, 0, 0], [0, 1, 0]],
        [[0, -1, 0], [1, 0, 0]],
        [[1, 0, 0], [0, -1, 0]],
        [[0, 1, 0], [1, 0, 0]],
    ],
    np.float32,
)
_COSTS = np.array([0, 0, 0, 0, STIFFNESS, STIFFNESS])


@dataclass(frozen=True)
class Fit:
    """How well a view fits. `error` is 1 less the correlation; `worst_spot` is the most of it in one small part."""

    error: float
    worst_spot: float


class Aligner:
    """Inverse compositional Lucas-Kanade alignment of one view."""

    def __init__(self, view: Floats, mask: Floats) -> None:
        self._mask, self._shares = mask[..., None], (mask / mask.sum()).ravel()
        self._view = self._unit(view)
        y, x = np.indices((VIEW_SIDE, VIEW_SIDE)) - (VIEW_SIDE - 1) / 2
        flows = np.einsum("mij,jyx->miyx", _MOVES, [x, y, np.ones_like(x)])
        gradients = np.array(np.gradient(view, axis=(1, 0))) * self._mask / np.linalg.norm(self._centred(view))
        self._slopes = np.einsum("miyx,iyxc->myxc", flows, gradients).reshape(len(_MOVES), -1).astype(np.float32)
        self._solver = np.linalg.inv(self._slopes @ self._slopes.T + np.diag(_COSTS + 1e-3))

    def fit(self, image: Floats, pose: Floats) -> Fit:
        moved = np.zeros(len(_MOVES))
        for _ in range(ROUNDS):
            residual = self._view - self._unit(cut_view(image, pose))
            step = self._solver @ (self._slopes @ residual.ravel() - _COSTS * moved)
            moved += step
            change = np.eye(3, dtype=np.float32)
            change[:2] += (step @ _MOVES.reshape(len(_MOVES), -1)).reshape(2, 3)
            pose = pose @ change
        errors, recolouring_cost = self._errors(self._unit(cut_view(image, pose)))
        worst_spot = cv2.boxFilter(errors, -1, (SPOT, SPOT), normalize=False).max()
        return Fit(float(errors.sum() + recolouring_cost + _COSTS @ moved**2 / 2), float(worst_spot))

    def _errors(self, seen: Floats) -> tuple[Floats, float]:
        """Each cell's error after the best change of saturation and tint, and the cost of that change."""
        view = self._view.reshape(-1, 3)
        difference = seen.reshape(-1, 3) - view
        change = np.linalg.solve(view.T @ view + RECOLOURING_COST * np.eye(3), view.T @ difference)
        errors = np.square(difference - view @ change).sum(axis=1).reshape(VIEW_SIDE, VIEW_SIDE) / 2
        return errors, RECOLOURING_COST * float(np.square(change).sum()) / 2

    def _centred(self, view: Floats) -> Floats:
        return cast(Floats, (view - self._shares @ view.reshape(VIEW_SIDE**2, -1)) * self._mask)

    def _unit(self, view: Floats) -> Floats:
        view = self._centred(view)
        return cast(Floats, view / np.float32(np.linalg.norm(view) + 1e-6))
