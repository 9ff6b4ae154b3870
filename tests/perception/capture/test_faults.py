"""Packets under a full disk, kills, stalls and damage."""

import errno
import itertools
import json
import os
import random
import shutil
import subprocess
import time

import pytest

from procagent.teaching.takes import load_takes
from procagent_console.web.tasks.sources import describe
from procagent_perception.capture import reader, salvage
from procagent_perception.sources.source import Source
from procagent_runtime.errors import InputError
from tests.graph.test_kills import killed
from tests.helpers.support import procagent

from .test_capture import Studio, verified

pytestmark = pytest.mark.filterwarnings("ignore:.*use of fork")
BLOCK = 4096


@pytest.fixture
def disk(tmp_path):
    (folder := tmp_path / "disk").mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=256k", "none", folder], capture_output=True).returncode:
        pytest.skip("a small disk cannot be mounted without root")
    yield folder
    subprocess.run(["umount", "--lazy", folder], check=True)


def fill(disk, free_blocks=0):
    (disk / "filler").write_bytes(bytes(shutil.disk_usage(disk).free - free_blocks * BLOCK))


def crashed(studio, root):
    """The packet that is being recorded, as a kill would leave it."""
    return shutil.copytree(studio.folders[0], root / "sessions" / studio.folders[0].name)


def assert_nothing_is_left_over(root):
    assert not [path for pattern in (".*", "*.tmp", "*.spare") for path in root.rglob(pattern)]


def is_resumed(root):
    (recorder := Studio(root).recorder).recover()
    return recorder.recording


@pytest.mark.parametrize("free_blocks", range(12))
def test_a_full_disk_leaves_a_sealed_packet_or_none(disk, free_blocks):
    fill(disk, free_blocks)
    studio = Studio(disk).say("start capture", "One.").film(10)
    assert "No space left" in studio.said[-1] and "No space left" in studio.results[0].problem
    assert list(disk.glob("sessions/*")) == studio.folders
    for folder in studio.folders:
        assert verified(folder).manifest.status == "incomplete"
        assert "Status: incomplete" in (folder / "summary.md").read_text()
    assert_nothing_is_left_over(disk)
    (disk / "filler").unlink()
    assert not is_resumed(disk)


def test_a_disk_that_fills_just_before_the_seal_loses_no_record(disk):
    studio = Studio(disk).say("start capture", "One.")
    for phase in "abc":
        studio.film(0.5).caption(phase=phase, text="long " * 400)
        studio.now_s += 5
    fill(disk)
    packet = verified(studio.say("stop capture").folders[0])
    assert (packet.manifest.status, len(packet.captions.rows)) == ("incomplete", 3)
    assert_nothing_is_left_over(disk)


