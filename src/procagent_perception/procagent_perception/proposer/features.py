"""What the motion head sees at each moment: how the moving parts look, and how they have been moving.

Everything here is causal, and goes by seconds and not by frames. Trained weights depend on all of it.
"""

import math
from collections import deque
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from procagent_perception.encoders.vectors import Vectors

from .motion import GRID, Motion

LOOK_CELLS, FLOW_CELLS = 2, 4  # along each side
DIRECTIONS = np.array([np.cos(np.arange(8) * np.pi / 4), np.sin(np.arange(8) * np.pi / 4)], np.float32)
WINDOWS_S = (0.3, 1.0, 3.0)
TURN, ZOOM, SHIFT, PACE = 0.18, 0.3, 0.15, 0.35  # the most either way; zoom and pace as logarithms
ATTENTION_S = 0.5
STEADY_LOOK_S, SLOW_LOOK_S = 1.0, 5.0
EARLIER_S, EARLIER_LOOK_S, MUCH_EARLIER_S = 0.9, 1.2, 2.2
ROOM_S = 20.0  # what stays the same for this long is the room and the person, not the step


@dataclass(frozen=True)
class Viewpoint:
    """A change of camera and of pace, by which one take stands for several."""

    turn: float = 0.0  # radians
    zoom: float = 1.0
    across: float = 0.0  # of the picture's side
    down: float = 0.0
    pace: float = 1.0


def viewpoints(count: int, seed: int) -> list[Viewpoint]:
    """The take as it was filmed, then others at random. None is mirrored: left and right may be different steps."""
    drawn = np.random.default_rng(seed).uniform(-1, 1, (count - 1, 5)) * (TURN, ZOOM, SHIFT, SHIFT, PACE)
    others = (Viewpoint(turn, math.exp(zoom), x, y, math.exp(pace)) for turn, zoom, x, y, pace in drawn.tolist())
    return [Viewpoint(), *others]


class RunningMean:
    """An exponential average that is unbiased from its first value on."""

    def __init__(self, window_s: float, size: int) -> None:
        self._window_s, self._weight, self._last_s = window_s, 0.0, -math.inf
        self.mean: Vectors = np.zeros(size, np.float32)

    def add(self, t_s: float, value: Vectors) -> Vectors:
        kept = math.exp((self._last_s - t_s) / self._window_s) if t_s >= self._last_s else 0.0
        self._weight, self._last_s = 1 + kept * self._weight, t_s
        self.mean = self.mean + (value - self.mean) / self._weight
        return self.mean


class Delay:
    """Gives back the newest value that is at least so old, or the first until there is one."""

    def __init__(self, delay_s: float) -> None:
        self._delay_s = delay_s
        self._values: deque[tuple[float, Vectors]] = deque()

    def add(self, t_s: float, value: Vectors) -> Vectors:
        values = self._values
        if values and t_s < values[-1][0]:  # a bag that has looped
            values.clear()
        values.append((t_s, value))
        while len(values) > 1 and t_s - values[1][0] >= self._delay_s:
            values.popleft()
        return values[0][1]


