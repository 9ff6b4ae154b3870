"""Recording packets, checking them, and sealing one after a crash."""

import errno
import json
import os
import re
import shutil
from types import SimpleNamespace

import pytest

from procagent_perception.capture import captioning, reader, writer
from procagent_perception.capture.captioning import Caption
from procagent_perception.capture.recorder import Recorder
from procagent_perception.capture.records import session_id
from procagent_runtime.errors import InputError, ModelError
from procagent_runtime.models.profiles import CaptureSettings, load_profile
from tests.helpers.support import draw, json_lines, procagent

START_S = 1_800_000_000


class Studio:
    """A recorder whose clocks are ticked by hand. The test plays the vision model."""

    def __init__(self, root):
        self.now_s, self.said, self.folders, self.results, self.sequence = START_S, [], [], [], 0
        listener = SimpleNamespace(say=self.said.append, opened=self.folders.append, sealed=self.results.append)
        settings = CaptureSettings(output_root=str(root))
        self.recorder = Recorder(settings, "bench/1", listener, lambda: self.now_s, lambda: self.now_s)

    def say(self, *texts):
        for text in texts:
            self.recorder.hear(text, self.now_s - 1)
        return self

    def film(self, seconds, stamp_shift_s=0):
        for _ in range(round(8 * seconds)):
            self.sequence += 1
            self.recorder.see(self.now_s + stamp_shift_s, self.sequence, draw("disc", self.now_s))
            self.now_s += 1 / 8
        return self

    def caption(self, activity="Sorting", phase="Discs", text="A red disc."):
        self.recorder.captioned(self.recorder.tick(), Caption(activity, phase, text, "It moved."))
        return self

    @property
    def manifest(self):
        return json.loads((self.folders[-1] / "packet.json").read_text())

    def rows(self, name):
        return [json.loads(line) for line in (self.folders[-1] / name).read_bytes().splitlines()]


@pytest.fixture
def studio(tmp_path):
    return Studio(tmp_path / "my röot")


@pytest.fixture
def packet(studio):
    studio.say("start capture").film(1).caption().say("First this.").film(5).caption().say("stop capture")
    return studio.folders[0]


def verified(folder):
    reader.verify(found := reader.read_packet(folder))
    return found


def test_commands_are_whole_utterances_and_all_between_is_silent_narration(studio):
    narration = ["stop", "Stop recording.", "please stop capture", "start capture now", 'Öl, "a"\u2028b']
    studio.say("before", "stop capture", "  START   Capture!? ", *narration[:2], "start capture", " ", *narration[2:])
    studio.say("Stop capture.", "after")
    assert studio.said[:2] == ["Capture started.", "Capture stopped."] and len(studio.folders) == 1
    assert [row["text"] for row in studio.rows("transcript.jsonl")] == narration
    assert "Öl" in (studio.folders[0] / "transcript.jsonl").read_text()
    assert studio.manifest["stop_command"] == {"text": "Stop capture.", "timestamp_us": (START_S - 1) * 10**6}


def test_packets_in_a_row_are_apart_and_each_starts_afresh(studio):
    for text in ("one", "two"):
        pair = studio.say("start capture", text).film(0.5).recorder.tick()
        assert (pair.earlier, pair.previous, pair.current.frame_id) == (None, None, 1)
        studio.say("stop capture")
    studio.say("start capture", "stop capture", "start capture", "stop capture")
    assert len(set(studio.folders)) == 4
    assert [[row.text for row in verified(f).transcript.rows] for f in studio.folders] == [["one"], ["two"], [], []]


