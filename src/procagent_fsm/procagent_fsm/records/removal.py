"""Deleting runs from a station: on request, and to keep within its limits on age and disk.

Files go before rows. So a run whose deletion was cut short is still listed, and can be deleted again.
"""

import json
import shutil
import sqlite3
import time
from collections.abc import Collection, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from procagent_runtime.errors import InputError
from procagent_runtime.host.paths import journals_dir
from procagent_runtime.models.profiles import RecordSettings

from .database import DATABASE_FILE, RecordsError, cause_of
from .folders import any_live, forget_lock, is_live, proposals_folder, run_folder
from .run_record import Entry
from .store import StationRecords, batches, delete_rows, remove_rows, runs

DAY_S = 24 * 3600
GB = 10**9
MOST_EXPIRED = 2000  # in one call, so that a new limit on a large store is met over several
READERS_PATIENCE_S = 2.0  # a live run cannot write while the log waits for its readers


def delete_run(records: StationRecords, run_id: str) -> None:
    """Deletes all of a run, and has the next sync delete the pool's copy. Raises InputError if it is under way."""
    delete_runs(records, [run_id])


def delete_runs(records: StationRecords, run_ids: Sequence[str]) -> None:
    """Deletes several runs, or none if one is under way."""
    for run_id in run_ids:
        if run_id in ("", "..") or Path(run_id).name != run_id:
            raise InputError(f"'{run_id}' is not the id of a run")
        if is_live(records.folder, run_id):
            raise InputError(f"run {run_id} is under way; end it first")
    for batch in batches(run_ids):
        _remove_files(records.folder, batch)
        with records.database.transaction(writes=True) as connection:
            delete_rows(connection, batch)
    _scrub(records, READERS_PATIENCE_S)


def enforce_limits(records: StationRecords, settings: RecordSettings, pooled: bool) -> None:
    """Removes what is too old or too much. With `pooled`, a record stays until the pool has all of it."""
    if not records.exists():
        return
    with suppress(RecordsError):  # on a full disk, what follows makes room
        records.close_abandoned()
    _limit_media(records, settings)
    if settings.record_days:
        _expire_records(records, time.time() - settings.record_days * DAY_S, pooled)
    _scrub(records, 0)


def _scrub(records: StationRecords, patience_s: float) -> None:
    """Clears deleted rows out of the database's files. What it cannot do now, a later call does.

    SQLite overwrites a deleted row, but not its copy in the write-ahead log, nor one that it left behind when it moved
    the row to another page. Only rewriting the file removes those. Its user_version is the last deletion so cleared.
    """
    path = records.folder / DATABASE_FILE
    with suppress(sqlite3.Error), closing(sqlite3.connect(path, timeout=patience_s, isolation_level=None)) as database:
        query = "SELECT max(number) FROM deletions WHERE number > (SELECT user_version FROM pragma_user_version)"
        [(last,)] = database.execute(query)
        has_room = shutil.disk_usage(path).free > 2 * path.stat().st_size
        if last and has_room and not any_live(records.folder):  # a live run could not write meanwhile
            database.execute("VACUUM")
            database.execute(f"PRAGMA user_version = {last}")
        database.execute("PRAGMA wal_checkpoint(TRUNCATE)")


def _limit_media(records: StationRecords, settings: RecordSettings) -> None:
    sizes = {folder.name: _size(folder) for folder in run_folder(records.folder, "").glob("*") if folder.is_dir()}
    # Before the rows are read: a run that is not live by now has written its row, if it ever will.
    idle = [run_id for run_id in sizes if not is_live(records.folder, run_id)]
    started: dict[str, float] = {}
    for batch in batches(idle):
        with records.database.transaction() as connection:
            found = connection.execute(sa.select(runs.id, runs.started_at).where(runs.id.in_(batch)))
            started.update({row.id: row.started_at for row in found})
    for orphan in set(idle) - started.keys():
        _remove_folder(run_folder(records.folder, orphan))
        del sizes[orphan]
    total = sum(sizes.values())
    for run_id in sorted(started, key=started.__getitem__):
        if settings.media_days and started[run_id] < time.time() - settings.media_days * DAY_S:
            cause = "age"
        elif settings.media_gb and total > settings.media_gb * GB:
            cause = "disk"
        else:
            return
        _remove_folder(run_folder(records.folder, run_id))
        total -= sizes[run_id]
        records.add(run_id, [Entry("media_removed", details={"cause": cause})])


def _expire_records(records: StationRecords, before: float, pooled: bool) -> None:
    is_due = [runs.started_at < before, runs.is_pooled] if pooled else [runs.started_at < before]
    with records.database.transaction() as connection:
        due = connection.scalars(sa.select(runs.id).where(*is_due).order_by(runs.started_at).limit(MOST_EXPIRED)).all()
    for batch in batches([run_id for run_id in due if not is_live(records.folder, run_id)]):
        _remove_files(records.folder, batch)
        with records.database.transaction(writes=True) as connection:
            # One may have been amended meanwhile, and the pool is owed that.
            remove_rows(connection, connection.scalars(sa.select(runs.id).where(runs.id.in_(batch), *is_due)).all())


def _remove_files(folder: Path, run_ids: Collection[str]) -> None:
    for journal in (*journals_dir().glob("*.json"), *journals_dir().glob("*.json.tmp")):
        heading = _field(journal, "heading")
        if isinstance(heading, dict) and heading.get("run_id") in run_ids:
            journal.unlink(missing_ok=True)
    for proposal in list(proposals_folder(folder).glob("*/")):
        lists = list(proposal.rglob("proposal.json"))  # one that was being replaced lies a folder deeper
        if any(run_id in run_ids for path in lists for run_id in _field(path, "runs") or ()):
            # The lists go last, so that the rest can still be found if this is cut short.
            for path in [path for path in proposal.rglob("*") if path.is_file() and path not in lists]:
                path.unlink(missing_ok=True)
            _remove_folder(proposal)
    for run_id in run_ids:
        _remove_folder(run_folder(folder, run_id))
        forget_lock(folder, run_id)


def _field(path: Path, name: str) -> Any:
    try:
        return json.loads(path.read_bytes())[name]
    except (OSError, ValueError, LookupError, TypeError):
        return None


def _remove_folder(folder: Path) -> None:
    try:
        shutil.rmtree(folder)
    except FileNotFoundError:
        pass
    except OSError as error:
        raise RecordsError(str(folder), cause_of(error)) from None


def _size(folder: Path) -> int:
    total = 0
    for path in folder.rglob("*"):
        with suppress(FileNotFoundError):
            total += path.lstat().st_size
    return total
