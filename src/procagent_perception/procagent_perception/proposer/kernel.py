"""A Gaussian kernel: how like each stored training frame a frame's features are.

A linear head over these likenesses can learn that people do one step in several different ways.
"""

from dataclasses import dataclass

import numpy as np

from procagent_perception.encoders.vectors import Vectors

COMPONENTS = 256  # frames are stored and compared along this many directions, which keeps the file small
NARROWNESS = 1.2  # on features whose groups together have a variance of one half
UNLIKE = 0.01  # a likeness. Frames of other people doing the same work stay far above it


@dataclass(frozen=True)
class Kernel:
    """The training frames, and the projection that brings new features into their space."""

    projection: Vectors
    offset: Vectors
    frames: Vectors

    def likeness(self, features: Vectors) -> Vectors:
        """For each training frame, from 0 to 1."""
        return self.likeness_of_projected(features @ self.projection + self.offset)

    def likeness_of_projected(self, points: Vectors) -> Vectors:
        exponent = points @ (2 * NARROWNESS * self.frames.T)
        exponent -= NARROWNESS * (points**2).sum(axis=-1, keepdims=True)
        exponent -= NARROWNESS * (self.frames**2).sum(axis=-1)
        return np.asarray(np.exp(exponent, out=exponent), np.float32)


def fit_kernel(rows: Vectors, mean: Vectors, scale: Vectors) -> Kernel:
    """The kernel over `rows`, which are features less `mean` and times `scale`."""
    from sklearn.utils.extmath import randomized_svd

    _, _, directions = randomized_svd(rows, min(COMPONENTS, *rows.shape), n_iter=1, random_state=0)
    projection = scale[:, None] * directions.T
    return Kernel(projection, -mean @ projection, rows @ directions.T)
