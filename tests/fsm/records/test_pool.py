"""Pooling records in a real PostgreSQL server."""

import itertools
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import replace
from urllib.parse import quote

import pytest

from procagent_fsm.records.database import RecordsError
from procagent_fsm.records.folders import LiveMark, run_folder
from procagent_fsm.records.pool import Pool, pool_from_environment
from procagent_fsm.records.pool_connection import pool_database
from procagent_fsm.records.removal import delete_run, enforce_limits
from procagent_fsm.records.run_record import Entry
from procagent_fsm.records.store import RunFilter, StationRecords
from procagent_fsm.records.summary import summarize
from procagent_runtime.errors import InputError
from procagent_runtime.models.profiles import RecordSettings
from tests.helpers.postgres import PASSWORD, postgres
from tests.helpers.records import REPORT, add_run, mistake, question
from tests.helpers.support import json_lines, procagent


class Killed(BaseException):
    pass


@pytest.fixture(scope="module")
def server():
    with postgres() as running:
        yield running


@pytest.fixture
def url(server):
    return server.url(server.new_database())


@pytest.fixture
def pool(url):
    pool = Pool(pool_database(url))
    yield pool
    pool.database.close()


def contents(*sources):
    found = [record for records in sources for record in records.matching(RunFilter())]
    return {record.row.id: replace(record, row=replace(record.row, is_pooled=False)) for record in found}


def before_each_commit(monkeypatch, records, act):
    transaction = records.database.transaction

    @contextmanager
    def watched(writes=False):
        with transaction(writes) as connection:
            yield connection
            if writes:
                act()

    monkeypatch.setattr(records.database, "transaction", watched)


def test_the_pool_follows_a_run_as_it_grows(station, pool):
    add_run(station, "a1", outcome=None, report=REPORT[:1], operator="Op 7")
    assert (pool.sync(station), pool.sync(station)) == (1, 0)
    station.add("a1", [mistake(), Entry("end", details={"outcome": "completed"})], REPORT)
    station.amend("a1", None, "1042", None)
    assert pool.sync(station) == 1 and contents(pool) == contents(station)
    assert summarize(pool, RunFilter(operator="op 7")) == summarize(station, RunFilter()) != []
    assert pool.page(RunFilter(), 5, after=pool.find("a")) == []


def test_a_station_catches_up_after_the_server_has_crashed(station, server, pool, monkeypatch):
    add_run(station, "a")
    pool.sync(station)
    add_run(station, "b")
    with monkeypatch.context() as patch, pytest.raises(RecordsError):
        before_each_commit(patch, pool, server.crash)
        pool.sync(station)
    add_run(station, "c")
    with pytest.raises(RecordsError, match="Connection refused"):
        pool.sync(station)
    server.start()
    assert pool.sync(station) == 2 and contents(pool) == contents(station)


def test_nothing_is_lost_or_doubled_whichever_commit_a_sync_dies_at(station, pool, monkeypatch):
    for fatal in itertools.count(1):
        for name in ("kept", "ours", "theirs"):
            add_run(station, f"{name}{fatal}")
        pool.sync(station)
        delete_run(station, f"ours{fatal}")
        pool.delete([f"theirs{fatal}"])
        station.amend(f"kept{fatal}", None, None, "a note")
        commits = []

        def die(commits=commits, fatal=fatal):
            commits.append(None)
            if len(commits) == fatal:
                raise Killed

        with monkeypatch.context() as patch, suppress(Killed):
            before_each_commit(patch, pool, die)
            before_each_commit(patch, station, die)
            pool.sync(station)
        pool.sync(station)
        assert contents(pool) == contents(station)
        assert set(contents(pool)) == {f"kept{number}" for number in range(1, fatal + 1)}
        if len(commits) < fatal:
            break
    assert fatal > 6


def test_a_station_writes_while_it_sends_and_the_rest_follows(station, pool, monkeypatch):
    add_run(station, "a", outcome=None)
    impatient = StationRecords(station.folder, patience_s=0)
    with monkeypatch.context() as patch:
        before_each_commit(patch, pool, lambda: impatient.add("a", [question("and now?")]))
        pool.sync(station)
    assert pool.row("a").entry_count == 2
    assert pool.sync(station) == 1 and contents(pool) == contents(station)


def test_stations_sync_at_once(tmp_path, url, pool):
    stations = [StationRecords(tmp_path / name) for name in "ab"]
    for records, number in itertools.product(stations, range(25)):
        add_run(records, f"{records.folder.name}{number}")
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(lambda records: Pool(pool_database(url)).sync(records), stations * 2))
    assert contents(pool) == contents(*stations) and len(contents(pool)) == 50


def test_a_run_deleted_from_the_pool_leaves_its_station_once_it_is_over(station, pool):
    add_run(station, "a", outcome=None)
    run_folder(station.folder, "a").mkdir(parents=True)
    mark = LiveMark(station.folder, "a")
    pool.sync(station)
    pool.delete(["a"])
    station.add("a", [question("still there?")])
    assert pool.sync(station) == 0 and station.row("a") and not pool.row("a")
    mark.release()
    pool.sync(station)
    assert not station.row("a") and not run_folder(station.folder, "a").exists()


