"""The figure's movements in a LACK build, as one pose a frame.

Metres and radians; z is up, and the figure kneels on the +y side of the table.
"""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from numpy.typing import ArrayLike

from .drawing import Array, rotation, vec

FPS = 12
CORNERS = [vec(x, y, 0) for x in (-0.25, 0.25) for y in (-0.25, 0.25)]
SCREW = 0.035

# Channels that are blended independently:
#   body: x and y of the knees, heading, rise off the heels (0 to 1), forward lean
#   left, right, gaze: points;  table: height of the top's centre, flip angle
#   leg0 to leg3: centre, heading, tilt from upright, spin;  fitted: how many legs move with the table
Pose = dict[str, Array]


class Take:
    """A performance, built up move by move: one pose a frame, and labels as (first frame, end frame, step)."""

    def __init__(self, rng: np.random.Generator) -> None:
        self.rng = rng
        self.poses: list[Pose] = []
        self.labels: list[tuple[int, int, str]] = []
        self.now = self.rest() | {"table": vec(0.025, 0), "fitted": vec(0)}
        for i in range(4):
            x, y, heading = rng.normal((0.74 - 0.085 * i, 0.02, 0), (0.004, 0.025, 0.03))
            self.now[f"leg{i}"] = vec(x, y, 0.025, heading, np.pi / 2, 0)

    def kneel(self, x: float, y: float, heading: float, rise: float, lean: float) -> Pose:
        """A slightly varied posture with the hands on the thighs."""
        body = vec(x, y, heading, rise, lean) + self.rng.uniform(-1, 1, 5) * (0.02, 0.015, 0.08, 0.03, 0.04)
        turn, knees = rotation(2, body[2]), vec(body[0], body[1], 0)
        lap = vec(0.14, 0.09 - 0.09 * rise, 0.23 + 0.2 * rise)
        return {"body": body, "left": knees + turn @ lap, "right": knees + turn @ (lap * (-1, 1, 1))}

    def rest(self) -> Pose:
        gaze = vec(*self.rng.uniform((-0.4, -0.6, 0.2), (0.5, -0.1, 0.7)))
        return self.kneel(self.rng.uniform(0.05, 0.2), 0.55, self.rng.uniform(-0.2, 0.2), 0.03, 0.08) | {"gaze": gaze}

    def move(self, seconds: float, goal: Pose | None = None, **channels: ArrayLike) -> None:
        end = self.now | (goal or {}) | {name: np.asarray(value, float) for name, value in channels.items()}
        for u in np.linspace(0, 1, round(seconds * FPS) + 1)[1:]:
            eased = u * u * (3 - 2 * u)
            self.poses.append({name: start + (end[name] - start) * eased for name, start in self.now.items()})
        self.now = end

    @contextmanager
    def step(self, name: str) -> Iterator[None]:
        start = len(self.poses)
        yield
        self.labels.append((start, len(self.poses), name))

    def idle(self, seconds: float) -> None:
        """Sit back, then look around: a frozen figure would give the classifier one frame many times over."""
        self.move(0.6, self.rest())
        glances = max(1, round(seconds / 1.5))
        for _ in range(glances):
            sway = vec(0, 0, 0, 0, self.rng.uniform(-0.05, 0.05))
            self.move((seconds - 0.6) / glances, gaze=self.rest()["gaze"], body=self.now["body"] + sway)

    def fit_leg(self, index: int, corner: Array) -> None:
        leg, pace = f"leg{index}", self.rng.uniform(0.94, 1.08)
        palm = vec(0, 0, 0.035)
        with self.step("pick_up_leg"):
            lying = self.now[leg][:3]
            stoop = self.kneel(lying[0] - 0.25, 0.45, 0.5, 0.5, 1.2)
            self.move(1.05 * pace, stoop, left=lying + palm, gaze=lying)
            held = vec(0.55, 0.08, self.rng.uniform(0.42, 0.5))
            lift = self.kneel(0.36, 0.46, 0.45, 0.5, 0.5)
            self.move(0.9 * pace, lift, left=held + palm, gaze=held, **{leg: vec(*held, 0.9, 1.5, 0)})
            held = vec(0.24 + 0.5 * corner[0], 0.1 + 0.3 * corner[1], 0.62)  # Clears the legs already standing.
            carry = self.kneel(0.1 + 0.4 * corner[0], 0.46, 0.1, 0.4, 0.3)
            self.move(0.8 * pace, carry, left=held + palm, gaze=corner, **{leg: vec(*held, np.pi / 2, 1.2, 0)})

        def hold(gap: float, spin: float, twist: float) -> Pose:
            centre, side = corner + vec(0, 0, 0.25 + gap), rotation(2, twist) @ vec(0.052, 0, 0)
            hands = {"left": centre + side + (0, 0, 0.06), "right": centre - side + (0, 0, 0.14)}
            return hands | {leg: vec(*centre, np.pi / 2, 0, spin), "gaze": centre}

        with self.step("align_and_spin"):
            far = corner[1] < 0
            work = self.kneel(0.55 * corner[0], *((0.37, 0, 0.97, 0.92) if far else (0.5, 0, 0.3, 0.42)))
            self.move(0.8 * pace, work | hold(SCREW + 0.08, 0, 0))
            self.move(0.4, hold(SCREW, 0, 0.7))
            strokes = int(self.rng.integers(6, 8))
            for done in range(1, strokes + 1):
                gap, spin = SCREW * (1 - done / strokes), -done * np.pi / 2  # Quarter turns end square with the top.
                self.move(2.7 * pace / strokes, hold(gap, spin, -0.7))
                self.move(0.25, hold(gap, spin, 0.7))
        self.now = self.now | {"fitted": vec(index + 1)}

    def flip(self) -> None:
        """Turn the table about the line between the hands, with its legs swinging away from the figure."""

        def hold(height: float, angle: float, lean: float, rise: float = 0.97) -> Pose:
            hands = {"left": vec(0.295, 0, height), "right": vec(-0.295, 0, height), "gaze": vec(0, 0, height)}
            return self.kneel(0, 0.42, 0, rise, lean) | hands | {"table": vec(height, angle)}

        high = self.rng.uniform(0.55, 0.6)  # A swinging foot is 0.51 m from the axis.
        path = [hold(0.025, 0, 1.27, 0.6), hold(0.4, 0.6, 0.55), hold(high, np.pi - 0.3, 0.35), hold(0.425, np.pi, 0.6)]
        times = self.rng.uniform(0.95, 1.12) * vec(1.4, 2.4, 0.9)
        if self.now["table"][1] > 1:
            path, times = path[::-1], times[::-1]
        self.move(0.7, path[0])
        start = len(self.poses)
        for seconds, goal in zip(times, path[1:], strict=True):
            self.move(seconds, goal)
        # Easing makes the first and last frames look like a table at rest, so those stay unlabelled.
        ends = (path[0]["table"], path[-1]["table"])
        moving = [
            i
            for i in range(start, len(self.poses))
            if all(np.abs(self.poses[i]["table"] - end).max() > 0.04 for end in ends)
        ]
        self.labels.append((moving[0], moving[-1] + 1, "flip_table"))


def perform(rng: np.random.Generator, flip_after: int | None) -> Take:
    """A whole build. With `flip_after`, the table is flipped too early after that many legs, and turned back."""
    take = Take(rng)
    take.idle(2)
    for index, corner in enumerate(rng.permutation(4)):
        take.fit_leg(index, CORNERS[corner])
        if index + 1 == flip_after:
            take.flip()
            take.idle(6)
            take.flip()
            take.idle(1.5)
        elif rng.random() < 0.35:
            take.idle(rng.uniform(1.2, 1.8))
    take.flip()
    take.idle(5)
    return take
