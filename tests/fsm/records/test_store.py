"""A station's database: its schema, and adding to and finding records."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
import sqlalchemy as sa

from procagent_fsm.records import schema, store
from procagent_fsm.records.database import DATABASE_FILE, RecordsError
from procagent_fsm.records.folders import LiveMark
from procagent_fsm.records.store import RunFilter, StationRecords
from procagent_runtime.errors import InputError
from tests.helpers.records import SOURCE, add_run, question


def definitions(connection):
    query = "SELECT name, sql FROM sqlite_master WHERE tbl_name != 'alembic_version'"
    return dict(connection.exec_driver_sql(query).all())


def test_the_migrations_give_exactly_the_schema(station):
    with station.database.transaction() as migrated, sa.create_engine("sqlite://").begin() as declared:
        schema.metadata.create_all(declared)
        assert definitions(migrated) == definitions(declared)
        assert migrated.exec_driver_sql("SELECT * FROM alembic_version").scalar() == str(schema.VERSION)


def test_a_newer_schema_is_refused(station):
    add_run(station, "a")
    with closing(sqlite3.connect(station.folder / DATABASE_FILE)) as connection, connection:
        connection.execute("UPDATE alembic_version SET version_num = ?", [schema.VERSION + 1])
    with pytest.raises(RecordsError, match=f"has version {schema.VERSION + 1}; this release reads up to"):
        StationRecords(station.folder).row("a")


def test_an_entry_is_added_once_and_an_amendment_rewrites_nothing(station):
    asked = question("which way up?")
    add_run(station, "a", asked, asked, serial="1024")
    before = station.record("a")
    station.add("a", [asked])
    station.amend("a", None, "1042", None)
    after = station.record("a")
    assert [entry.kind for entry in after.entries] == ["started", "identified", "question", "end", "amended"]
    assert after.entries[:-1] == before.entries and after.row.serial == "1042" and after.task_source == SOURCE


def test_pages_and_batches_miss_no_run_of_the_same_second(station, monkeypatch):
    monkeypatch.setattr(store, "BATCH", 2)
    for run_id in "abcde":
        add_run(station, run_id, at=100, operator="Op 7" if run_id < "e" else "")
    first = station.page(RunFilter(), 3)
    assert [row.id for row in first + station.page(RunFilter(), 3, first[-1])] == list("edcba")
    assert [record.row.id for record in station.matching(RunFilter(operator="OP 7"))] == list("dcba")


def test_a_run_is_found_by_a_prefix_that_only_it_has(station):
    for run_id in ("ab12", "ab34"):
        add_run(station, run_id)
    assert station.find("AB1").id == "ab12"
    for prefix, cause in (("ab", "several runs"), ("%", "has no run"), ("", "has no run"), ("\udcff", "has no run")):
        with pytest.raises(InputError, match=cause):
            station.find(prefix)


def test_only_a_run_that_no_process_follows_is_closed(station):
    for run_id in ("live", "killed"):
        add_run(station, run_id, outcome=None)
    mark = LiveMark(station.folder, "live")
    station.close_abandoned()
    mark.release()
    assert (station.row("live").outcome, station.row("killed").outcome) == ("running", "interrupted")


def test_several_writers_can_create_the_database_at_once(tmp_path):
    with ThreadPoolExecutor(4) as threads:
        for folder in (tmp_path / str(attempt) for attempt in range(5)):
            assert all(threads.map(add_run, [StationRecords(folder) for _ in "abcd"], "abcd"))
            assert sorted(StationRecords(folder).ids(RunFilter())) == list("abcd")
