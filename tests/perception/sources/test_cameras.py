"""Webcams, CSI cameras and network cameras."""

import signal
import time
from itertools import islice
from unittest.mock import Mock, call

import cv2
import numpy as np
import psutil
import pytest

from procagent_perception.sources import csi, rtsp
from procagent_perception.sources.source import Source
from procagent_runtime.errors import InputError
from tests.conftest import free_port
from tests.helpers.rtsp_server import PASSWORD, USER, network_camera
from tests.helpers.support import film, write_video


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    return write_video(tmp_path_factory.mktemp("rtsp") / "disc.mp4", film([("disc", 60)]))


def test_a_webcam_is_asked_for_mjpeg_before_its_size(monkeypatch):
    capture = Mock(**{"read.return_value": (False, None)})
    monkeypatch.setattr(cv2, "VideoCapture", lambda *_: capture)
    with pytest.raises(InputError, match="stopped giving frames"):
        Source(camera="/dev/null").probe(640)
    wanted = [call(cv2.CAP_PROP_FOURCC, int.from_bytes(b"MJPG", "little")), call(cv2.CAP_PROP_FRAME_WIDTH, 640)]
    assert capture.set.call_args_list[:2] == wanted


def test_a_csi_camera_is_read_through_gstreamer_which_ends_with_the_reader(monkeypatch):
    monkeypatch.setattr(csi, "SENSOR", "videotestsrc pattern={} is-live=true")  # pattern 4 is red
    frames = Source(camera="csi://4").read(321)
    t_s, decode = list(islice(frames, 3))[-1]
    assert decode().shape == (180, 320, 3) and (decode() == (255, 0, 0)).all() and abs(t_s - time.time()) < 60
    [pipeline] = [child for child in psutil.Process().children() if child.name() == csi.GST_LAUNCH]
    time.sleep(0.2)  # so that it is in the middle of writing a frame
    stop, statuses = csi._stop, []
    monkeypatch.setattr(csi, "_stop", lambda process: stop(process) or statuses.append(process.returncode))
    frames.close()
    assert not pipeline.is_running() and statuses != [-signal.SIGPIPE]


@pytest.mark.parametrize(
    ("name", "cause"),
    [("csi:99", "no picture from csi:99: ."), ("csi:0 ! filesink", "write csi:0"), ("me:pw@cam/1", "rtsps://$")],
)
def test_a_camera_that_cannot_be_is_one_message(name, cause):
    with pytest.raises(InputError, match=cause):
        Source(camera=name).probe(640)


def test_a_network_camera_gives_its_frames_in_wall_time_and_is_given_up_when_it_hangs(video, monkeypatch):
    monkeypatch.setattr(rtsp, "SILENT_S", 2.0)
    with network_camera(video, port := free_port()) as server:
        frames = Source(camera=f"RTSP://{USER}:{PASSWORD}@127.0.0.1:{port}/live").read(160)
        times_s, decoders = zip(*islice(frames, 20), strict=True)
        assert decoders[-1]().shape == (90, 160, 3) and decoders[-1]()[47, 80].argmax() == 0
        assert (np.diff(times_s) >= 0).all() and abs(times_s[-1] - time.time()) < 60
        server.send_signal(signal.SIGSTOP)  # as when a cable is pulled: nothing closes
        with pytest.raises(InputError, match="no picture from"):
            list(frames)


def test_what_is_wrong_with_an_address_is_said_without_its_password(video):
    with network_camera(video, port := free_port()):
        for address, cause in (
            (f"{USER}:hunter2@127.0.0.1:{port}/live", "another user or password"),
            (f"{USER}:{PASSWORD}@127.0.0.1:{port}/other?key=hunter2", "404"),
            (f"{USER}:hunter2@127.0.0.1:{free_port()}/live", "refused"),
        ):
            with pytest.raises(InputError, match=cause) as error:
                (source := Source(camera=f"rtsp://{address}")).probe(640)
            assert not any(secret in f"{error.value} {source.name}" for secret in ("hunter2", PASSWORD))
