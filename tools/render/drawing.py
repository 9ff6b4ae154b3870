"""A z-buffer for boxes and capsules. Edges are smoothed by pixel coverage, as supersampling is too slow in NumPy."""

from dataclasses import dataclass
from itertools import product
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Patch = tuple[slice, slice]
WIDTH, HEIGHT = 640, 360
SIGNS = np.array(list(product((-1, 1), repeat=3)))
ROWS, COLUMNS = np.mgrid[:HEIGHT, :WIDTH].astype(np.float32)


def vec(*values: float) -> Array:
    return np.array(values, float)


def unit(vector: Array) -> Array:
    return np.asarray(vector / np.linalg.norm(vector))


def rotation(axis: int, angle: float) -> Array:
    return np.asarray(cv2.Rodrigues(np.eye(3)[axis] * angle)[0])


def fill(image: Array, points: Array, colour: list[float]) -> None:
    """Paint the convex hull of the points, with sub-pixel precision so that slow motion does not jitter."""
    cv2.fillConvexPoly(image, cv2.convexHull((points[:, :2] * 16).astype(np.int32)), colour, cv2.LINE_AA, 4)


@dataclass
class Box:
    """A cuboid: its centre, its axes as columns, and half its size along each."""

    centre: Array
    axes: Array
    half: Array
    colour: Array

    def points(self) -> Array:
        return np.asarray(self.centre + (SIGNS * self.half) @ self.axes.T)


@dataclass
class Capsule:
    """A rod with round ends, which may taper."""

    start: Array
    end: Array
    radii: tuple[float, float]
    colour: Array

    def points(self) -> Array:
        """A rough hull, which is enough for a blurred shadow."""
        rim = np.vstack([SIGNS / 3**0.5, np.eye(3), -np.eye(3)])
        return np.vstack([self.start + rim * self.radii[0], self.end + rim * self.radii[1]])


