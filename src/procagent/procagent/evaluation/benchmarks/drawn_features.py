"""Features drawn at random, as large as those of DINOv2 small, on which the fitting of a head can be timed."""

from collections.abc import Callable
from functools import partial

import numpy as np

from procagent_perception.encoders.vectors import Vectors
from procagent_perception.proposer.features import Features
from procagent_perception.proposer.frame_head import Shots, fit_head
from procagent_perception.proposer.motion_head import VIEWPOINTS, EncodedTake, fit_motion_head
from procagent_perception.proposer.regression import Indices
from procagent_runtime.models.catalog import ModelSpec

STEPS = tuple(f"step_{number}" for number in range(9))
TAKES = 8
CHANNELS, CELLS = 384, 16
SIGNAL = 0.1  # of a class's own direction, against noise of 1
WHOLE_PICTURE = (0.0, 0.0, 1.0, 1.0)


def frame_head_job(frames: int, encoder: ModelSpec) -> Callable[[], object]:
    """Fits a single-frame head. As in training, each frame gives two shots."""
    shots = np.arange(2 * frames)
    classes = shots // 2 % (len(STEPS) + 1)
    vectors = _drawn(classes, CHANNELS * CELLS, 0)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    sample = Shots(vectors, classes, shots * TAKES // len(shots), shots % 2 == 0)
    return partial(fit_head, sample, encoder, STEPS, WHOLE_PICTURE)


def motion_head_job(frames: int, encoder: ModelSpec) -> Callable[[], object]:
    """Fits a motion head. All viewpoints of a take share their features, which saves drawing them and no work."""
    sizes = np.array([len(group) for group in Features().describe(0.0, np.ones((CELLS, CELLS, CHANNELS), np.float32))])
    rows, takes = np.arange(frames // TAKES), []
    classes = rows * (len(STEPS) + 1) // len(rows)
    for seed in range(TAKES):
        drawn = _drawn(classes, int(sizes.sum()), seed).astype(np.float16)
        features = np.broadcast_to(drawn, (VIEWPOINTS, *drawn.shape))
        takes.append(EncodedTake(rows / 3, rows < 0, np.ones((len(rows), 1), np.float32), features, sizes))
    return partial(fit_motion_head, takes, [classes] * TAKES, encoder, STEPS, WHOLE_PICTURE)


def _drawn(classes: Indices, size: int, seed: int) -> Vectors:
    directions = SIGNAL * np.random.default_rng(0).standard_normal((len(STEPS) + 1, size), np.float32)
    vectors: Vectors = np.random.default_rng(seed + 1).standard_normal((len(classes), size), np.float32)
    vectors += directions[classes]
    return vectors