def test_a_packet_has_upstreams_layout(studio, packet):
    assert packet.parent.name == "sessions" and packet.name == "20270115T080000000000Z-bench-1"
    manifest = studio.manifest
    assert list(manifest) == [
        *("schema_version", "session_id", "participant_id", "status", "started_at", "ended_at", "stop_command"),
        *("narration_status", "capture", "files", "counts", "hierarchy"),
    ]
    assert (manifest["started_at"], manifest["ended_at"]) == ("2027-01-15T07:59:59+00:00", "2027-01-15T08:00:06+00:00")
    assert (manifest["status"], manifest["narration_status"]) == ("complete", "complete")
    assert manifest["counts"] == {"frames": 12, "transcripts": 1, "captions": 2}
    assert manifest["capture"] == {"target_fps": 2, "caption_interval_s": 5}
    assert studio.rows("frames/index.jsonl")[1] == {
        "frame_id": 2,
        "timestamp_us": 1800000000500000,
        "timestamp": "2027-01-15T08:00:00.500000+00:00",
        "path": "frames/frame_000002_1800000000500000.jpg",
        "sequence": 5,
        "width": 320,
        "height": 180,
    }
    names = ["captions.jsonl", "frames", "packet.json", "summary.md", "transcript.jsonl"]
    assert sorted(path.name for path in packet.iterdir()) == names
    assert verified(shutil.copytree(packet, packet.parent / "copy")).counts.frames == 12


@pytest.mark.parametrize(("participant", "safe"), [("../a b!", "a-b"), ("é", "participant"), ("x" * 60, "x" * 48)])
def test_a_participants_name_is_made_safe_for_a_folder(participant, safe):
    assert session_id(0, participant) == f"19700101T000000000000Z-{safe}"


def test_logs_grow_while_recording_but_counts_wait_for_the_seal(studio):
    manifest = studio.say("start capture", "Hello.").film(1).manifest
    assert (manifest["status"], manifest["ended_at"], manifest["counts"]["frames"]) == ("recording", None, 0)
    assert len(studio.rows("frames/index.jsonl")) == 2
    done = procagent("check", studio.folders[0], "--seal")
    assert done.returncode == 2 and "still being recorded" in done.stderr


def test_a_caption_is_compared_with_the_last_good_one_five_seconds_after_the_last_attempt(studio):
    recorder = studio.say("start capture").recorder
    assert recorder.tick() is None
    assert studio.film(0.5).caption().film(4.75).recorder.tick() is None
    failing = studio.film(0.25).recorder.tick()
    assert studio.film(10).recorder.tick() is None
    recorder.captioned(failing, "not JSON: Sure!")
    assert studio.film(4).recorder.tick() is None
    studio.film(1).caption()
    studio.now_s += 60
    assert recorder.tick() is None  # no new frame
    first, second = studio.rows("captions.jsonl")
    assert (first["delta_reference_frame_id"], first["delta_reference_timestamp_us"]) == (None, None)
    assert (second["delta_reference_frame_id"], second["frame_id"]) == (1, 41)
    assert second["delta_reference_timestamp_us"] == first["frame_timestamp_us"]
    assert (
        studio.rows("errors.jsonl")[0]["kind"] == "caption_error"
        and "Sure!" in studio.rows("errors.jsonl")[0]["message"]
    )


def test_a_caption_that_comes_after_the_stop_reaches_no_packet(studio):
    late = studio.say("start capture").film(1).recorder.tick()
    studio.say("stop capture", "start capture").recorder.captioned(late, Caption("a", "b", "c", "d"))
    assert not studio.recorder.wants(late) and not list(studio.folders[0].parent.glob("*/captions.jsonl"))


def test_the_hierarchy_follows_changes_of_name_and_the_summary_keeps_text_as_text(studio):
    studio.say("start capture")
    for names in (("A", "x"), ("A", "x"), ("A", "y"), ("B", "y"), ("A", "x")):
        studio.film(5).caption(*names, text="<b>a | [b](c)\nd")
    groups = studio.say("stop capture").manifest["hierarchy"]
    shape = [(a["name"], [(p["name"], p["caption_count"]) for p in a["phases"]]) for a in groups]
    assert shape == [("A", [("x", 2), ("y", 1)]), ("B", [("y", 1)]), ("A", [("x", 1)])]
    assert groups[0]["phases"][0]["evidence_frame_id"] == 20 and groups[0]["ended_at_us"] == 1800000014500000
    row = next(line for line in (studio.folders[0] / "summary.md").read_text().splitlines() if "| Phase" in line)
    assert r"00:00:05 to 00:00:10 | x: \<b\>a \| \[b\](c) d |" in row and "(frames/frame_000020_" in row


