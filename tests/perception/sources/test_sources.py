"""Reading frames from videos, bags and cameras."""

import time

import cv2
import numpy as np
import pytest

from procagent_perception.sources.source import Source
from procagent_perception.sources.webcam import read_capture, read_webcam
from procagent_runtime.errors import InputError
from procagent_runtime.io.images import fit_within
from tests.helpers.support import draw, film, write_bag, write_video


def test_a_video_keeps_its_own_uneven_times_and_is_turned_upright(tmp_path):
    times = [0, 0.1, 0.15, 0.9, 2.0]
    picture = draw("idle")
    picture[:40, :40] = 0
    frames = list(Source(video=str(write_video(tmp_path / "v.mp4", [(t, picture) for t in times], 90))).read(640))
    assert [t_s for t_s, _ in frames] == pytest.approx(times)
    upright = frames[0][1]()
    assert upright.shape == (320, 180, 3) and upright[-10, 10].max() < 30


@pytest.mark.parametrize(("storage", "topic"), [("SQLITE3", "/cam/raw"), ("MCAP", "/cam/compressed")])
def test_a_bag_gives_its_images_own_stamps(tmp_path, storage, topic):
    bag = write_bag(tmp_path / "bag", {topic: film([("disc", 1)])}, storage)
    frames = list(Source.recording(bag).read(640))
    assert [t_s - 1_700_000_000 for t_s, _ in frames] == pytest.approx([i / 10 for i in range(10)], abs=1e-5)
    assert np.abs(frames[0][1]().astype(int) - draw("disc")).mean() < 2


def test_a_bag_with_two_cameras_needs_a_choice(tmp_path):
    bag = write_bag(tmp_path / "bag", {"/left": film([("disc", 1)]), "/right": film([("disc", 2)])})
    with pytest.raises(InputError, match="/left and /right; choose one"):
        Source.recording(bag).probe(640)
    assert len(list(Source.recording(bag, "right").read(640))) == 20


def test_an_opencv_capture_is_read_as_rgb_in_wall_time(tmp_path):
    frames = list(read_capture(cv2.VideoCapture(str(write_video(tmp_path / "v.mp4", film([("disc", 1)]))))))
    assert len(frames) == 10 and abs(frames[-1][0] - time.time()) < 60
    assert frames[0][1]()[95, 160].argmax() == 0


def test_a_device_is_opened_with_an_opencv_that_has_no_logging_module(monkeypatch):
    monkeypatch.delattr(cv2.utils, "logging", raising=False)  # as in 4.11, which pip picks beside NumPy 1
    with pytest.raises(InputError, match="cannot be opened as a camera"):
        next(read_webcam("/dev/null", 640))


def test_a_large_video_is_scaled_as_it_is_decoded_to_what_scaling_afterwards_gives(tmp_path):
    large = cv2.resize(draw("disc"), (1280, 720))
    source = Source(video=str(write_video(tmp_path / "v.mp4", [(0, large), (0.1, large)], rotation=90)))
    small, whole = (next(source.read(side))[1]() for side in (320, 2000))
    assert (small.shape, whole.shape) == ((320, 180, 3), (1280, 720, 3))
    assert np.abs(small.astype(int) - fit_within(whole, 320)).mean() < 2
