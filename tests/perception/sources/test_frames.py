"""Images, their sources, and what is done with their times."""

import time
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from procagent_perception.frames import Frame, RecentFrames, Thinner
from procagent_perception.proposer.vote import WindowVote
from procagent_perception.sources.source import Source
from procagent_perception.sources.webcam import read_capture, read_webcam
from procagent_runtime.errors import InputError
from procagent_runtime.io.images import decode_image, fit_within
from tests.helpers.support import draw, film, write_bag, write_video

ORANGE = (200, 100, 30)
Y, U, V = 121, 82, 177


@pytest.mark.parametrize(
    ("encoding", "two_pixels"),
    [
        ("rgb8", ORANGE * 2),
        ("bgr8", ORANGE[::-1] * 2),
        ("rgba8", (*ORANGE, 9) * 2),
        ("bgra8", (*ORANGE[::-1], 9) * 2),
        ("yuyv", (Y, U, Y, V)),
        ("yuv422_yuy2", (Y, U, Y, V)),
        ("uyvy", (U, Y, V, Y)),
        ("yuv422", (U, Y, V, Y)),
    ],
)
def test_every_common_encoding_with_padded_rows(encoding, two_pixels):
    row = bytes(two_pixels) + b"\xff" * 3
    pixels = decode_image(SimpleNamespace(encoding=encoding, width=2, height=2, step=len(row), data=row * 2))
    assert pixels.shape == (2, 2, 3) and np.abs(pixels.astype(int) - ORANGE).max() <= 4


def test_a_compressed_frame_is_read_by_its_content():
    png = cv2.imencode(".png", np.full((2, 2, 3), ORANGE[::-1], np.uint8))[1].tobytes()
    assert tuple(decode_image(SimpleNamespace(format="jpeg", data=png))[0, 0]) == ORANGE


@pytest.mark.parametrize(
    "message",
    [
        SimpleNamespace(format="jpeg", data=b"junk"),
        SimpleNamespace(encoding="rgb8", width=4, height=4, step=12, data=b"short"),
        SimpleNamespace(encoding="32FC1", width=1, height=1, step=4, data=b"1234"),
    ],
)
def test_an_unreadable_frame_is_an_input_error(message):
    with pytest.raises(InputError):
        decode_image(message)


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


def test_thinning_goes_by_time_and_survives_a_loop():
    thinner = Thinner(3)
    assert sum(thinner.admits(i / 30) for _ in range(2) for i in range(300)) == 60


def test_the_verifier_gets_the_middle_third_quarter_and_last_frames():
    recent = RecentFrames()
    for i in range(500):
        recent.add(Frame(i / 10, None))
    assert [frame.t_s for frame in recent.window(40, 44)] == [42, 43, 44]
    assert recent.window(1, 5) == []


def test_the_vote_is_the_papers_at_25_fps():
    vote = WindowVote(1.2)
    labels = [0] * 20 + [1] * 3 + [0] * 15 + [2] * 38
    votes = {i: cast for i, label in enumerate(labels) if (cast := vote.add(i / 25, label))}
    assert {i: cast.step for i, cast in votes.items()} == {30: 0, 45: 0, 60: 2, 75: 2}
    assert votes[30].share == 27 / 30
    assert vote.add(0.0, 1) is None


def test_a_large_video_is_scaled_as_it_is_decoded_to_what_scaling_afterwards_gives(tmp_path):
    large = cv2.resize(draw("disc"), (1280, 720))
    source = Source(video=str(write_video(tmp_path / "v.mp4", [(0, large), (0.1, large)], rotation=90)))
    small, whole = (next(source.read(side))[1]() for side in (320, 2000))
    assert (small.shape, whole.shape) == ((320, 180, 3), (1280, 720, 3))
    assert np.abs(small.astype(int) - fit_within(whole, 320)).mean() < 2
