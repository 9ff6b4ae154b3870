"""What earlier code really wrote opens through the command. tests/formats/README.md says how each sample was made."""

import hashlib
import json
import os
import shutil
from pathlib import Path

import pytest
from typer.testing import CliRunner

from procagent.cli import app
from tests.helpers.support import Live, new_namespace

FORMATS = Path(__file__).parents[1] / "formats"
RELEASE, CURRENT = FORMATS / "release", FORMATS / "current_2026"
SHAPES = ["disc", "square", "triangle"]


def json_lines(*words):
    """What the command prints. It runs in this process, which saves a second each time."""
    done = CliRunner().invoke(app, [*map(str, words), "--json"], catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return [json.loads(line) for line in done.stdout.splitlines()]


def tracked(task, *recordings):
    """The steps that `track` finds in each recording."""
    lines = json_lines("track", task, *recordings, "--no-verify")
    return [[one["step"] for one in lines if (one["input"], one["kind"]) == (str(path), "step")] for path in recordings]


@pytest.mark.parametrize(
    ("path", "steps", "is_approved"),
    [
        (RELEASE / "trained", SHAPES, True),
        (RELEASE / "shapes.guide.yaml", ["s1_disc", "s2_square", "s3_triangle"], False),
        (CURRENT / "from_document", ["fit_shade", "tighten_ring", "wait_seconds", "screw_bulb"], False),
    ],
)
def test_check_passes_a_task(path, steps, is_approved):
    [found] = json_lines("check", path)
    assert ([step["id"] for step in found["steps"]], found["approved"]) == (steps, is_approved)


def test_check_passes_the_packet():
    [found] = json_lines("check", RELEASE / "packet")
    assert (found["status"], found["counts"]["transcripts"]) == ("complete", 3)


def test_the_trained_task_follows_both_kinds_of_bag():
    assert tracked(RELEASE / "trained", RELEASE / "bag", RELEASE / "recorded") == [["disc"], ["disc"]]


@pytest.mark.parametrize("task", [RELEASE / "taught", CURRENT / "trained"])
def test_other_weights_follow_the_packet(task):
    assert tracked(task, RELEASE / "packet") == [SHAPES]


def test_a_study_goes_on_in_its_folder(tmp_path):
    study = shutil.copytree(RELEASE / "study", tmp_path / "study")
    options = ("--output", study, "--configs", "ours", "--ask", 0, "--simulate-verifier", 0.9)
    json_lines("eval", "run", RELEASE / "trained", RELEASE / "bag", *options)
    old, new = (json.loads((folder / "report.json").read_text()) for folder in (RELEASE / "study", study))
    assert new["format"] == old["format"] and old.keys() <= new.keys() and new != old
    assert old["configurations"][0].keys() <= new["configurations"][0].keys()


@pytest.mark.realtime
def test_run_resumes_the_journal(tmp_path, monkeypatch):
    task, video, namespace = RELEASE / "trained/task.yaml", RELEASE / "a.mp4", new_namespace()
    # A journal holds its task's path, and the release named it after that, the station and the video.
    journal = json.loads((RELEASE / "journal.json").read_text()) | {"task": str(task)}
    key = json.dumps([f"{os.environ['ROS_DOMAIN_ID']}/{namespace}", str(task), str(video)])
    (tmp_path / f"{hashlib.sha256(key.encode()).hexdigest()[:16]}.json").write_text(json.dumps(journal))
    monkeypatch.setenv("PROCAGENT_JOURNALS", str(tmp_path))
    monkeypatch.setenv("PROCAGENT_RECORDS", str(tmp_path / "records"))
    devices = ("--microphone", "off", "--loudspeaker", "off", "--console", "off")
    with Live("run", task.parent, "--video", video, *devices, namespace=namespace) as run:
        first = run.until("done")
    assert (first["step"], first["counts"]["disc"]) == ("square", 1)
