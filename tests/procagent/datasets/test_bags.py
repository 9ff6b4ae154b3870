"""`procagent bag`, and bags as others make them."""

import json
import shutil

import av
import pytest
import yaml
from rosbags.highlevel import AnyReader
from rosbags.rosbag2 import CompressionFormat, CompressionMode, StoragePlugin, Writer

from procagent.datasets.pairing import labels_of
from procagent.datasets.step_files import Span
from procagent_perception.sources.bag import read_bag
from procagent_perception.sources.source import Source
from procagent_perception.sources.video import read_video
from tests.helpers.support import json_lines, procagent, write_dataset, write_take

SCRIPT = [("idle", 1), ("disc", 1), ("disc", 1), ("square", 1)]


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    video = write_take(tmp_path_factory.mktemp("takes") / "a take.mp4", SCRIPT)
    bag = tmp_path_factory.mktemp("bags") / "my bäg"
    assert json_lines("bag", video, "--out", bag) == [{"bag": str(bag), "frames": 40, "labels": 4}]
    return video, bag


def rounded(spans):
    return [Span(round(span.start_s, 3), round(span.end_s, 3), span.label) for span in spans]


def test_a_bag_holds_the_videos_frames_and_labels(made, tmp_path):
    video, bag = made
    json_lines("bag", video, "--out", tmp_path / "raw", "--raw")
    filmed, packed, raw = (list(frames) for frames in (read_video(video), read_bag(bag), read_bag(tmp_path / "raw")))
    assert [t_s - packed[0][0] for t_s, _ in packed] == pytest.approx([t_s for t_s, _ in filmed], abs=1e-5)
    assert (raw[15][1]() == filmed[15][1]()).all() and abs(packed[15][1]() - filmed[15][1]().astype(int)).mean() < 2
    assert rounded(labels_of(bag)[1]) == labels_of(video)[1]


def test_nothing_is_overwritten_and_a_bad_video_leaves_no_bag(made, tmp_path):
    (tmp_path / "bad.mp4").write_text("not a video")
    again = procagent("bag", made[0], "--out", made[1])
    bad = procagent("bag", tmp_path / "bad.mp4", "--out", tmp_path / "bag")
    assert (again.returncode, bad.returncode) == (2, 2) and "exists" in again.stderr and "not a video" in bad.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["bad.mp4"]


def test_a_rendered_video_stays_marked_as_such(made, tmp_path):
    with av.open(str(tmp_path / "drawn.mp4"), "w") as target, av.open(str(made[0])) as source:
        target.metadata["comment"] = "rendered"
        stream = target.add_stream_from_template(source.streams.video[0])
        for packet in (packet for packet in source.demux() if packet.dts is not None):
            packet.stream = stream
            target.mux(packet)
    (tmp_path / "empty").mkdir()
    json_lines("bag", tmp_path / "drawn.mp4", "--out", tmp_path / "empty")
    assert Source.recording(tmp_path / "empty").is_rendered() and not Source.recording(made[1]).is_rendered()


def test_tags_in_another_encoding_do_no_harm(made, tmp_path):
    (tmp_path / "v.mp4").write_bytes(made[0].read_bytes().replace(b"VideoHandler", b"Vid\xe9oHandler"))
    assert len(list(read_video(tmp_path / "v.mp4"))) == 40 and not Source.recording(tmp_path / "v.mp4").is_rendered()


def test_a_data_set_is_converted_once(tmp_path):
    root = write_dataset(tmp_path / "ikea", {"Lack_Side_Table/0001_a": "testing", "Lack_Side_Table/0002_b": "training"})
    [first] = json_lines("bag", root, "--out", tmp_path / "bags", "--split", "test")
    [second] = json_lines("bag", root, "--out", tmp_path / "bags")
    assert first["bag"].endswith("bags/Lack_Side_Table/0001_a") and second["bag"].endswith("0002_b")
    assert labels_of(tmp_path / "bags/Lack_Side_Table/0001_a")[1][0].label == "pick up leg"
    (root / "gt_segments.json").write_text(json.dumps({"database": {"../out": {"annotation": [], "subset": ""}}}))
    assert "is not FURNITURE/BUILD" in procagent("bag", root, "--out", tmp_path / "bags").stderr


def rewritten(bag, path, storage, compression, keep=lambda t_ns: True):
    writer = Writer(path, version=8, storage_plugin=StoragePlugin[storage])
    if compression:
        writer.set_compression(CompressionMode[compression], CompressionFormat.ZSTD)
    with AnyReader([bag]) as reader, writer:
        topics = {
            one.id: writer.add_connection(f"/bench_2{one.topic}", one.msgtype, typestore=reader.typestore)
            for one in reader.connections
        }
        for connection, t_ns, data in reader.messages():
            if keep(t_ns - reader.start_time):
                writer.write(topics[connection.id], t_ns, data)
    return path


@pytest.mark.parametrize(
    ("storage", "compression"), [("SQLITE3", ""), ("SQLITE3", "FILE"), ("SQLITE3", "MESSAGE"), ("MCAP", "FILE")]
)
def test_split_and_compressed_bags_read_the_same(made, tmp_path, storage, compression):
    first = rewritten(made[1], tmp_path / "first", storage, compression, lambda t_ns: t_ns < 2e9)
    second = rewritten(made[1], tmp_path / "second", storage, compression, lambda t_ns: t_ns >= 2e9)
    whole, more = (yaml.safe_load((bag / "metadata.yaml").read_text()) for bag in (first, second))
    joined, rest = (metadata["rosbag2_bagfile_information"] for metadata in (whole, more))
    shutil.move(second / rest["relative_file_paths"][0], first)
    for key in ("relative_file_paths", "files", "message_count"):
        joined[key] += rest[key]
    joined["duration"]["nanoseconds"] = 4 * 10**9
    (first / "metadata.yaml").write_text(yaml.safe_dump(whole))
    assert [t_s for t_s, _ in read_bag(first)] == [t_s for t_s, _ in read_bag(made[1])]
    assert rounded(labels_of(first)[1]) == labels_of(made[0])[1]
