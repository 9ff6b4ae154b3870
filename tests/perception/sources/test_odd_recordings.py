"""Recordings as drivers, phones and killed recorders leave them."""

from contextlib import suppress

import av
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rosbags.rosbag1 import Writer
from rosbags.typesys import Stores, get_typestore

from procagent_perception.sources.liveness import Liveness
from procagent_perception.sources.source import Source
from procagent_runtime.errors import InputError
from tests.helpers.support import draw, film, noisy, write_video
from tests.release.test_damaged_formats import edits


def times_of(path, topic=""):
    times = [t_s for t_s, _ in Source.recording(path, topic).read(640)]
    return [round(t_s - times[0], 2) for t_s in times]


def write_ros1(path, stamp_of, compression=None):
    store, writer = get_typestore(Stores.ROS1_NOETIC), Writer(path)
    writer.chunk_threshold = 1000
    if compression:
        writer.set_compression(Writer.CompressionFormat[compression])
    with writer:
        connection = writer.add_connection("cam/image", "sensor_msgs/msg/Image", typestore=store)
        for i in range(20):
            header = store.types["std_msgs/msg/Header"](
                i, store.types["builtin_interfaces/msg/Time"](stamp_of(i), 0), ""
            )
            pixels = np.random.default_rng(i).integers(0, 255, 300, np.uint8)
            message = store.types[connection.msgtype](header, 10, 10, "rgb8", 0, 30, pixels)
            writer.write(connection, (100 + i) * 10**9, store.serialize_ros1(message, connection.msgtype))
    return path


@pytest.mark.parametrize(
    "stamp_of",
    [lambda i: 7, lambda i: 0, lambda i: 7 + min(i, 5), lambda i: 1 + i % 10, lambda i: 1 + i + 10**9 * (i > 9)],
    ids=["stuck", "zero", "sticks", "starts again", "is set"],
)
def test_stamps_that_stick_or_jump_lose_no_frame(tmp_path, stamp_of):
    bag = write_ros1(tmp_path / "a.bag", stamp_of)
    assert times_of(bag, "cam/image") == times_of(bag, "/cam/image") == list(range(20))


@pytest.mark.parametrize("compression", [None, "BZ2", "LZ4"])
def test_a_ros_1_bag_that_is_cut_or_damaged_gives_what_is_whole(tmp_path, compression):
    whole = write_ros1(tmp_path / "whole.bag", lambda i: 1 + i, compression).read_bytes()
    (cut := tmp_path / "cut.bag.active").write_bytes(whole[: len(whole) * 3 // 4])
    assert 6 <= len(found := times_of(cut)) < 20 and found == list(range(len(found)))

    @settings(max_examples=30, derandomize=True, deadline=None, database=None)
    @given(edits, st.floats(0.3, 1))
    def check(edit, kept):
        at = round(edit[0] * len(whole))
        cut.write_bytes((whole[:at] + edit[2] + whole[at + edit[1] :])[: round(kept * len(whole))])
        with suppress(InputError):
            assert len(times_of(cut)) <= 20

    check()


def test_clips_that_were_joined_end_to_end_follow_one_another(tmp_path):
    clip = write_video(tmp_path / "a.ts", film([("disc", 2)])).read_bytes()
    (tmp_path / "joined.ts").write_bytes(clip + clip)
    assert times_of(tmp_path / "joined.ts") == pytest.approx([i / 10 for i in range(40)], abs=0.06)


def test_a_folder_of_frames_is_named_as_one(tmp_path):
    (tmp_path / "frame_1.jpg").touch()
    with pytest.raises(InputError, match=r"folder of pictures.*ffmpeg"):
        times_of(tmp_path)


@pytest.mark.parametrize("transfer", [16, 18], ids=["PQ", "HLG"])
def test_an_hdr_video_looks_like_an_ordinary_one(tmp_path, transfer):
    ordinary = (draw("disc") * 0.9).astype(np.uint8)
    to_bt2020 = np.array([[0.6274, 0.3293, 0.0433], [0.0691, 0.9195, 0.0114], [0.0164, 0.0880, 0.8956]])
    nits = 203 * (ordinary / 255) ** 2.4 @ to_bt2020.T
    if transfer == 16:
        root = (nits / 10000) ** 0.1593017578125
        signal = ((0.8359375 + 18.8515625 * root) / (1 + 18.6875 * root)) ** 78.84375
    else:
        scene = nits / 1000 * (nits @ [0.2627, 0.678, 0.0593] / 1000)[..., None] ** (-0.2 / 1.2)
        high = 0.17883277 * np.log(np.maximum(12 * scene - 0.28466892, 1e-9)) + 0.55991073
        signal = np.where(scene <= 1 / 12, np.sqrt(3 * scene), high)
    luma = signal @ [0.2627, 0.678, 0.0593]
    planes = [
        64 + 876 * luma,
        512 + 896 * (signal[..., 2] - luma) / 1.8814,
        512 + 896 * (signal[..., 0] - luma) / 1.4746,
    ]
    frame = av.VideoFrame(320, 180, "yuv444p10le")
    for plane, values in zip(frame.planes, planes, strict=True):
        plane.update(np.pad(values.round().astype("<u2"), ((0, 0), (0, plane.line_size // 2 - 320))).tobytes())
    with av.open(str(tmp_path / "hdr.mp4"), "w") as file:
        stream = file.add_stream("libx265", rate=10, options={"x265-params": "lossless=1:log-level=none"})
        stream.width, stream.height, stream.pix_fmt = 320, 180, "yuv444p10le"
        stream.codec_context.color_trc, stream.codec_context.color_primaries, stream.codec_context.colorspace = (
            transfer,
            9,
            9,
        )
        file.mux(stream.encode(frame) + stream.encode())
    _, decode = next(Source(video=str(tmp_path / "hdr.mp4")).read(640))
    difference = np.abs(decode().astype(int) - ordinary)
    assert difference.mean() < 2 and difference[90, 160, 0] < 4


@pytest.mark.parametrize(
    ("sensor", "is_frozen"), [(noisy, True), (lambda pixels: pixels, False)], ids=["camera", "screen"]
)
def test_only_a_source_that_has_shown_noise_is_called_frozen(sensor, is_frozen):
    now_s = [0.0]
    liveness = Liveness(lambda: now_s[0])
    for i in range(150):
        now_s[0] = i / 10
        liveness.admits(sensor(draw("disc", i / 10)) if i < 20 else draw("disc"))
    assert ("frozen" in liveness.problem()) == is_frozen


def test_a_simulation_whose_camera_has_panned_over_a_texture_is_not_frozen():
    y, x = np.mgrid[:180, :400]
    texture = np.dstack([128 + 60 * np.sin(x / 9) * np.cos(y / 13)] * 3).astype(np.uint8)
    now_s = [0.0]
    liveness = Liveness(lambda: now_s[0])
    for i in range(150):
        now_s[0] = i / 10
        liveness.admits(texture[:, min(i, 20) :][:, :320])
    assert not liveness.problem()
