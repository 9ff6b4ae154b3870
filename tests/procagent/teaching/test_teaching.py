"""Finding steps in pictures, and the way from demonstrations to a run."""

import hashlib
import shutil
from itertools import pairwise

import numpy as np
import pytest

from procagent.teaching import models, segmenting
from procagent.teaching.takes import load_takes
from procagent.teaching.teacher import teach
from procagent.training import trainer
from procagent_agent.speech.audio import RATE, silence
from procagent_fsm.formats.task_lookup import load_task
from procagent_perception.capture.records import Rates
from procagent_perception.capture.writer import PacketWriter
from procagent_perception.encoders.torch_encoder import Encoder
from procagent_runtime.models.profiles import load_profile
from tests.helpers.room import spoken
from tests.helpers.support import (
    chain,
    film,
    json_lines,
    procagent,
    task_text,
    write_bag,
    write_shapes_task,
    write_video,
)
from tools.teaching.handwash import dub

SCRIPT = [("idle", 2), ("disc", 5), ("square", 5), ("triangle", 5), ("idle", 2)]


def test_a_draft_that_loses_a_step_can_be_trained_again_from_its_packets_and_step_files(tmp_path, shapes):
    out = shutil.copytree(shapes.task, tmp_path / "task")
    (out / "task.yaml").write_text(task_text(*chain("disc", "square")))
    write_packet(tmp_path / "captured", [])
    [packet] = tmp_path.glob("captured/sessions/*")
    (labels := tmp_path / f"{packet.name}.csv").write_text("start_s,end_s,step\n2,7,disc\n7,12,square\n")
    refused = procagent("train", out, labels, "--out", out, "--force")
    assert refused.returncode == 2 and "with the recordings" in refused.stderr
    before = (out / "task.yaml").stat().st_ino
    [summary] = json_lines(
        "train", out, tmp_path / "captured", labels, "--out", out, "--force", "--shots", 4, "--no-verify"
    )
    assert summary["demonstrations"] == 1 and procagent("approve", out).returncode == 0
    assert (out / "task.yaml").stat().st_ino == before


def test_neither_teaching_nor_training_replaces_a_users_file_unless_forced(tmp_path):
    (tmp_path / "steps").mkdir()
    (tmp_path / "notes.md").write_text("Mine.")
    (write_shapes_task(tmp_path / "task") / "notes.md").write_text("The task's.")
    (labels := tmp_path / "a.csv").write_text("start_s,end_s,step\n2,7,disc\n")
    for words, name in ((("teach",), "steps"), (("train", tmp_path / "task"), "notes.md")):
        refused = procagent(*words, labels, "--out", tmp_path)
        assert refused.returncode == 2 and f"already holds {name}" in refused.stderr
    assert (tmp_path / "notes.md").read_text() == "Mine."


def test_boundaries_follow_the_picture_near_what_was_said_and_need_no_cut():
    times, rng = np.arange(0, 40, 0.5), np.random.default_rng(0)
    blend = np.stack(
        [np.interp(times, [a - 1, a + 1, b - 1, b + 1], [0, 1, 1, 0]) for a, b in pairwise([-9, 5, 17, 26, 35, 50])], 1
    )
    vectors = blend @ rng.normal(size=(5, 200)) + rng.normal(size=(80, 200))
    take = models.EmbeddedTake(times, vectors - vectors.mean(axis=0))
    assert segmenting.announced(take, [2.5, 20, 24], None) == pytest.approx([5, 17, 26, 35], abs=0.6)
    assert [start_s for start_s, _ in segmenting.unannounced(take)] == pytest.approx([0, 5, 17, 26, 35], abs=0.6)
    assert len(segmenting.announced(models.EmbeddedTake(times[:2], vectors[:2]), [0, 0.1, 9, 99], None)) == 5


def write_packet(root, said):
    writer = PacketWriter.new(root, "bench", Rates(target_fps=2.0, caption_interval_s=5.0), 10**15, 10**15)
    writer.open()
    for t_s, pixels in film(SCRIPT)[::5]:
        writer.add_frame(10**15 + round(t_s * 1e6), 0, pixels)
    for t_s, text in said:
        writer.add_transcript(10**15 + round(t_s * 1e6), text)
    writer.seal(2 * 10**15, None, True, True)


def digests(folder):
    return {path: hashlib.sha256(path.read_bytes()).digest() for path in folder.rglob("*") if path.is_file()}