class Renderer:
    """A fixed camera and light, which draw solids over a floor."""

    def __init__(self, eye: Array, target: Array, focal: float, light: Array, tint: Array) -> None:
        self.eye, self.focal, self.light, self.tint = eye, focal, light, tint
        forward = unit(target - eye)
        right = unit(np.cross(forward, (0, 0, 1)))
        self.view = np.array([right, np.cross(forward, right), forward])
        self.lens = np.array([[focal, 0, WIDTH / 2], [0, focal, HEIGHT / 2], [0, 0, 1]]) @ self.view

    def project(self, points: Array) -> Array:
        """World points as rows of column, row and depth."""
        seen = (points - self.eye) @ self.lens.T
        return np.column_stack([seen[:, :2] / seen[:, 2:], seen[:, 2]])

    def shadow(self, hulls: list[Array], height: float) -> Array:
        """The share of light that reaches a level plane: a cast shadow, and a wider one from directly above."""
        lit = np.ones((HEIGHT // 2, WIDTH // 2), np.float32)
        for direction, blur, strength in ((self.light, 2.0, 0.3), (vec(0, 0, 1), 5.0, 0.22)):
            mask = np.zeros(lit.shape, np.uint8)
            for hull in hulls:
                above = hull[:, 2:] - height
                if above.max() > 0.01:
                    fill(mask, self.project(hull - above * direction / direction[2]) / 2, [255])
            lit *= 1 - cv2.GaussianBlur(mask, (0, 0), blur).astype(np.float32) * (strength / 255)
        return np.asarray(cv2.resize(lit, (WIDTH, HEIGHT)))

    def draw(self, floor: Array, solids: list[Box | Capsule]) -> Array:
        hulls = [solid.points() for solid in solids]
        image = cv2.multiply(floor, cv2.merge([self.shadow(hulls, 0)] * 3))
        nearest = np.full((HEIGHT, WIDTH), 99, np.float32)
        # Far to near, so that a soft edge blends with what is really behind it.
        for solid, hull in sorted(zip(solids, hulls, strict=True), key=lambda s: -s[1].mean(0) @ self.view[2]):
            seen = self.project(hull)[:, :2]
            pad = 2 if isinstance(solid, Box) else 6
            (x0, y0), (x1, y1) = np.clip([seen.min(0) - pad, seen.max(0) + pad], 0, (WIDTH, HEIGHT)).astype(int)
            if x0 == x1 or y0 == y1:
                continue
            at = (slice(y0, y1), slice(x0, x1))
            colour, depth, cover = self.box(solid, at, hulls) if isinstance(solid, Box) else self.capsule(solid, at)
            cover *= np.clip((nearest[at] - depth) * 300 + 0.5, 0, 1)
            image[at] = cv2.blendLinear(colour, image[at], cover, 1 - cover)
            np.minimum(nearest[at], depth, out=nearest[at], where=cover > 0.5)
        return np.asarray(cv2.convertScaleAbs(image))

    def box(self, box: Box, at: Patch, hulls: list[Array]) -> tuple[Array, Array, Array]:
        x, y, corners = COLUMNS[at], ROWS[at], box.points()
        seen = self.project(corners) - (x[0, 0], y[0, 0], 0)
        paint = np.empty((*x.shape, 3), np.uint8)
        paint[:] = box.colour * self.tint * 0.7
        inverse = np.full(x.shape, 1 / seen[:, 2].min(), np.float32)
        lit = np.ones_like(inverse)
        for axis, sign in product(range(3), (-1, 1)):
            normal, face = box.axes[:, axis] * sign, SIGNS[:, axis] == sign
            offset = normal @ (corners[face][0] - self.eye)
            if offset > -1e-3:
                continue
            # Inverse depth is linear across a face, and a ray enters a convex solid at its farthest front plane.
            a, b, c = (normal @ np.linalg.inv(self.lens) / offset).tolist()
            inverse = np.minimum(inverse, a * x + b * y + c)
            shade = box.colour * self.tint * (0.64 + 0.08 * normal[2] + 0.34 * max(normal @ self.light, -0.2))
            fill(paint, seen[face], shade.tolist())
            if normal[2] > 0.999 and box.half[0] > 0.1:  # Only a broad, level face is worth a shadow pass.
                mask = np.zeros(x.shape, np.uint8)
                fill(mask, seen[face], [1])
                lit = np.where(mask, self.shadow(hulls, corners[:, 2].max())[at], lit)
        mask = np.zeros(x.shape, np.uint8)
        fill(mask, seen, [255])
        depth = 1 / np.maximum(inverse, 1 / float(seen[:, 2].max()))
        return paint * lit[..., None], depth, mask.astype(np.float32) / 255

    def capsule(self, capsule: Capsule, at: Patch) -> tuple[Array, Array, Array]:
        """Shade each pixel as part of the nearest sphere along the axis, ignoring perspective within that sphere."""
        (x0, y0, z0), (x1, y1, z1) = self.project(np.array([capsule.start, capsule.end])).tolist()
        r0, r1 = capsule.radii[0] * self.focal / z0, capsule.radii[1] * self.focal / z1
        x, y, dx, dy = COLUMNS[at] - x0, ROWS[at] - y0, x1 - x0, y1 - y0
        scale = 2 * self.focal / (z0 + z1)
        length, dz = (dx * dx + dy * dy) ** 0.5 + 1e-3, (z1 - z0) * scale
        along, across = (x * dx + y * dy) / length**2, (x * dy - y * dx) / length
        t = np.clip(along, 0, 1)
        radius = r0 + (r1 - r0) * t
        cover = np.clip(radius + 0.5 - np.sqrt((x - t * dx) ** 2 + (y - t * dy) ** 2), 0, 1)
        slope = dz / (length**2 + dz**2) ** 0.5 / length
        t = np.clip(along - np.sqrt(np.maximum(radius**2 - across**2, 0)) * slope, 0, 1)
        radius = r0 + (r1 - r0) * t
        nx, ny = (x - t * dx) / radius, (y - t * dy) / radius
        nz = np.sqrt(np.maximum(1 - nx * nx - ny * ny, 0))
        lx, ly, lz = (self.view @ self.light).tolist()
        shade = 0.6 + 0.12 * nz + 0.34 * np.clip(nx * lx + ny * ly - nz * lz, -0.4, 1)
        colour = cv2.merge([shade * channel for channel in (capsule.colour * self.tint).tolist()])
        return colour, z0 + (z1 - z0) * t - nz * radius / scale, cover
