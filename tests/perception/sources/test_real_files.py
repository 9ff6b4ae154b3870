"""Recordings and cameras as they really come: cut short, corrupt, unplugged or in other codecs."""

import io
import shutil
import sqlite3
from contextlib import closing
from itertools import islice

import av
import numpy as np
import pytest
import yaml
import zstandard
from mcap.reader import make_reader
from mcap.writer import Writer

from procagent_perception.frames import as_published
from procagent_perception.sources.source import Source
from procagent_perception.sources.webcam import through_replugging
from procagent_runtime.errors import InputError
from tests.helpers.support import draw, film, write_bag

FRAMES = film([("disc", 4)])


def times_in(path):
    return [round(t_s % 1000, 2) for t_s, decode in Source.recording(path).read(640) if decode().shape]


@pytest.mark.parametrize("storage", ["MCAP", "SQLITE3"])
@pytest.mark.parametrize("metadata", [True, False])
def test_a_bag_that_was_cut_short_gives_what_is_whole_and_says_so(tmp_path, caplog, storage, metadata):
    bag = write_bag(tmp_path / "my bag", {"/cam": FRAMES}, storage)
    whole, [file] = times_in(bag), bag.glob("my bag*")
    if not metadata:
        (bag / "metadata.yaml").unlink()
        assert times_in(bag) == whole
    file.write_bytes(file.read_bytes()[: file.stat().st_size * 2 // 3])
    left = times_in(bag)
    assert 20 <= len(left) < 40 and left == whole[: len(left)] and "what is whole" in caplog.text
    file.write_bytes(file.read_bytes()[:20])
    with pytest.raises(InputError, match="not readable as a rosbag"):
        times_in(bag)


def test_the_pieces_of_a_bag_without_metadata_are_read_in_order_compressed_or_not(tmp_path):
    (bag := tmp_path / "bag").mkdir()
    for number, frames in ((2, FRAMES[:10]), (10, FRAMES[10:20])):
        [piece] = write_bag(tmp_path / str(number), {"/cam": frames}, "MCAP").glob("*.mcap")
        data = zstandard.compress(piece.read_bytes()) if number == 2 else piece.read_bytes()
        (bag / f"bag_{number}.mcap{'.zstd' * (number == 2)}").write_bytes(data)
    assert times_in(bag) == [round(t_s, 2) for t_s, _ in FRAMES[:20]]


def test_what_a_killed_recorder_left_in_its_write_ahead_log_is_read(tmp_path):
    [file] = write_bag(tmp_path / "bag", {"/cam": FRAMES[:5]}).glob("*.db3")
    with closing(sqlite3.connect(file, isolation_level=None)) as database:
        database.execute("PRAGMA journal_mode=WAL")
        database.execute(
            "INSERT INTO messages (topic_id, timestamp, data) SELECT topic_id, timestamp, data FROM messages"
        )
        shutil.copytree(file.parent, tmp_path / "killed", ignore=shutil.ignore_patterns("metadata.yaml"))
    assert len(times_in(tmp_path / "killed")) == 10


@pytest.mark.parametrize("storage", ["MCAP", "SQLITE3"])
def test_a_bag_whose_metadata_has_other_qos_than_its_file_is_read_whole(tmp_path, caplog, storage):
    metadata = write_bag(tmp_path / "bag", {"/cam": FRAMES}, storage) / "metadata.yaml"
    never = {"sec": 0, "nsec": 0}
    offered = {"history": 3, "depth": 0, "reliability": 1, "durability": 2, "deadline": never, "lifespan": never}
    offered |= {"liveliness": 1, "liveliness_lease_duration": never, "avoid_ros_namespace_conventions": False}
    document = yaml.safe_load(metadata.read_text())
    document["rosbag2_bagfile_information"]["version"] = 4
    [topic] = document["rosbag2_bagfile_information"]["topics_with_message_count"]
    topic["topic_metadata"]["offered_qos_profiles"] = yaml.safe_dump([offered])
    metadata.write_text(yaml.safe_dump(document))
    assert len(times_in(metadata.parent)) == len(FRAMES) and not caplog.text


def test_a_bag_with_a_services_events_is_not_called_cut_short(tmp_path, caplog):
    [file] = write_bag(tmp_path / "bag", {"/cam": FRAMES}, "MCAP").glob("*.mcap")
    records = list(make_reader(io.BytesIO(file.read_bytes())).iter_messages())
    writer = Writer(str(file))
    writer.start(profile="ros2")
    events = writer.register_schema("std_srvs/srv/SetBool_Event", "ros2msg", b"bool data\n---\nbool success\n")
    writer.register_channel("/light/_service_event", "cdr", events)
    images = writer.register_channel("/cam", "cdr", writer.register_schema(records[0][0].name, "ros2msg", b""))
    for _, _, message in records:
        writer.add_message(images, message.log_time, message.data, message.publish_time)
    writer.finish()
    assert len(times_in(file)) == len(FRAMES) and not caplog.text


@pytest.mark.parametrize("encoding", ["8uc3", "bayer_rggb8", "nv12", "mono16"])
def test_bags_of_other_encodings_show_the_same_picture(data, encoding):
    clean, other = (
        np.array([decode() for _, decode in Source.recording(data / "files/bags" / name).read(640)], int)
        for name in ("clean_rgb8", f"encoding_{encoding}")
    )
    if encoding == "mono16":
        clean = clean @ np.array([[0.299] * 3, [0.587] * 3, [0.114] * 3])
    assert other.shape == (20, 36, 48, 3) and np.median(np.abs(other - clean)) < 3


def test_a_bag_with_no_images_and_a_folder_with_no_bag_are_named(tmp_path):
    with pytest.raises(InputError, match="has no image topic"):
        times_in(write_bag(tmp_path / "bag", {}))
    with pytest.raises(InputError, match="not readable as a rosbag"):
        times_in(tmp_path)


def test_corrupt_frames_are_left_out_unless_all_are(profile, caplog):
    def torn():
        raise InputError("torn")

    raw = [(float(i), torn if i % 2 == 0 else lambda: draw("disc")) for i in range(6)]
    assert [frame.t_s for frame in as_published(raw, profile.camera)] == [1, 3, 5] and "3 such frames" in caplog.text
    with pytest.raises(InputError, match="torn"):
        list(as_published(raw[::2], profile.camera))


def test_a_webcam_is_opened_again_until_it_is_back():
    lives = iter([[1, 2], [], [], [3, 4]])

    def read():
        yield from next(lives)
        raise InputError("unplugged")

    assert list(islice(through_replugging(read, retry_s=0), 4)) == [1, 2, 3, 4]


@pytest.mark.parametrize(("name", "codec", "size"), [("v.mov", "libx265", (320, 180)), ("v.mkv", "mjpeg", (321, 181))])
def test_other_codecs_and_odd_sizes(tmp_path, name, codec, size):
    with av.open(str(tmp_path / name), "w") as container:
        stream = container.add_stream(codec, rate=10, options={"x265-params": "log-level=none"})
        (stream.width, stream.height), stream.pix_fmt = size, "yuvj420p" if codec == "mjpeg" else "yuv420p10le"
        for _, pixels in FRAMES:
            container.mux(stream.encode(av.VideoFrame.from_ndarray(pixels, format="rgb24")))
        container.mux(stream.encode())
    frames = list(Source.recording(tmp_path / name).read(640))
    assert len(frames) == 40 and frames[0][1]().shape == (*size[::-1], 3) and frames[0][1]()[95, 160].argmax() == 0
    (tmp_path / name).write_bytes((tmp_path / name).read_bytes()[: (tmp_path / name).stat().st_size // 2])
    if codec == "mjpeg":
        assert 15 < len(times_in(tmp_path / name)) < 25
    else:
        with pytest.raises(InputError, match="cut off before its index"):
            times_in(tmp_path / name)
