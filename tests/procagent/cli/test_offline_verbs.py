"""The offline verbs, through the real executable."""

import os
import re
import shutil
import subprocess
import sys

import pytest

from procagent_fsm.formats.task_lookup import load_task
from tests.helpers.support import ROOT, film, json_lines, procagent, write_bag

LEGS = "".join(f"{20 * i},{20 * i + 2},pick up leg\n{20 * i + 2},{20 * i + 20},spin leg\n" for i in range(3))


def story(lines):
    return [(line["kind"], line["step"]) for line in lines if line["kind"] in ("step", "alarm", "withdrawn")]


def test_check_works_from_any_folder_with_nothing_sourced(tmp_path):
    [listing] = json_lines("check", "lack_coffee_table", cwd=tmp_path, env={"PATH": os.defpath})
    assert [(step["id"], step["count"], len(step["after"])) for step in listing["steps"]] == [
        ("pick_up_leg", 4, 0),
        ("align_and_spin", 4, 1),
        ("flip_table", 1, 2),
        ("pick_up_shelf", 1, 3),
        ("attach_shelf", 1, 4),
    ]


def test_the_command_loads_neither_torch_nor_ros_until_it_needs_them():
    script = "import sys, procagent.cli; sys.exit(bool({'torch', 'rclpy', 'llama_cpp'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


@pytest.mark.parametrize("tracker", ["belief", "vote"])
def test_track_prints_the_contract_for_each_input_on_its_own(tmp_path, tracker):
    (tmp_path / "a.csv").write_text(f"start_s,end_s,step\n{LEGS}60,66,flip table\n")
    (tmp_path / "b.csv").write_text(f"start_s,end_s,step\n{LEGS}")
    lines = json_lines("track", "lack_side_table", "./a.csv", "b.csv", "--tracker", tracker, cwd=tmp_path)
    whole, start = ([line for line in lines if line["input"] == name] for name in ("./a.csv", "b.csv"))
    assert story(whole)[-2:] == [("step", "flip_table"), ("alarm", "flip_table")]
    assert (whole[-1]["kind"], whole[-1]["missing"]) == ("end", ["pick_up_leg", "align_and_spin"])
    assert whole[-1]["counts"] == {"pick_up_leg": 3, "align_and_spin": 3, "flip_table": 1}
    assert [row["basis"] for row in whole[-1]["report"]] == ["seen"] * 7 + ["skipped"] * 2
    # What is decided does not depend on what comes later.
    assert [(x["t_s"], x["counts"]) for x in start[:-2]] == [(x["t_s"], x["counts"]) for x in whole[: len(start) - 2]]


def test_track_lists_a_mistyped_label_once(tmp_path):
    (path := tmp_path / "a.csv").write_text("start_s,end_s,step\n0,6,flip_tabel\n6,9,flip_tabel\n")
    assert procagent("track", "lack_side_table", path, path).stderr.count("flip_tabel") == 1


def test_a_path_that_the_system_refuses_is_one_message(tmp_path):
    done = procagent("teach", tmp_path / ("x" * 300), "--out", tmp_path / "out")
    assert done.returncode == 2 and done.stderr.count("\n") == 1 and "x" * 300 in done.stderr


def test_train_fits_the_proposer_the_durations_and_the_verifiers_record(shapes):
    fit = load_task(shapes.task).fit
    assert shapes.summary["shots"] == 3 * (16 + 21) and shapes.summary["held_out_accuracy"] > 0.9
    assert 4 <= fit.durations["square"].median_s <= 5
    assert fit.confusions["proposer"].steps["disc"].body["disc"] > 0.8
    assert {step: (t.shown, t.absent) for step, t in fit.verifier.steps.items()}["disc"] == (1, 2)
    assert load_task(shapes.task).warning == ""


def test_a_video_and_a_bag_of_it_are_followed_alike_from_pixels(shapes, tmp_path):
    frames = film([("idle", 2), ("disc", 4), ("triangle", 6), ("idle", 2)])
    bag = write_bag(tmp_path / "bag", {"/image/compressed": frames}, "MCAP")
    lines = json_lines("track", shapes.task, shapes.skipping, bag)
    for name in (shapes.skipping, bag):
        own = [line for line in lines if line["input"] == str(name)]
        assert story(own) == [("step", "disc"), ("step", "triangle"), ("alarm", "triangle")]
        assert own[-1]["missing"] == ["square"] and 2 <= own[0]["t_s"] <= 4