def test_narration_goes_on_without_a_camera_and_captions_resume_with_it(studio):
    studio.say("start capture")
    for text in ("One.", "Two."):
        studio.now_s += 10
        assert studio.say(text).recorder.tick() is None
    assert [row["kind"] for row in studio.rows("errors.jsonl")] == ["frame_unavailable"]
    assert studio.film(0.5).caption().say("stop capture").manifest["counts"] == {
        "frames": 1,
        "transcripts": 2,
        "captions": 1,
    }


def test_a_bags_old_stamps_give_way_to_the_narrations_clock(studio):
    studio.say("start capture").film(1, stamp_shift_s=-1e8)
    assert [row["timestamp_us"] for row in studio.rows("frames/index.jsonl")] == [1800000000000000, 1800000000500000]


def test_leaving_or_shutting_down_seals_the_packet_without_a_word(studio):
    studio.say("start capture").recorder.leave()
    assert (studio.manifest["status"], studio.manifest["stop_command"]) == ("complete", None)
    assert studio.say("more").said == ["Capture started."] and not studio.rows("transcript.jsonl")


@pytest.mark.parametrize(("failing", "narration"), [("transcript.jsonl", "failed"), (".jpg", "complete")])
def test_a_failed_write_closes_the_packet_as_incomplete_and_says_so(studio, monkeypatch, failing, narration):
    def fsync(descriptor):
        if os.readlink(f"/proc/self/fd/{descriptor}").endswith(failing):  # noqa: PTH115
            raise OSError(errno.ENOSPC, "No space left on device")

    studio.say("start capture", "Kept.").film(0.5)
    monkeypatch.setattr(writer.os, "fsync", fsync)
    studio.say("Lost." * (failing != ".jpg")).film(0.5)
    assert (studio.manifest["status"], studio.manifest["narration_status"]) == ("incomplete", narration)
    assert "No space left" in studio.said[-1] and "No space left" in studio.results[0].problem
    assert [row.text for row in verified(studio.folders[0]).transcript.rows] == ["Kept."]
    monkeypatch.undo()
    assert studio.say("start capture", "stop capture").manifest["status"] == "complete" and len(studio.folders) == 2


def test_a_packet_that_cannot_be_opened_or_summed_up_is_reported(studio, tmp_path):
    (tmp_path / "file").touch()
    blocked = Studio(tmp_path / "file").say("start capture", "Hello.")
    assert blocked.results[0].problem and "Capture started." not in blocked.said
    (studio.say("start capture").folders[0] / "summary.md.tmp").mkdir()
    assert studio.say("stop capture").manifest["status"] == "incomplete" and studio.results[0].problem


def test_check_tells_an_absent_log_from_a_lost_one(studio, packet):
    (packet / "captions.jsonl").unlink()
    done = procagent("check", packet)
    assert done.returncode == 2 and "captions.jsonl: this log is lost; packet.json counts 2" in done.stderr
    [empty] = json_lines("check", studio.say("start capture", "stop capture").folders[1] / "packet.json")
    assert (empty["status"], empty["absent"]) == ("complete", ["frames/index.jsonl", "captions.jsonl"])


