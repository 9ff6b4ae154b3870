"""Runs that are saved and taken up again."""

import json
import os
import time
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from procagent_fsm.engine import journal as journals
from procagent_fsm.engine.journal import Journal, RunHeader, read_journal
from procagent_fsm.engine.run import Run, Tracking
from procagent_fsm.formats.task import read_task
from procagent_fsm.formats.task_lookup import load_task
from procagent_fsm.model.events import Kind
from procagent_runtime.errors import InputError
from tests.helpers.guides import Replay
from tests.helpers.support import FLIP, LEG, ROOT, Bench, chain, make_task

from .test_properties import TASKS, moves, play, progress, seeded

TABLE = load_task("lack_coffee_table")


def recovered(folder, task, old, new):
    Journal(folder, ["key"]).write(RunHeader("run"), task, old)
    Journal(folder, ["key"]).read(60).restore(new, task)
    return new


@seeded
@given(
    st.sampled_from(TASKS),
    st.sampled_from(["belief", "vote"]),
    st.lists(moves, max_size=10),
    st.lists(moves, max_size=4),
)
def test_any_run_comes_back_as_it_was_and_goes_on(tmp_path_factory, task, tracker, before, after):
    old, new = Bench(task, tracker), Bench(task, tracker)
    for move in before:
        play(old, move)
    if not old.run.outcome:
        recovered(tmp_path_factory.getbasetemp(), task, old.run, new.run)
        was, now = old.run.state(), new.run.state()
        assert progress(new) == progress(old) and now.mistakes == was.mistakes and now.revision > was.revision
        assert now.question == (was.question if was.question and was.question.kind is Kind.ALARM else None)
        for move in after:
            play(new, move)
        assert len(new.report()) >= sum(step.begun for step in new.run.state().steps)


@pytest.mark.parametrize("tracker", ["belief", "vote"])
def test_an_admitted_mistake_stays_held_and_can_be_put_right(tmp_path, tracker):
    old, new = Bench(TABLE, tracker).show(*LEG * 3, *FLIP).do("answer", 0, True), Bench(TABLE, tracker)
    recovered(tmp_path, TABLE, old.run, new.run)
    assert new.show(*FLIP).counts == old.counts and not new.alarms
    assert new.show(*LEG, ("", 5)).of(Kind.PUT_RIGHT) and new.run.state().mistakes[0].put_right


def test_undo_reaches_back_past_a_recovery(tmp_path):
    old, new = Bench(TABLE).show(*LEG * 2), Bench(TABLE)
    counts = old.counts
    recovered(tmp_path, TABLE, old.do("restart").run, new.run)
    assert new.counts == {} and new.do("undo").counts == counts


@pytest.mark.parametrize(("rebooted", "remaining_s"), [(False, 4), (True, 7)])
def test_a_timer_is_credited_only_with_time_that_has_certainly_passed(tmp_path, monkeypatch, rebooted, remaining_s):
    old = Replay().see("RED", "RED").do("next").wait(3.2)
    Journal(tmp_path, []).write(RunHeader("run"), old.task, old.run)
    later_s, wall_s = time.monotonic() + 3, time.time()
    monkeypatch.setattr(journals.time, "monotonic", lambda: later_s)
    monkeypatch.setattr(journals.time, "time", lambda: wall_s + 3600)
    if rebooted:
        monkeypatch.setattr(journals, "_boot", lambda: "another")
    run = Run(old.task, Tracking(), (0.0, 0.0), clock=lambda: 5.0)
    Journal(tmp_path, []).read(7200).restore(run, old.task)
    assert run.state().checking.timer.remaining_s == remaining_s and dict(run.state().values) == old.values


def test_a_complete_step_still_waits_for_next(tmp_path):
    old = Replay().see("RED", "RED")
    run = recovered(tmp_path, old.task, old.run, Run(old.task, Tracking(), (0.0, 0.0)))
    assert not run.tick(0.0) and replace(run.state(), t_s=0, revision=0) == replace(old.run.state(), t_s=0, revision=0)
    assert run.next()[-1].step == "warm"