def test_a_trusted_verifier_is_asked_offline(shapes, tmp_path):
    shutil.copytree(shapes.task, tmp_path / "task", ignore=shutil.ignore_patterns("fit.yaml"))
    (tmp_path / "p.yaml").write_text("format: 1\nbase: test\nverifier: {trust: 0.6}\n")
    options = ["--profile", tmp_path / "p.yaml", "--tracker", "vote"]
    assert json_lines("track", tmp_path / "task", shapes.skipping, *options)[0]["basis"] == "verified"


def test_step_files_alone_keep_the_proposer_and_can_fit_another_recognizer(shapes, tmp_path):
    (tmp_path / "said").mkdir()
    (tmp_path / "said/a.csv").write_text("start_s,end_s,step\n0,6,disc\n6,16,triangle\n")
    labels = shapes.takes[0].with_suffix(".csv")
    json_lines("train", shapes.task, labels, "--recognized", tmp_path / "said", "--out", tmp_path / "out")
    task = load_task(tmp_path / "out")
    assert task.weights.read_bytes() == load_task(shapes.task).weights.read_bytes()
    assert task.fit.confusions["step_files"].steps["square"].body == {"triangle": 1.0}


@pytest.mark.patient
def test_the_demo_works_from_its_pixels():
    lines = json_lines("track", ROOT / "config/demo/task", ROOT / "config/demo/rendered_lack.mp4", "--no-verify")
    [alarm] = [line for line in lines if line["kind"] == "alarm"]
    assert alarm["step"] == "flip_table" and alarm["counts"]["align_and_spin"] == 3
    assert lines[-1]["missing"] == []


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["run", "handwash", "--camera", "97"], "there is no camera at /dev/video97"),
        (["run", "handwash", "--video", "gone.mp4"], "gone.mp4: No such file"),
        (["run", "handwash", "--video", "junk.mp4"], "junk.mp4: this is not a video"),
        (["run", "handwash", "--bag", "."], "not readable as a rosbag"),
        (["run", "handwash", "--camera", "0", "--video", "junk.mp4"], "one source"),
        (["run", "bad", "--camera", "0"], "task.yaml, line 1: 'id' is missing"),
        (["track", "handwash", "gone.csv"], "gone.csv: No such file"),
        (["track", "handwash", "ok.csv", "--tracker", "votes"], "did you mean 'vote'"),
        (["train", "handwash", "junk.mp4", "--out", "out"], "put junk.csv beside it"),
        (["train", "handwash", "ok.csv", "--out", "bad"], "already holds a task"),
        (["models", "--profile", "cup"], "did you mean 'cpu'"),
        (["models", "--fetch"], "the model siglip-base is not in"),
    ],
)
def test_bad_input_is_one_message_and_status_2(tmp_path, args, message):
    (tmp_path / "junk.mp4").write_text("not a video")
    (tmp_path / "ok.csv").write_text("start_s,end_s,step\n0,5,palms\n")
    (tmp_path / "bad").mkdir()
    (tmp_path / "bad/task.yaml").write_text("format: 1\n")
    env = os.environ | {"PROCAGENT_MODELS": str(tmp_path / "models"), "HF_HOME": str(tmp_path), "HF_HUB_OFFLINE": "1"}
    done = procagent(*args, cwd=tmp_path, env=env)
    [error] = [line for line in done.stderr.splitlines() if not line.startswith("fetching")]
    assert (done.returncode, done.stdout) == (2, "") and message in error


def test_a_task_edited_after_training_says_to_train_again(shapes, tmp_path):
    edited = shutil.copytree(shapes.task, tmp_path / "task") / "task.yaml"
    edited.write_text(edited.read_text().replace("triangle", "wedge"))
    assert "steps have changed (triangle and wedge)" in procagent("check", edited).stderr


def test_the_launch_files_need_nothing_from_the_venv():
    """`ros2 launch` runs it with the system's Python."""
    paths = (*ROOT.glob("launch/*.py"), ROOT / "src/procagent/procagent/bringup/launch_description.py")
    texts = "".join(path.read_text() for path in paths).replace("from .", "from procagent.bringup.")
    ours = set(re.findall(r"^from (procagent\S*) import", texts, re.M)) - {"procagent.bringup.launch_description"}
    folders = [str(ROOT / "src" / package) for package in ("procagent", "procagent_runtime")]
    script = f"import sys; sys.path[:0] = {folders}; import {', '.join(ours)}"
    assert subprocess.run([sys.executable, "-I", "-S", "-c", script]).returncode == 0
    assert procagent("run", "--dry-run", "--topic=/cam", "--bag=", "--", "handwash").returncode == 0
