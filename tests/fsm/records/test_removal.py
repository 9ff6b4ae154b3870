"""Deleting runs, and the limits on age and disk."""

import json
import time

import pytest

from procagent_fsm.records import removal
from procagent_fsm.records.folders import LiveMark, proposals_folder, run_folder
from procagent_fsm.records.removal import DAY_S, delete_run, delete_runs, enforce_limits
from procagent_fsm.records.run_record import Entry
from procagent_fsm.records.store import RunFilter
from procagent_runtime.errors import InputError
from procagent_runtime.models.profiles import RecordSettings
from tests.helpers.records import SOURCE, add_run, question, sha256


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def with_media(station, run_id, days_old=0, size=1000):
    add_run(station, run_id, at=time.time() - days_old * DAY_S)
    return write(run_folder(station.folder, run_id) / "pictures_1.mp4", "x" * size)


def all_bytes(folder):
    return b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file()).lower()


def test_deleting_a_run_leaves_only_its_id(station, tmp_path, monkeypatch):
    monkeypatch.setenv("PROCAGENT_JOURNALS", str(tmp_path / "journals"))
    kept = [write(tmp_path / "journals/damaged.json", "{")]
    for run_id, word in (("gone", "secret"), ("kept", "public")):
        add_run(station, run_id, question(word), operator=word, serial=word, source=f"{SOURCE}# {word}\n")
        later = {sha256(word): word}
        station.add(run_id, [Entry("recovered", details={"task_sha256": sha256(word)})], task_files=later)
        proposal = proposals_folder(station.folder) / run_id
        files = {
            run_folder(station.folder, run_id) / "cache/features": word,
            station.folder / f"live/{run_id}.lock": word,
            tmp_path / f"journals/{run_id}.json": json.dumps({"heading": {"run_id": run_id}, "run": word}),
            proposal / "proposal.json": json.dumps({"runs": ["other", run_id], "about": word}),
            proposal / "task/head": word,
            proposal.with_suffix(".2") / ".procagent-swap/proposal.json": json.dumps({"runs": [run_id], "about": word}),
        }
        kept += [path for path, text in files.items() if write(path, text) and run_id == "kept"]
    whole = station.record("kept")
    assert b"secret" in all_bytes(tmp_path)
    delete_run(station, "gone")
    assert b"secret" not in all_bytes(tmp_path) and not list(tmp_path.rglob("gone*"))
    assert all(path.exists() for path in kept) and station.record("kept") == whole
    assert station.task_files([sha256("public")]) and station.was_deleted("gone") and not add_run(station, "gone")


def test_the_file_is_rewritten_after_a_deletion_once_no_run_is_under_way(station):
    def free_pages():
        with station.database.transaction() as connection:
            return connection.exec_driver_sql("PRAGMA freelist_count").scalar()

    for run_id in "ab":
        add_run(station, run_id, question("secret " * 5000))
    mark = LiveMark(station.folder, "live")
    delete_runs(station, ["a", "b"])
    assert b"secret" not in all_bytes(station.folder) and free_pages() > 0
    mark.release()
    enforce_limits(station, RecordSettings(), pooled=False)
    assert free_pages() == 0


def test_a_live_run_and_a_path_are_refused(station):
    picture = with_media(station, "live")
    mark = LiveMark(station.folder, "live")
    for run_id, cause in (("live", "under way"), ("", "not the id"), ("..", "not the id"), ("live/", "not the id")):
        with pytest.raises(InputError, match=cause):
            delete_run(station, run_id)
    mark.release()
    assert picture.exists() and station.row("live")


def test_a_deletion_that_was_cut_short_can_be_done_again(station, monkeypatch):
    picture = with_media(station, "a")

    def die(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(removal, "delete_rows", die)
        delete_run(station, "a")
    assert station.row("a") and not picture.exists()
    delete_run(station, "a")
    assert station.row("a") is None


def test_media_go_by_age_and_then_oldest_first_but_never_a_live_runs(station):
    pictures = {name: with_media(station, name, days) for name, days in {"live": 50, "old": 40, "b": 2, "a": 1}.items()}
    pictures["orphan"] = write(run_folder(station.folder, "orphan") / "sound_1.ogg", "x")
    mark = LiveMark(station.folder, "live")
    for _ in range(2):
        enforce_limits(station, RecordSettings(media_days=30, media_gb=2500 / 10**9), pooled=False)
    mark.release()
    assert [name for name, path in pictures.items() if path.parent.exists()] == ["live", "a"]
    removed = {one.row.id: [e.details for e in one.entries] for one in station.matching(RunFilter(), ["media_removed"])}
    assert removed == {"live": [], "a": [], "old": [{"cause": "age"}], "b": [{"cause": "disk"}]}


def test_an_old_record_goes_without_a_tombstone_unless_the_pool_is_owed_it(station):
    picture = with_media(station, "old", days_old=10)
    add_run(station, "new")
    enforce_limits(station, RecordSettings(media_days=0, media_gb=0), pooled=False)
    enforce_limits(station, RecordSettings(record_days=7), pooled=True)
    assert station.row("old") and picture.exists()
    enforce_limits(station, RecordSettings(record_days=7), pooled=False)
    assert station.ids(RunFilter()) == ["new"] and not picture.exists() and not station.was_deleted("old")
    assert station.record("new").task_source == SOURCE


def test_limits_create_nothing(station):
    enforce_limits(station, RecordSettings(), pooled=False)
    assert not station.folder.exists()