def test_a_run_does_not_go_on_under_an_edited_guide(tmp_path):
    old = Replay().see("RED", "RED")
    Journal(tmp_path, []).write(RunHeader("run"), replace(old.task, sha256="1" * 64), old.run)
    with pytest.raises(InputError, match="pinned"):
        Journal(tmp_path, []).read(60).restore(Replay().run, replace(old.task, sha256="0" * 64))


def test_a_journal_that_is_old_or_another_stations_is_not_taken_up(tmp_path):
    (journal := Journal(tmp_path, ["a"])).write(RunHeader("run"), TABLE, Bench(TABLE).run)
    assert journal.read(60) and not journal.read(0) and not Journal(tmp_path, ["b"]).read(60)
    os.utime(journal.path, (0, time.time() - 100))
    assert not journal.read(60)


def test_old_journals_are_deleted_and_nothing_else_in_their_folder(tmp_path):
    (journal := Journal(tmp_path, ["a"])).write(RunHeader("run"), TABLE, Bench(TABLE).run)
    (other := tmp_path / "results.json").write_text("{}")
    for path in (journal.path, other):
        os.utime(path, (0, 0))
    Journal(tmp_path, ["b"])
    assert list(tmp_path.iterdir()) == [other]


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda text: text[:100], "damaged"),
        (lambda text: json.dumps(json.loads(text) | {"format": 4}), "has format 4"),
        (lambda text: text.replace('"a"', '"z"'), "steps of task.yaml have changed"),
        (lambda text: text.replace('"step": 0', '"step": 9'), "does not fit"),
    ],
)
def test_a_journal_that_cannot_be_used_is_named_and_kept(tmp_path, spoil, cause):
    task, journal = make_task(*chain("a", "b")), Journal(tmp_path, [])
    journal.write(RunHeader("run"), task, Bench(task).show(("a", 5)).run)
    journal.path.write_text(text := spoil(journal.path.read_text()))
    with pytest.raises(InputError, match=cause) as raised:
        journal.read(60).restore(Bench(task).run, task)
    journal.set_aside(raised.value)
    assert not journal.read(60) and [path.read_text() for path in tmp_path.iterdir()] == [text]


def keys(data, path=""):
    """The path of each key at any depth, in the order of the file."""
    if isinstance(data, dict):
        return [found for key, value in data.items() for found in (f"{path}/{key}", *keys(value, f"{path}/{key}"))]
    return [found for item in data for found in keys(item, path)] if isinstance(data, list) else []


def test_a_journal_is_written_with_the_keys_of_format_3(tmp_path):
    sample = ROOT / "tests/formats/3/journal.json"
    task, stored = read_task(sample.parent / "task/task.yaml").without_camera(), read_journal(sample)
    stored.restore(run := Run(task, Tracking(), (0.0,) * len(task.procedure.steps), clock=lambda: 0.0), task)
    (journal := Journal(tmp_path, [])).write(stored.heading, task, run)
    written, expected = json.loads(journal.path.read_text()), json.loads(sample.read_text())
    assert keys(written) == [*keys(expected), "/unrecorded"] and {"/run/ledger", "/run/visit/go"} <= set(keys(written))
    expected["run"]["ledger"]["revision"] += 1
    assert (written["heading"], written["run"]["ledger"]) == (expected["heading"], expected["run"]["ledger"])


def test_a_paused_run_comes_back_paused(tmp_path):
    run = recovered(tmp_path, TABLE, Bench(TABLE).do("pause").run, Bench(TABLE).run)
    assert run.state().paused and [event.kind for event in run.resume()] == [Kind.RESUMED]


def test_a_run_that_ended_while_its_folder_was_read_only_does_not_come_back(tmp_path, monkeypatch):
    def refuse(path):
        raise OSError(30, "Read-only file system")

    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    (journal := Journal(tmp_path / "state", [])).write(RunHeader("run"), TABLE, Bench(TABLE).run)
    with monkeypatch.context() as read_only:
        read_only.setattr("pathlib.Path.unlink", refuse)  # root may write whatever the folder's mode
        journal.forget()
    assert journal.path.exists() and Journal(tmp_path / "state", []).read(60) is None and not journal.path.exists()
