"""Colours in a form that a change of light only shifts, and square views cut from them."""

from typing import cast

import cv2
import numpy as np
from numpy.typing import NDArray

from procagent_runtime.io.images import Pixels, resize

Floats = NDArray[np.float32]

FRAME_SIDE = 640  # lengths in this package are pixels of a frame whose longer side is this
VIEW_SIDE = 32  # cells
BLUR = 0.8  # cells; fine texture never lines up between two frames
CHROMA = 1.5  # shadows change brightness more than hue, so hue counts for more

_LOG = np.log(np.arange(256, dtype=np.float32) + 40)  # the offset keeps noise in the dark from growing
_OPPONENT = np.array([[1, 1, 1], [1, -1, 0], [1, 1, -2]]) / np.sqrt([[3], [2], [6]]) * [[1], [CHROMA], [CHROMA]]


def standard_size(pixels: Pixels) -> Pixels:
    height, width = pixels.shape[:2]
    scale = FRAME_SIDE / max(height, width)
    return resize(pixels, max(1, round(width * scale)), max(1, round(height * scale)))


def log_colours(pixels: Pixels) -> Floats:
    """Log brightness and two opponent colours: brighter or tinted light adds a constant to each."""
    return cast(Floats, cv2.transform(cv2.LUT(pixels, _LOG), _OPPONENT))


def blurred(image: Floats, sigma: float) -> Floats:
    return cast(Floats, cv2.GaussianBlur(image, (0, 0), sigma))


def filled(image: Floats) -> Floats:
    """The image with its usual colour where it is NaN."""
    seen = np.isfinite(image[..., :1])
    usual = np.median(image[seen[..., 0]][::7], axis=0) if seen.any() else np.zeros(3, np.float32)
    return cast(Floats, np.where(seen, image, usual))


def square_pose(x: float, y: float, side: float, degrees: float = 0) -> Floats:
    """The affine map from a view's cells, counted from its centre, to a square of the frame."""
    cos, sin = np.cos(np.radians(degrees)) * side / VIEW_SIDE, np.sin(np.radians(degrees)) * side / VIEW_SIDE
    return np.array([[cos, -sin, x], [sin, cos, y], [0, 0, 1]], np.float32)


def cut_view(image: Floats, pose: Floats) -> Floats:
    """The view at that pose. The image must be blurred to the size of a cell already."""
    middle = (VIEW_SIDE - 1) / 2
    matrix = (pose @ np.array([[1, 0, -middle], [0, 1, -middle], [0, 0, 1]]))[:2]
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    view = cv2.warpAffine(image, matrix, (VIEW_SIDE, VIEW_SIDE), flags=flags, borderMode=cv2.BORDER_REPLICATE)
    return cast(Floats, view)


def centred(view: Floats) -> Floats:
    return np.asarray(view - view.mean(axis=(0, 1)), np.float32)


def contrast(view: Floats, mask: Floats) -> float:
    return float(np.sqrt(view[mask > 0].var(axis=0).sum()))


def unit_view(view: Floats) -> Floats:
    """The view with zero mean and unit length, so that the product of two views is their correlation."""
    view = centred(view)
    return cast(Floats, view / np.float32(np.linalg.norm(view) + 1e-6))
