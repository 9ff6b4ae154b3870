"""The scene after each step of a take, all from one viewpoint and without passing hands."""

from dataclasses import dataclass
from typing import Any, cast

import cv2
import numpy as np
from numpy.typing import NDArray

from procagent_runtime.io.images import Pixels

from .appearance import Floats, blurred, log_colours, standard_size
from .takes import ResultTake

AFTER_S = (-0.2, 1.5)  # around a step's end: its result shows, and the next step has not yet touched it
BEFORE_S = (-2.5, -1.0)  # the hands are finishing the step
FEWEST_MATCHES = 10
MEDIAN_BLUR = 2  # pixels; a median of fine texture that is out of register would change its brightness


@dataclass(frozen=True)
class Frame:
    """A frame of the take, and the homography from the shared viewpoint to it."""

    index: int
    homography: NDArray[Any]


@dataclass(frozen=True)
class Still:
    """One result's picture: `image` is the median of `frames`, and `before` shows the work on it.

    NaN is out of view.
    """

    result: int
    image: Floats
    frames: list[Frame]
    before: list[Floats]


@dataclass(frozen=True)
class _Keypoints:
    """A frame's SIFT features."""

    points: Floats
    descriptors: NDArray[Any] | None


def find_stills(take: ResultTake, nothing_built: int) -> list[Still]:
    """A still for the start and one for each step, in order, less those that do not line up with the others."""
    ends = [(end, step) for end, step in take.ends if take.between(end + AFTER_S[0], end + AFTER_S[1])]
    if not ends:
        return []
    at_ends = [_keypoints(standard_size(take.pixels[take.between(end + AFTER_S[0], np.inf)[0]])) for end, _ in ends]
    candidates = at_ends[len(ends) // 4 :: max(1, len(ends) // 4)][:3]
    reference = max(candidates, key=lambda one: sum(_homography(other, one) is not None for other in at_ends))
    start = take.times[0]
    at_start = take.between(start, min(start + AFTER_S[1], ends[0][0] + BEFORE_S[0]))
    moments: list[tuple[int, list[int], list[int]]] = [(nothing_built, at_start, [])]
    for end, step in ends:
        before = take.between(end + BEFORE_S[0], end + BEFORE_S[1])[::3]
        moments.append((step, take.between(end + AFTER_S[0], end + AFTER_S[1]), before))
    stills = []
    for result, after, before in moments:
        if frames := _registered(take, after, reference):
            image = _median([_warped(take, frame) for frame in frames])
            work = [_warped(take, frame) for frame in _registered(take, before, reference)]
            stills.append(Still(result, image, frames, work))
    return stills


def _registered(take: ResultTake, indices: list[int], reference: _Keypoints) -> list[Frame]:
    found = {index: _homography(_keypoints(standard_size(take.pixels[index])), reference) for index in indices}
    return [Frame(index, np.linalg.inv(homography)) for index, homography in found.items() if homography is not None]


def _warped(take: ResultTake, frame: Frame) -> Floats:
    image = blurred(log_colours(standard_size(take.pixels[frame.index])), MEDIAN_BLUR)
    options = {"flags": cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP, "borderValue": (np.nan,) * 3}
    return cast(Floats, cv2.warpPerspective(image, frame.homography, image.shape[1::-1], **options))


def _median(frames: list[Floats]) -> Floats:
    """Each pixel's median over the frames that show it. NumPy's nanmedian is several times slower."""
    ordered = np.sort(frames, axis=0)  # NaN goes last
    middle = np.isfinite(ordered).sum(axis=0, keepdims=True) // 2
    return cast(Floats, np.take_along_axis(ordered, middle, axis=0)[0])


def _keypoints(pixels: Pixels) -> _Keypoints:
    # At half size, where fine repeating texture no longer crowds out the landmarks.
    grey = cv2.pyrDown(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY))
    found, descriptors = cv2.SIFT_create(500, contrastThreshold=0.01).detectAndCompute(grey, None)
    return _Keypoints(2 * np.array([one.pt for one in found], np.float32), descriptors)


def _homography(source: _Keypoints, target: _Keypoints) -> NDArray[np.float64] | None:
    if min(len(source.points), len(target.points)) < FEWEST_MATCHES:
        return None
    pairs = cv2.BFMatcher().knnMatch(source.descriptors, target.descriptors, k=2)
    matches = [best for best, second in pairs if best.distance < 0.8 * second.distance]
    if len(matches) < FEWEST_MATCHES:
        return None
    here, there = source.points[[m.queryIdx for m in matches]], target.points[[m.trainIdx for m in matches]]
    homography, inliers = cv2.findHomography(here, there, cv2.RANSAC, 3.0)
    if homography is None or inliers.sum() < FEWEST_MATCHES or not 0.25 < np.linalg.det(homography[:2, :2]) < 4:
        return None
    return cast(NDArray[np.float64], homography)