def test_a_record_that_expires_on_its_station_stays_in_the_pool(station, pool):
    add_run(station, "a", at=time.time() - 10**6)
    pool.sync(station)
    enforce_limits(station, RecordSettings(record_days=1), pooled=True)
    pool.sync(station)
    assert pool.row("a") and not station.row("a")


def test_a_new_pool_and_a_restored_one_are_sent_everything(station, server):
    first = server.new_database()
    for run_id in "ab":
        add_run(station, run_id)
    Pool(pool_database(server.url(first))).sync(station)
    backup = server.new_database(f"TEMPLATE {first}")
    add_run(station, "c")
    delete_run(station, "a")
    Pool(pool_database(server.url(first))).sync(station)
    for database in (backup, server.new_database()):
        pool = Pool(pool_database(server.url(database)))
        assert pool.sync(station) == 2 and contents(pool) == contents(station)


def test_text_and_numbers_that_postgresql_refuses_hold_nothing_up(station, pool):
    odd, long = "a\0b\udc80\U0001f527", "".join(chr(0x4E00 + n * 7919 % 20000) for n in range(5000))
    timer = Entry("timer_up", odd, {"seconds": float("nan")})
    add_run(station, "a", question(odd), timer, operator=odd, serial=long, task_path=odd, source="\0")
    assert pool.sync(station) == 1 and contents(pool) == contents(station)
    assert [row.operator for row in pool.page(RunFilter(operator=odd), 5)] == ["a\ufffdb\ufffd\U0001f527"]


def test_a_unix_socket_is_named_by_an_option(station, server):
    add_run(station, "a")
    login = f"user=station&password={quote(PASSWORD, safe='+')}"
    url = f"postgresql:///{server.new_database()}?host={server.folder}&port={server.port}&{login}"
    assert Pool(pool_database(url)).sync(station) == 1


def test_a_failure_has_a_plain_cause_without_the_password(station, server, url):
    latin = server.new_database("TEMPLATE template0 ENCODING LATIN1")
    with socket.create_server(("127.0.0.1", 0)) as silent:
        causes = {
            url.replace("s3cr", "s3crx"): "password authentication failed",
            server.url("absent"): 'database "absent" does not exist',
            server.url(latin): "encoding UTF8",
            f"{url}?sslmode=require": "refuses SSL",
            f"postgres://station:s3cr@127.0.0.1:{silent.getsockname()[1]}/x?connect_timeout=1": "does not answer",
        }
        for wrong, cause in causes.items():
            with pytest.raises(RecordsError, match=cause) as failure:
                Pool(pool_database(wrong)).sync(station)
            assert "s3cr" not in str(failure.value)


@pytest.mark.parametrize(
    "wrong",
    [
        "mysql://u:s3cr@127.0.0.1/x",
        "host=127.0.0.1 password=s3cr",
        "postgresql://u:12/s3cr@127.0.0.1/x",
        "postgresql://u:s3cr#@127.0.0.1/x",
        "postgresql://u:s3cr/x",
        "postgresql://127.0.0.1/x?password=a&s3cr",
        "postgresql://u:s3cr@127.0.0.1/x?sslmode=sometimes",
        "postgresql://u:s3cr@127.0.0.1/x?sslmode=verify-full&sslrootcert=absent.pem",
    ],
)
def test_a_bad_url_is_refused_without_being_shown(wrong, monkeypatch):
    monkeypatch.setenv("PROCAGENT_POOL", wrong)
    with pytest.raises(InputError, match="PROCAGENT_POOL") as failure:
        pool_from_environment()
    assert "s3cr" not in str(failure.value)


def test_the_command_syncs_and_deletes_on_both_sides(station, url, pool, monkeypatch):
    assert pool_from_environment() is None
    monkeypatch.setenv("PROCAGENT_POOL", url)
    monkeypatch.setenv("PROCAGENT_RECORDS", str(station.folder))
    for run_id in "ab":
        add_run(station, run_id)
    assert json_lines("runs", "sync") == [{"sent": 2}]
    assert json_lines("runs", "delete", "a", "--pool") == [{"deleted": ["a"]}]
    assert list(contents(station)) == list(contents(pool)) == ["b"]


def test_deleting_by_filter_says_what_stays_in_the_pool(station, url, pool, monkeypatch):
    monkeypatch.setenv("PROCAGENT_POOL", url)
    monkeypatch.setenv("PROCAGENT_RECORDS", str(station.folder))
    add_run(station, "expired", at=1000.0, operator="Ann")
    add_run(station, "recent", operator="Ann")
    pool.sync(station)
    enforce_limits(station, RecordSettings(record_days=1), pooled=True)
    said = procagent("runs", "delete", "--operator", "Ann", "--yes").stderr
    assert "still holds 1 run" in said and "--pool" in said and list(contents(pool)) == ["expired"]
