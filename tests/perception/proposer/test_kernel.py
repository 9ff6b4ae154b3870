"""The motion head's kernel regression, on drawn points."""

from dataclasses import replace

import numpy as np
import pytest

from procagent_perception.proposer.head import KERNEL, Head
from procagent_perception.proposer.motion_head import EncodedTake, fit_motion_head
from procagent_perception.proposer.regression import Examples, regress, regress_with_kernel
from procagent_runtime.errors import InputError

CORNERS = np.array([[1, 1], [-1, -1], [1, -1], [-1, 1]], np.float32)
CLASSES, SIZES = np.repeat([0, 0, 1, 1], 30), np.array([2])


def points(seed):
    """Each step is done in two opposite ways, so no line parts the steps."""
    noise = np.random.default_rng(seed).normal(0, 0.1, (2, len(CLASSES), 2))
    return (CORNERS.repeat(30, axis=0) + noise).astype(np.float16)


@pytest.fixture
def head(profile):
    times_s, still, scenes = np.arange(len(CLASSES)) / 3, np.zeros(len(CLASSES), bool), np.ones((len(CLASSES), 1))
    takes = [EncodedTake(times_s, still, scenes, points(seed), SIZES) for seed in range(3)]
    return fit_motion_head(takes, [CLASSES] * 3, profile.proposer.few_shot, ("a", "b"), (0, 0, 1, 1))[0]


def test_a_step_that_is_done_in_two_ways_is_learnt_by_the_kernel_and_not_by_a_line():
    takes = [Examples(points(seed), CLASSES) for seed in range(3)]
    by_kernel, by_line = regress_with_kernel(takes, SIZES, 3)[1], regress(takes, SIZES, 3)
    assert (by_kernel.held_out[0].argmax(axis=1) == CLASSES).all()
    assert (by_line.held_out[0].argmax(axis=1) == CLASSES).mean() < 0.8


def test_among_many_takes_each_is_scored_without_its_neighbours():
    """The first three takes are of one person, who does the steps the other way round."""
    takes = [Examples(points(seed), 1 - CLASSES if seed < 3 else CLASSES) for seed in range(9)]
    held_out = regress_with_kernel(takes, SIZES, 3)[1].held_out
    assert len(held_out) == 9 and held_out[0][np.arange(len(CLASSES)), 1 - CLASSES].mean() < 0.1


def test_a_written_head_scores_the_same_and_names_no_step_far_from_its_takes(head, tmp_path):
    head.write(tmp_path / "head")
    read = Head.read(tmp_path / "head")
    assert read.scores(CORNERS).argmax(axis=1).tolist() == [0, 0, 1, 1]
    assert np.allclose(read.scores(CORNERS[0]), head.scores(CORNERS)[0], atol=1e-5)
    assert read.scores(10 * CORNERS[0]).tolist() == [0, 0, 1]


def test_a_head_that_lacks_a_part_of_its_kernel_is_called_damaged(head, tmp_path):
    replace(head, parts={KERNEL + "frames": head.kernel.frames}).write(tmp_path / "head")
    with pytest.raises(InputError, match="damaged"):
        Head.read(tmp_path / "head")
