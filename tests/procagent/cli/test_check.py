"""The warnings of `procagent check`."""

import os
import shutil
import subprocess
from pathlib import Path

import numpy as np

from procagent_perception.proposer.head import Head
from tests.helpers.desk import task_of
from tests.helpers.support import PROCAGENT, json_lines, procagent, task_text


def test_check_finds_a_count_that_cannot_be_reached_and_a_phase_that_cannot_end(tmp_path):
    (tmp_path / "a.yaml").write_text(task_text({"id": "a", "count": 3, "guard": "a < 2"}))
    (tmp_path / "b.yaml").write_text(task_text({"id": "a"}).replace("- id: all", "- id: all\n  until: a >= 2"))
    assert "never let 'a' reach its count of 3" in procagent("check", tmp_path / "a.yaml").stderr
    assert "'all' does not end" in procagent("check", tmp_path / "b.yaml").stderr


def test_a_picture_that_is_not_there_is_named_with_its_line(tmp_path):
    (tmp_path / "task.yaml").write_text(task_of({"id": "a", "picture": "a.png"}).source)
    done = procagent("check", tmp_path)
    assert done.returncode == 2 and "line 9: " in done.stderr and "a.png" in done.stderr


def test_export_says_what_a_guide_cannot_hold(tmp_path):
    [line] = json_lines("export", "pump_cover", "--out", tmp_path / "pump.guide.yaml")
    notes = " ".join(line["notes"])
    assert all(
        lost in notes for lost in ("no choices", "no loops", "deadline", "take a step back", "picture", "evidence")
    )
    assert "Stand clear of the cover" in (tmp_path / "pump.guide.yaml").read_text()


def test_weights_that_are_not_numbers_and_a_fit_of_other_steps_are_refused(tmp_path, shapes):
    task = shutil.copytree(shapes.task, tmp_path / "task")
    (task / "fit.yaml").write_text((task / "fit.yaml").read_text().replace("square", "cube"))
    done = procagent("check", task)
    assert done.returncode == 2 and "fit.yaml: the task has no step cube" in done.stderr
    head = Head.read(task / "proposer.safetensors")
    head.bias[0] = np.nan
    head.write(task / "proposer.safetensors")
    assert "not all numbers" in procagent("check", task).stderr


def test_output_to_a_full_device_gets_one_error_and_accents_outlast_an_ascii_locale(tmp_path):
    (tmp_path / "task.yaml").write_text(task_text({"id": "a"}, name="Tür"))
    for options in ((), ("--json",)):
        with Path("/dev/full").open("w") as full:
            done = subprocess.run([PROCAGENT, "check", tmp_path, *options], stdout=full, stderr=subprocess.PIPE)
        assert (done.returncode, done.stderr) == (2, b"error: cannot write the output: No space left on device\n")
    env = os.environ | {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    assert "Tür" in procagent("check", tmp_path, env=env).stdout
