"""The result reader, with the real image encoder on rendered takes."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from safetensors.numpy import load, save

from procagent_perception.encoders.loading import open_encoder
from procagent_perception.proposer.results import ResultReader, ResultTake, fit_results
from procagent_runtime.io.images import resize
from tools.render.bricks import AT_WORK, FROM_WORK, BrickTake

STEPS = 4


class OnDemand:
    """A sequence that spares the tests the frames that fitting never looks at."""

    def __init__(self, item):
        self._item = cache(item)

    def __getitem__(self, index):
        return self._item(index)


def teaching_take(encoder, rendered, draw):
    times = np.arange(0, rendered.duration_s, 1 / 3).tolist()
    pixels = OnDemand(lambda index: draw(times[index]))
    patches = OnDemand(lambda index: encoder.patches(pixels[index]))
    return ResultTake(times, pixels, patches, [(end, step) for step, (_, end) in enumerate(rendered.spans)])


def read(reader, encoder, pixels):
    return reader.read(pixels, encoder.patches(pixels))


@pytest.fixture(scope="module")
def encoder(profile):
    return open_encoder(profile.proposer.few_shot, 1, True)


@pytest.fixture(scope="module")
def taught(encoder):
    rendered = BrickTake(seed=0, design=2, steps=STEPS, head_worn=False)
    return teaching_take(encoder, rendered, rendered.draw)


@pytest.fixture(scope="module")
def reader(encoder, taught):
    return fit_results([taught], STEPS)


@pytest.fixture(scope="module")
def unseen():
    return BrickTake(seed=1, design=2, steps=STEPS)


def test_one_take_teaches_the_results_for_another_camera_and_light(reader, encoder, unseen):
    readings = [read(reader, encoder, unseen.draw(end + 0.3)) for _, end in unseen.spans]
    assert [reading.argmax() for reading in readings] == list(range(STEPS))
    assert all(len(reading) == STEPS + 1 and reading.sum() == pytest.approx(1) for reading in readings)


def test_a_bare_work_area_shows_no_result(reader, encoder, unseen):
    assert read(reader, encoder, unseen.draw(1)) is None


def test_there_is_no_reading_while_hands_cover_the_work(reader, encoder, unseen):
    for start, end in unseen.spans:
        assert read(reader, encoder, unseen.draw(start + (end - start) * (AT_WORK + FROM_WORK) / 2)) is None


@pytest.mark.parametrize("shape", [(360, 640, 3), (640, 8, 3), (1, 1, 3)])
def test_a_blank_frame_has_no_reading(reader, encoder, shape):
    assert read(reader, encoder, np.zeros(shape, np.uint8)) is None


def test_a_smaller_frame_reads_the_same(reader, encoder, unseen):
    assert read(reader, encoder, resize(unseen.draw(unseen.duration_s), 480, 270)).argmax() == STEPS - 1


def test_a_saved_reader_reads_the_same(reader, encoder, unseen):
    saved, pixels = save(reader.tensors()), unseen.draw(unseen.duration_s)
    assert len(saved) < 1e6
    assert np.array_equal(read(ResultReader.from_tensors(load(saved)), encoder, pixels), read(reader, encoder, pixels))


def test_movements_that_leave_nothing_behind_give_no_reader(encoder):
    rendered = BrickTake(seed=0, steps=3, head_worn=False)
    start, end = rendered.spans[0]
    reaching = teaching_take(encoder, rendered, lambda t_s: rendered.draw(start + t_s % ((end - start) * AT_WORK)))
    assert fit_results([reaching], 3) is None


def test_repeating_steps_or_too_few_give_no_reader(encoder, taught):
    repeating = [(end, step % 2) for end, step in taught.ends]
    for ends in (repeating, taught.ends[:1], [], [(1000.0, 0), (2000.0, 1)]):
        assert fit_results([replace(taught, ends=ends)], STEPS) is None
    assert fit_results([], STEPS) is None