def test_a_packet_whose_seal_cannot_be_written_at_all_is_not_resumed(tmp_path, monkeypatch):
    def fsync(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    studio = Studio(tmp_path).say("start capture", "One.")
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", fsync)
        studio.film(1)
    assert studio.manifest["status"] == "recording" and not is_resumed(tmp_path)
    assert salvage.seal(studio.folders[0]).counts.transcripts == 1


def test_sealing_on_a_full_disk_can_be_done_again(disk, tmp_path):
    folder = crashed(Studio(tmp_path / "live").say("start capture", "One.").film(1), disk)
    fill(disk)
    with pytest.raises(InputError, match="cannot seal this packet: No space left"):
        salvage.seal(folder)
    (disk / "filler").unlink()
    salvage.seal(folder)
    assert verified(folder).counts.model_dump() == {"frames": 2, "transcripts": 1, "captions": 0}
    assert_nothing_is_left_over(disk)


def test_kills_while_packets_open_and_close_leave_only_whole_packets(tmp_path):
    def work():
        studio = Studio(tmp_path)
        for number in itertools.count():
            yield number
            studio.say("start capture", "One.", "stop capture")

    dice = random.Random(0)
    for _ in range(25):
        killed(work, dice)
        assert reader.packets_in(tmp_path) == sorted(tmp_path.glob("sessions/2*"))
    Studio(tmp_path).say("start capture", "stop capture")
    for folder in tmp_path.glob("sessions/*"):
        reader.verify(salvage.seal(folder))
    assert_nothing_is_left_over(tmp_path)


def test_kills_while_sealing_lose_no_record(tmp_path):
    studio, dice = Studio(tmp_path / "live").say("start capture", "One.").film(1).caption(), random.Random(0)
    for number in range(15):
        folder = crashed(studio, tmp_path / str(number))

        def work(folder=folder):
            yield 0
            salvage.seal(folder)
            time.sleep(60)

        killed(work, dice)
        salvage.seal(folder)
        assert verified(folder).counts.model_dump() == {"frames": 2, "transcripts": 1, "captions": 1}
        assert_nothing_is_left_over(folder)


@pytest.mark.parametrize("first", ["beat", "stop", "shut down"])
def test_a_take_in_which_the_node_stood_still_is_incomplete(tmp_path, first):
    studio = Studio(tmp_path).say("start capture", "One.").film(4)
    studio.recorder.beat()
    studio.now_s += 20
    if first == "beat":
        studio.recorder.beat()
        assert "stuck for 20 seconds" in studio.said[-1]
    if first == "shut down":
        studio.recorder.shut_down(True)
    else:
        assert "record it again" in studio.say("stop capture").said[-1]
    packet = verified(studio.folders[0])
    assert (packet.manifest.status, packet.manifest.narration_status) == ("incomplete", "failed")
    gap = "it has a gap: nothing was recorded for 20 s"
    assert [row.message for row in packet.errors.rows] == [gap] == [studio.results[0].problem]
    assert "stood still" in describe(packet.folder).flaw


@pytest.mark.parametrize(("asked_s_ago", "status"), [(1, "complete"), (15, "incomplete")])
def test_a_stall_before_a_take_counts_from_when_that_was_asked_for(tmp_path, asked_s_ago, status):
    studio = Studio(tmp_path)
    studio.recorder.beat()
    studio.now_s += 20
    studio.recorder.hear("start capture", studio.now_s - asked_s_ago)
    for _ in range(3):
        studio.film(3).recorder.beat()
    assert studio.say("stop capture").manifest["status"] == status


@pytest.mark.parametrize(("away_s", "status"), [(0, "complete"), (25, "incomplete")])
def test_a_long_absence_is_a_gap_even_after_another_crash(tmp_path, away_s, status):
    folder = crashed(Studio(tmp_path / "first").say("start capture").film(1), tmp_path / "second")
    for path in folder.iterdir():
        os.utime(path, (time.time() - away_s,) * 2)
    (second := Studio(tmp_path / "second")).recorder.recover()
    crashed(second, tmp_path / "third")
    (third := Studio(tmp_path / "third")).recorder.recover()
    assert third.say("stop capture").manifest["status"] == status


def test_a_take_that_cannot_go_on_after_a_crash_is_sealed(tmp_path):
    folder = crashed(Studio(tmp_path / "live").say("start capture").film(1), tmp_path)
    Studio(tmp_path).recorder.seal_abandoned()
    assert verified(folder).manifest.status == "incomplete"


@pytest.fixture
def damaged(tmp_path):
    """Of 10 frames, the first is cut short, the third is lost and the fifth's header is wiped. Two lines are torn."""
    studio = Studio(tmp_path).say("start capture").film(2).say("One.", "Two.").film(3).say("Three.", "stop capture")
    folder = studio.folders[0]
    images = sorted(folder.glob("frames/*.jpg"))
    images[0].write_bytes(images[0].read_bytes()[:900])
    images[2].unlink()
    images[4].write_bytes(b"\xff\xd8" + bytes(600) + images[4].read_bytes()[602:])
    for name, old in (("transcript.jsonl", b'"Two."'), ("frames/index.jsonl", b'"frame_id":7')):
        (folder / name).write_bytes((folder / name).read_bytes().replace(old, b"\xff\0"))
    return folder


def test_what_is_whole_of_a_damaged_packet_is_used_at_its_own_time(damaged, caplog):
    before = {path: path.read_bytes() for path in damaged.rglob("*.*")}
    [take] = load_takes([damaged], "", "", "")
    assert [(remark.start_s, remark.text) for remark in take.narration] == [(1, "One."), (4, "Three.")]
    frames = [(t_s, decode()) for t_s, decode in Source.recording(damaged).read(640)]
    assert [t_s - frames[0][0] for t_s, _ in frames] == [0, 0.5, 1.5, 2.5, 3, 3.5, 4, 4.5]
    [warning] = caplog.messages
    assert "index.jsonl, line 7" in warning and "4 more" in warning
    shown = describe(damaged)
    assert shown.is_usable and shown.flaw.startswith("Damaged: ") and "1 of its sentences" in shown.flaw
    assert before == {path: path.read_bytes() for path in damaged.rglob("*.*")}


def test_check_lists_all_the_damage_and_what_is_left(damaged):
    done = procagent("check", damaged, "--json")
    found = json.loads(done.stdout)
    assert done.returncode == 2 and found["counts"] == {"frames": 7, "transcripts": 2, "captions": 0}
    causes = ("line 7", "transcript.jsonl, line 2", "frame 1 is damaged", "frame 3 is lost", "frame 5 is damaged")
    assert all(cause in said and said in done.stderr for cause, said in zip(causes, found["damage"], strict=True))


def test_a_packet_with_no_whole_frame_is_refused(damaged):
    for path in damaged.glob("frames/*.jpg"):
        path.write_bytes(b"")
    with pytest.raises(InputError, match="no whole frames"):
        Source.recording(damaged).probe(640)
