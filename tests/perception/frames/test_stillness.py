"""Telling a camera's noise from a change."""

import numpy as np

from procagent_perception.frames import Stillness
from tests.helpers.support import draw


def test_noise_is_no_change_but_a_small_thing_is():
    stillness, first, dice = Stillness(), np.repeat(np.repeat(draw("disc"), 2, 0), 2, 1), np.random.default_rng(0)
    noisy, marked = np.clip(first + dice.normal(0, 4, first.shape), 0, 255).astype(np.uint8), first.copy()
    marked[20:30, 20:22] = 150
    assert stillness.settle(first) is first and stillness.settle(noisy) is first and stillness.settle(marked) is marked