@pytest.mark.parametrize(
    ("name", "old", "new", "cause"),
    [
        ("packet.json", '"schema_version": 1', '"schema_version": 2', "schema_version is 2"),
        ("packet.json", '"frames": 12', '"frames": 13', "holds 12 records, but packet.json counts 13"),
        ("packet.json", '"summary.md"', '"../summary.md"', "leads out of the packet"),
        ("packet.json", '"status"', "status", "line 5: this is not JSON"),
        ("packet.json", "07:59:59+00:00", "later", "ISO 8601"),
        ("transcript.jsonl", '"text"', '"txt"', "line 1: 'text': field required"),
        ("frames/index.jsonl", "frame_000003", "frame_3", "the image of frame 3 is lost"),
        ("frames/index.jsonl", '"frame_id":3,', '"frame_id":2,', "two frames have the id 2"),
        ("packet.json", '"evidence_frame_id": 12', '"evidence_frame_id": 99', "lacks the evidence of the phase"),
        ("captions.jsonl", '_frame_id":2', '_frame_id":99', "lacks its reference frame, 99"),
    ],
)
def test_a_damaged_packet_is_refused_with_the_cause(packet, name, old, new, cause):
    (packet / name).write_text((packet / name).read_text().replace(old, new))
    with pytest.raises(InputError, match=re.escape(cause)):
        verified(packet)


def test_an_older_packet_and_one_resaved_on_windows_are_read(packet):
    manifest = packet / "packet.json"
    manifest.write_text(manifest.read_text().replace('"counts"', '"media_capture": null, "counts"'), "utf-8-sig")
    older = re.sub(r'"delta_reference\w+":\w+,', "", (packet / "captions.jsonl").read_text())
    (packet / "captions.jsonl").write_text(older + "\n", "utf-8-sig", newline="\r\n")
    assert [row.delta_reference_frame_id for row in verified(packet).captions.rows] == [None, None]


def test_sealing_after_a_crash_keeps_every_whole_record(studio, tmp_path):
    studio.say("start capture", "One.", "Two.").film(1).caption().film(1)
    crashed = shutil.copytree(studio.folders[0], tmp_path / "crashed")
    for name in ("transcript.jsonl", "frames/index.jsonl"):
        (crashed / name).write_bytes((crashed / name).read_bytes()[:-4])
    next(crashed.glob("frames/frame_000003*")).write_bytes(b"")
    assert not writer.is_being_written(crashed) and "add --seal" in procagent("check", crashed).stderr
    [sealed] = json_lines("check", crashed, "--seal")
    assert (sealed["status"], sealed["counts"]) == ("incomplete", {"frames": 3, "transcripts": 1, "captions": 1})
    found = verified(crashed)
    assert found.manifest.ended_at == "2027-01-15T08:00:01.500000+00:00" and found.manifest.hierarchy
    assert any('"text":"Two' in row.message for row in found.errors.rows)


def test_a_caption_is_exactly_four_texts_with_at_most_a_fence_round_them():
    good = json.dumps({"delta": "d", "activity": " a ", "phase": "p", "caption": "c" * 2000})
    assert captioning.parse(f"```json\n{good}\n```") == Caption("a", "p", "c" * 1000, "d")
    for bad in (
        f"Sure! {good}",
        good[:-1],
        good.replace('"p"', '" "'),
        good.replace('"p"', "1"),
        "[]",
        '{"phase": "p"}',
    ):
        with pytest.raises(ModelError) as error:
            captioning.parse(bad)
        assert bad in str(error.value)


def test_the_output_root_is_relative_to_its_profile_and_the_flag_to_the_shell(tmp_path, monkeypatch):
    (tmp_path / "p.yaml").write_text("format: 1\nbase: test\ncapture: {output_root: out, fps: 4}\n")
    settings = load_profile(str(tmp_path / "p.yaml")).capture
    monkeypatch.chdir(tmp_path.parent)
    monkeypatch.setenv("HOME", str(tmp_path))
    roots = [settings.with_root(flag).output_root for flag in ("", "here", "~/home")]
    assert roots == [str(tmp_path / "out"), str(tmp_path.parent / "here"), str(tmp_path / "home")]