class Features:
    """Keeps running means of the flow, and joins them with a frame's patches into the motion head's input."""

    def __init__(self, viewpoint: Viewpoint | None = None) -> None:
        self._viewpoint = viewpoint or Viewpoint()
        cells, pace = FLOW_CELLS**2, self._viewpoint.pace
        self._directions = [RunningMean(pace * window_s, cells * DIRECTIONS.shape[1]) for window_s in WINDOWS_S]
        self._drifts = [RunningMean(pace * window_s, cells * 2) for window_s in WINDOWS_S]
        self._speed = RunningMean(ATTENTION_S, GRID * GRID)
        self._room, self._restlessness = RunningMean(ROOM_S, 1), RunningMean(ROOM_S, 1)
        self._steady_look, self._slow_look = RunningMean(STEADY_LOOK_S, 1), RunningMean(SLOW_LOOK_S, 1)
        self._earlier_look, self._earlier_drifts = Delay(EARLIER_LOOK_S), Delay(EARLIER_S)
        self._earlier_directions = [Delay(EARLIER_S), Delay(MUCH_EARLIER_S)]

    def add(self, motion: Motion) -> None:
        flow = motion.flow.reshape(-1, 2)
        speed = np.linalg.norm(flow, axis=1, keepdims=True) + 1e-9
        # The root of the speed, so that a slow, fine movement counts beside a sweep of the arm.
        strength = np.sqrt(speed) * motion.certainty.reshape(-1, 1)
        directions = np.maximum(flow @ DIRECTIONS / speed, 0) ** 2 * strength
        cells = _cells(GRID, FLOW_CELLS, self._viewpoint)
        for means, values in ((self._directions, directions), (self._drifts, flow)):
            for mean in means:
                mean.add(motion.t_s, (cells @ values).ravel())
        self._speed.add(motion.t_s, speed.ravel())

    def describe(self, t_s: float, patches: Vectors) -> list[Vectors]:
        """Groups of numbers, which are to count alike whatever their size and scale."""
        look = self._look_of_moving_parts(patches)
        directions = np.sqrt(np.concatenate([window.mean for window in self._directions]))
        drifts = np.concatenate([window.mean for window in self._drifts])
        room, steady_look = self._room.add(t_s, look), self._steady_look.add(t_s, look)
        return [
            steady_look,
            look - room,
            steady_look - room,
            self._earlier_look.add(t_s, steady_look - room),
            self._slow_look.add(t_s, look) - room,
            directions,
            directions - self._restlessness.add(t_s, directions),
            *(delay.add(t_s, directions) for delay in self._earlier_directions),
            self._earlier_drifts.add(t_s, np.sign(drifts) * np.sqrt(np.abs(drifts))),
        ]

    def _look_of_moving_parts(self, patches: Vectors) -> Vectors:
        side = len(patches)
        speed = cv2.resize(self._speed.mean.reshape(GRID, GRID), (side, side), interpolation=cv2.INTER_AREA)
        return pooled_by_motion(_unit_rows(patches), np.asarray(np.abs(speed) ** 1.5, np.float32), self._viewpoint)


def pooled_by_motion(patches: Vectors, motion: Vectors, viewpoint: Viewpoint) -> Vectors:
    """The mean of the patches in each of a few cells, weighted by how much each patch moves."""
    side = len(motion)
    weights = _cells(side, min(side, LOOK_CELLS), viewpoint) * (motion.ravel() + 1e-6)
    totals = weights.sum(axis=1, keepdims=True)
    # A cell in which little moves fades, instead of showing its background.
    return np.asarray(weights / (totals + 0.3 * totals.mean()) @ patches.reshape(side * side, -1), np.float32).ravel()


def scene_vector(patches: Vectors) -> Vectors:
    """What is in the picture, wherever it lies."""
    return _unit_rows(_unit_rows(patches).mean(axis=0)).ravel()


def _unit_rows(vectors: Vectors) -> Vectors:
    rows = vectors.reshape(-1, vectors.shape[-1])
    return np.asarray(rows / (np.linalg.norm(rows, axis=1, keepdims=True) + 1e-9), np.float32)


@cache
def _cells(side: int, count: int, viewpoint: Viewpoint) -> Vectors:
    """For each of count by count overlapping cells, the weight of each place on a grid."""
    across, down = _places(side)
    cos, sin = viewpoint.zoom * math.cos(viewpoint.turn), viewpoint.zoom * math.sin(viewpoint.turn)
    seen = np.array([cos * across - sin * down + viewpoint.across, sin * across + cos * down + viewpoint.down])
    distances = ((seen[:, None, :] - _places(count)[:, :, None]) ** 2).sum(axis=0)
    weights = np.exp(-distances / (2 * (0.6 / count) ** 2))
    return np.asarray(weights / (weights.sum(axis=1, keepdims=True) + 1e-3 * (side / count) ** 2), np.float32)


def _places(side: int) -> Vectors:
    """Across and down from the middle, for each place of a grid."""
    centres = (np.arange(side) + 0.5) / side - 0.5
    return np.array(np.meshgrid(centres, centres), np.float32).reshape(2, -1)
