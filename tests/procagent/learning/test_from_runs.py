"""From a task on the person's word to one that is followed by sight, with the real encoder and the real command."""

import shutil
import subprocess
import time
from dataclasses import replace
from types import SimpleNamespace

import pytest

from procagent.learning import proposals
from procagent.learning.labels import Piece
from procagent_console.archive.idle_learning import IdleLearning
from procagent_fsm.formats.task_lookup import load_task
from procagent_fsm.records.folders import LiveMark
from procagent_fsm.records.proposal import read_proposal
from procagent_fsm.records.removal import delete_run
from procagent_fsm.records.store import StationRecords
from procagent_runtime.errors import GAVE_WAY, InputError
from tests.helpers.support import PROCAGENT, chain, film, json_lines, procagent, task_text, write_video
from tools.learning.simulation import keep_run

SHAPES = ("disc", "square", "triangle")


def do_run(records, task, profile, number, shown=SHAPES):
    seconds = 6 + number % 2
    video = write_video(records.folder.with_name(f"take{number}.mp4"), film([(shape, seconds) for shape in shown]))
    pieces = [Piece(step, i * seconds, (i + 1) * seconds, True) for i, step in enumerate(SHAPES)]
    return keep_run(records, task, video, pieces, profile, number)


@pytest.fixture(scope="module")
def three_runs(tmp_path_factory, profile):
    folder = tmp_path_factory.mktemp("three_runs")
    (folder / "task").mkdir()
    text = "# The author's comment.\n" + task_text(*chain(*SHAPES, evidence={"word": True}), format=3)
    (folder / "task/task.yaml").write_text(text)
    records, task = StationRecords(folder / "records"), load_task(folder / "task")
    for number in range(3):
        with pytest.raises(InputError, match=f"takes 3 runs .* there (is|are) {number}"):
            proposals.propose(records, task, profile, None, 0)
        do_run(records, task, profile, number)
    proposals.propose(records, task, profile, None, 0)
    records.database.close()
    return folder


@pytest.fixture
def station(three_runs, tmp_path, monkeypatch):
    """In place, since what has been worked out of a run goes by its path. It is put back afterwards."""
    shutil.copytree(three_runs, tmp_path / "kept")
    monkeypatch.setenv("PROCAGENT_RECORDS", str(three_runs / "records"))
    yield SimpleNamespace(task=three_runs / "task", records=StationRecords(), unseen=three_runs / "take1.mp4")
    shutil.rmtree(three_runs)
    shutil.copytree(tmp_path / "kept", three_runs)


def test_a_proposal_changes_nothing_until_it_is_accepted_and_can_be_taken_back(station, tmp_path):
    original = (station.task / "task.yaml").read_bytes()
    [line] = json_lines("train", station.task, "--from-runs", "--clips", 2)
    assert (
        line["offered"] and len(line["runs"]) == 3 and [path.name for path in station.task.iterdir()] == ["task.yaml"]
    )
    assert [(one["before"]["by_sight"], one["after"]["by_sight"], one["after"]["found"]) for one in line["steps"]] == [
        (False, True, 3)
    ] * 3
    json_lines("train", station.task, "--accept")
    task = load_task(station.task)
    assert task.source.startswith("# The author's comment.") and task.procedure.approved and task.fit.verifier
    assert all(5 < duration.median_s < 8 for duration in task.fit.durations.values())
    video = write_video(tmp_path / "new.mp4", film([("idle", 2), ("disc", 8), ("square", 5), ("triangle", 7)]))
    end = json_lines("track", station.task, video, "--no-verify")[-1]
    assert [(row["step"], row["basis"]) for row in end["report"]] == [(shape, "seen") for shape in SHAPES]
    proposals.go_back(task)
    assert [path.read_bytes() for path in station.task.iterdir()] == [original]
    assert "no earlier fit" in procagent("train", station.task, "--go-back").stderr


def test_going_back_loses_no_edit_and_a_stale_proposal_is_not_taken(station):
    before = load_task(station.task)
    with pytest.raises(InputError, match="no fit has been proposed"):
        proposals.accept(station.records, replace(before, sha256="edited"))
    proposals.accept(station.records, before)
    with before.path.open("a") as file:
        file.write("# A later edit.\n")
    with pytest.raises(InputError, match="would lose the edits"):
        proposals.go_back(load_task(station.task))


def test_a_worse_fit_is_not_offered(station, profile):
    on_the_word = load_task(station.task)
    proposals.accept(station.records, on_the_word)
    task = load_task(station.task)
    for run_id in task.fit.runs[1:]:
        delete_run(station.records, run_id)
    for number in (3, 4):  # in which the camera saw only the first step
        do_run(station.records, on_the_word, profile, number, ("disc", "idle", "idle"))
    assert "worse" in proposals.propose(station.records, task, profile, None, 0).refusal
    with pytest.raises(InputError, match="not offered"):
        proposals.accept(station.records, task)


def test_idle_learning_gives_way_to_a_run_and_goes_on_after_it(station):
    folder, task = station.records.folder, load_task(station.task)
    shutil.rmtree(folder / "proposals")
    command = [PROCAGENT, "train", station.task, "--from-runs", "--when-idle"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as learning:
        assert any("aligning" in line for line in learning.stderr)
        mark = LiveMark(folder, "run")
        assert learning.wait() == GAVE_WAY and read_proposal(folder, task) is None
    idle = IdleLearning(folder, "test", idle_s=0.1)
    idle.add(str(task.path))
    time.sleep(0.2)
    idle.poll(False)
    assert not idle.task
    mark.release()
    time.sleep(0.2)
    idle.poll(False)
    assert idle.task == str(task.path)
    idle.poll(True)
    assert not idle.task and read_proposal(folder, task) is None