def test_every_kind_of_take_teaches_one_task_which_runs_once_approved(tmp_path, voices):
    (given := tmp_path / "given").mkdir()
    write_packet(
        given / "captured",
        [(1, "Show the red disc."), (8, "Now lift the blue square."), (11, "Then wave the green triangle.")],
    )
    silent = write_video(given / "silent.mp4", film(SCRIPT))
    shutil.copyfile(silent, given / "subtitled.mp4")
    cues = ["00:03.000 --> 00:04.000\nI show a red disc.", "00:06.000 --> 00:07.000\n<i>Next, the blue square.</i>"]
    cues.append("00:13.000 --> 00:14.000\nFinally wave the green\ntriangle. Keep it upright.")
    (given / "subtitled.en.vtt").write_text("WEBVTT\n\n" + "\n\n".join(cues), "utf-8-sig", newline="\r\n")
    lines = ("First, show the red disc.", "Now lift the blue square.", "Then wave the green triangle.")
    sound = [np.resize(np.append(spoken(voices[1], text), silence(5 * RATE)), 5 * RATE) for text in lines]
    dub(silent, np.concatenate([silence(RATE), *sound]), given / "spoken.mp4")
    write_bag(given / "bag", {"/image/compressed": film(SCRIPT)})
    (given / "bag.csv").write_text("start_s,end_s,step\n7,12,lift the square\n12,17,wave the triangle\n")
    before, out = digests(given), tmp_path / "my shapes"

    [result] = json_lines("teach", *given.iterdir(), "--out", out, "--no-verify")
    task = load_task(out)
    assert (result["takes"], digests(given)) == (5, before) and result["held_out_accuracy"] > 0.85
    disc, square, triangle = task.procedure.steps
    assert "red disc" in disc.title and square.aliases == ("lift the square",) and "upright" in triangle.knowledge.how
    assert (out / "steps/silent.csv").read_text().split()[1:] == [
        f"2,7,{disc.id}",
        f"7,12,{square.id}",
        f"12,17,{triangle.id}",
    ]
    page = (out / "review.html").read_text()
    assert (
        page.count("data:image/jpeg") == 9
        and "It is missing from bag" in page
        and "http" not in page.replace("http-equiv", "")
    )

    skipping = write_video(tmp_path / "skips.mp4", film([("idle", 2), ("disc", 5), ("triangle", 7), ("idle", 2)]))
    assert [
        line["missing"] for line in json_lines("track", out, skipping, "--no-verify") if line["kind"] == "alarm"
    ] == [[square.id]]
    start = ("run", out, "--video", skipping, "--dry-run")
    assert "is a draft" in procagent(*start).stderr and procagent(*start, "--allow-draft").returncode == 0
    assert procagent("approve", out).returncode == 0 and load_task(out).procedure.approved
    assert (
        json_lines("export", out, "--out", tmp_path / "a.guide.yaml")
        and load_task(tmp_path / "a.guide.yaml").procedure.guide
    )
    assert "already holds a task" in procagent("teach", silent, "--out", out).stderr


@pytest.mark.long
def test_a_silent_take_is_named_by_the_vision_model_and_an_interruption_loses_no_work(tmp_path, profile, monkeypatch):
    takes = load_takes(
        [write_video(tmp_path / "v.mp4", film([("idle", 2), ("disc", 4), ("square", 4), ("idle", 2)]))], "", "", ""
    )

    def interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(trainer, "write_task", interrupt)
        teach(takes, "Shapes", tmp_path / "out", profile, 4, 1)
    monkeypatch.setattr(Encoder, "__init__", interrupt)
    monkeypatch.setattr("procagent_runtime.models.chat.local.LocalChat.__init__", interrupt)
    teach(takes, "Shapes", tmp_path / "out", profile, 4, 1)
    task = load_task(tmp_path / "out")
    assert ["blue" in step.looks_like for step in task.procedure.steps] == [False, True]
    assert task.fit.verifier and "the vision model named it" in (tmp_path / "out/review.html").read_text()


def test_each_role_of_teaching_can_have_its_own_model(tmp_path):
    roles = "{validator: {model: qwen2.5-vl-3b, url: 'http://127.0.0.1:1'}, writer: {model: gpt-oss-20b}}"
    (tmp_path / "p.yaml").write_text(f"format: 1\nbase: test\nteach: {roles}\n")
    profile = load_profile(str(tmp_path / "p.yaml"))
    assert profile.teach.namer == profile.verifier and not profile.verifier.url
    assert (profile.teach.validator.model.name, profile.teach.writer.model.name) == ("qwen2.5-vl-3b", "gpt-oss-20b")
    assert profile.all_local_models().keys() - profile.local_models().keys() == {"teaching writer"}
