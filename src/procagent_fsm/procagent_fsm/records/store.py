"""Reads and adds to run records."""

import time
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, Literal

import sqlalchemy as sa

from procagent_runtime.errors import InputError
from procagent_runtime.host.paths import records_dir

from . import schema
from .database import DATABASE_FILE, Database, RecordsError
from .folders import is_live
from .run_record import RUNNING, Entry, ReportRow, RunRecord, RunRow

PATIENCE_S = 30.0
BATCH = 200  # runs in one transaction, so that none is long
runs = schema.runs.c


@dataclass(frozen=True)
class RunFilter:
    """Which runs are wanted. An empty field asks for nothing."""

    task: str = ""
    operator: str = ""
    serial: str = ""
    outcome: str = ""
    station: str = ""
    since: float | None = None
    until: float | None = None
    ids: tuple[str, ...] = ()
    serial_part: str = ""  # anywhere in the serial number

    def conditions(self) -> list[sa.ColumnElement[bool]]:
        found = [runs[name] == value for name in ("task", "outcome", "station") if (value := getattr(self, name))]
        for name in ("operator", "serial"):
            if value := getattr(self, name):
                found.append(sa.func.lower(runs[name]) == sa.func.lower(sa.literal(value, runs[name].type)))
        if self.serial_part:
            found.append(runs.serial.icontains(self.serial_part, autoescape=True))
        if self.since is not None:
            found.append(runs.started_at >= self.since)
        if self.until is not None:
            found.append(runs.started_at < self.until)
        if self.ids:
            found.append(runs.id.in_(self.ids))
        return found


class Records:
    """The records in one database, a station's or a pool's. Every method may raise RecordsError."""

    def __init__(self, database: Database) -> None:
        self.database = database

    def row(self, run_id: str) -> RunRow | None:
        with self.database.transaction() as connection:
            return read_row(connection, run_id)

    def record(self, run_id: str) -> RunRecord | None:
        with self.database.transaction() as connection:
            row = read_row(connection, run_id)
            return read_records(connection, [row])[0] if row else None

    def find(self, prefix: str) -> RunRow:
        """The one run whose id is, or begins with, this. Raises InputError otherwise."""
        if row := self.row(prefix):
            return row
        query = sa.select(runs.id).where(runs.id.startswith(prefix.lower(), autoescape=True)).order_by(runs.id).limit(3)
        with self.database.transaction() as connection:
            found = connection.scalars(query).all() if prefix else ()
            if len(found) > 1:
                raise InputError(f"several runs begin with '{prefix}', such as {', '.join(found)}; give more of the id")
            if found and (row := read_row(connection, found[0])):
                return row
            if is_deleted(connection, prefix):
                raise InputError(f"run {prefix} has been deleted")
        raise InputError(f"{self.database.name} has no run '{prefix}'")

    def page(self, wanted: RunFilter, most: int, after: RunRow | None = None) -> list[RunRow]:
        """The newest runs that match, or those that follow `after`, the last of the page before."""
        with self.database.transaction() as connection:
            return _read_page(connection, wanted, most, after)

    def matching(self, wanted: RunFilter, kinds: Collection[str] | None = None) -> Iterator[RunRecord]:
        """Every record that matches, newest first, with all its entries or only those of some kinds."""
        last = None
        while True:
            with self.database.transaction() as connection:
                found = read_records(connection, _read_page(connection, wanted, BATCH, last), kinds)
            yield from found
            if len(found) < BATCH:
                return
            last = found[-1].row

    def ids(self, wanted: RunFilter) -> list[str]:
        with self.database.transaction() as connection:
            return list(connection.scalars(sa.select(runs.id).where(*wanted.conditions())))

    def count(self, wanted: RunFilter) -> int:
        with self.database.transaction() as connection:
            return connection.scalar(sa.select(sa.func.count(runs.id)).where(*wanted.conditions())) or 0

    def values_of(self, column: Literal["operator", "station"]) -> list[str]:
        """Each one that some run has, in order."""
        with self.database.transaction() as connection:
            return sorted(filter(None, connection.scalars(sa.select(runs[column]).distinct())), key=str.casefold)

    def task_names(self) -> dict[str, str]:
        """The latest name of each task that has been run, by its id."""
        pairs = sa.select(runs.task, runs.task_name).group_by(runs.task, runs.task_name)
        with self.database.transaction() as connection:
            return {one.task: one.task_name for one in connection.execute(pairs.order_by(sa.func.max(runs.started_at)))}

    def task_files(self, sha256s: Collection[str]) -> dict[str, str]:
        with self.database.transaction() as connection:
            return read_task_files(connection, sha256s)

    def was_deleted(self, run_id: str) -> bool:
        with self.database.transaction() as connection:
            return is_deleted(connection, run_id)

    def add(
        self,
        run_id: str,
        entries: Sequence[Entry],
        report: tuple[ReportRow, ...] | None = None,
        task_files: Mapping[str, str] | None = None,
    ) -> bool:
        """Adds those of the entries that the record lacks. Returns False if there is no such record.

        One of the kind `started` opens it. `task_files` has the text of each version that the entries name.
        """
        with self.database.transaction(writes=True) as connection:
            return add_entries(connection, run_id, entries, report, task_files or {})

    def amend(self, run_id: str, operator: str | None, serial: str | None, note: str | None) -> bool:
        """Adds a correction or a note. None leaves a field as it is."""
        given = {"operator": operator, "serial": serial, "note": note}
        details = {name: text.strip() for name, text in given.items() if text is not None}
        return self.add(run_id, [Entry("amended", details=details, by_person=True)])


class StationRecords(Records):
    """This machine's records. Several processes may add to them at once."""

    def __init__(self, folder: Path | None = None, patience_s: float = PATIENCE_S) -> None:
        self.folder = folder or records_dir()
        super().__init__(Database.of_station(self.folder, patience_s))

    def exists(self) -> bool:
        """Whether anything has been recorded. Every other method creates the database."""
        return (self.folder / DATABASE_FILE).exists()

    def close_abandoned(self) -> None:
        """Marks as interrupted each run whose process was killed, as of its last entry."""
        for run_id in self.ids(RunFilter(outcome=RUNNING)):
            if is_live(self.folder, run_id):
                continue
            with self.database.transaction(writes=True) as connection:
                row = read_row(connection, run_id)
                # It may have ended, or been taken up again, while this waited for its turn.
                if row and row.outcome == RUNNING and not is_live(self.folder, run_id):
                    last = read_records(connection, [row])[0].entries[-1]
                    closing = Entry("interrupted", at=last.at, key=f"after {last.key}")
                    add_entries(connection, run_id, [closing], None, {})

    def prepare_to_read(self) -> None:
        """Closes abandoned runs if it can. On a full or read-only disk, the records can still be read."""
        try:
            self.page(RunFilter(), 1)
        except RecordsError:
            log = self.folder / f"{DATABASE_FILE}-wal"
            if log.exists() and log.stat().st_size:
                raise  # reading without it would hide the latest runs
            self.database = Database.read_only(self.folder)
        with suppress(RecordsError):
            self.close_abandoned()


def read_row(connection: sa.Connection, run_id: str) -> RunRow | None:
    found = connection.execute(sa.select(schema.runs).where(runs.id == run_id)).mappings().first()
    return to_row(dict(found)) if found else None


def to_row(columns: dict[str, Any]) -> RunRow:
    fields: dict[str, Any] = columns | {"report": tuple(ReportRow(**one) for one in columns["report"])}
    return RunRow(**fields)


def read_records(
    connection: sa.Connection, rows: Sequence[RunRow], kinds: Collection[str] | None = None
) -> list[RunRecord]:
    entries = schema.entries.c
    found: dict[str, list[Entry]] = {row.id: [] for row in rows}
    query = sa.select(schema.entries).where(entries.run_id.in_(found)).order_by(entries.run_id, entries.number)
    if kinds is not None:
        query = query.where(entries.kind.in_(kinds))
    for one in connection.execute(query):
        found[one.run_id].append(Entry(one.kind, one.step, one.details, one.stamp_s, one.by_person, one.at, one.key))
    sources = read_task_files(connection, {row.task_sha256 for row in rows})
    return [RunRecord(row, tuple(found[row.id]), sources.get(row.task_sha256, "")) for row in rows]


def read_task_files(connection: sa.Connection, sha256s: Collection[str]) -> dict[str, str]:
    query = sa.select(schema.task_files).where(schema.task_files.c.sha256.in_(sha256s))
    return {file.sha256: file.source for file in connection.execute(query)}


def task_versions(entries: Sequence[Entry]) -> set[str]:
    """The hash of each task file that these entries name."""
    return {entry.details["task_sha256"] for entry in entries if "task_sha256" in entry.details}


def is_deleted(connection: sa.Connection, run_id: str) -> bool:
    deleted = schema.deletions.c.run_id
    return connection.scalar(sa.select(deleted).where(deleted == run_id)) is not None


def add_entries(
    connection: sa.Connection,
    run_id: str,
    entries: Sequence[Entry],
    report: tuple[ReportRow, ...] | None,
    task_files: Mapping[str, str],
) -> bool:
    """Records.add, within a transaction that writes."""
    stored = read_row(connection, run_id)
    row = stored or _opened_by(run_id, entries)
    if row is None or (stored is None and is_deleted(connection, run_id)):
        return False
    known = set(connection.scalars(sa.select(schema.entries.c.key).where(schema.entries.c.run_id == run_id)))
    new = list({entry.key: entry for entry in entries if entry.key not in known}.values())
    changed = row.after(new)
    if report not in (None, row.report) and not row.has_ended:
        changed = replace(changed, report=report or (), is_pooled=False)
    if stored is None:
        connection.execute(schema.runs.insert(), asdict(changed))
    elif changed != stored:
        connection.execute(schema.runs.update().where(runs.id == run_id), asdict(changed))
    if new:
        numbered = enumerate(new, row.entry_count + 1)
        # With RETURNING, SQLAlchemy sends them in one statement, where pg8000 would make a round trip for each.
        insert = schema.entries.insert().returning(schema.entries.c.number)
        connection.execute(insert, [vars(entry) | {"run_id": run_id, "number": number} for number, entry in numbered])
    for sha256 in task_versions(entries):
        _insert_once(connection, schema.task_file_uses, run_id=run_id, sha256=sha256)
        if sha256 in task_files:
            _insert_once(connection, schema.task_files, sha256=sha256, source=task_files[sha256])
    return True


def remove_rows(connection: sa.Connection, run_ids: Collection[str]) -> None:
    """Removes these runs' rows, and the task files that no other run has followed."""
    uses, files = schema.task_file_uses.c, schema.task_files.c
    used = set(connection.scalars(sa.select(uses.sha256).where(uses.run_id.in_(run_ids))))
    connection.execute(schema.runs.delete().where(runs.id.in_(run_ids)))
    is_used = sa.exists().where(uses.sha256 == files.sha256)
    connection.execute(schema.task_files.delete().where(files.sha256.in_(used), ~is_used))


def delete_rows(connection: sa.Connection, run_ids: Collection[str]) -> None:
    """Removes these runs' rows, and leaves a tombstone for each, so that no copy brings one back."""
    remove_rows(connection, run_ids)
    deletions = schema.deletions.c
    known = set(connection.scalars(sa.select(deletions.run_id).where(deletions.run_id.in_(run_ids))))
    last = connection.scalar(sa.select(sa.func.max(deletions.number))) or 0
    for number, run_id in enumerate(sorted(set(run_ids) - known), last + 1):
        tombstone = {"run_id": run_id, "number": number, "at": time.time(), "is_pooled": False}
        connection.execute(schema.deletions.insert(), tombstone)


def batches(run_ids: Sequence[str]) -> Iterator[Sequence[str]]:
    return (run_ids[first : first + BATCH] for first in range(0, len(run_ids), BATCH))


def _read_page(connection: sa.Connection, wanted: RunFilter, most: int, after: RunRow | None) -> list[RunRow]:
    query = sa.select(schema.runs).where(*wanted.conditions())
    if after:
        query = query.where(sa.tuple_(runs.started_at, runs.id) < (after.started_at, after.id))
    found = connection.execute(query.order_by(runs.started_at.desc(), runs.id.desc()).limit(most))
    return [to_row(dict(one)) for one in found.mappings()]


def _insert_once(connection: sa.Connection, table: sa.Table, **values: str) -> None:
    is_there = sa.exists().where(*(column == values[column.name] for column in table.primary_key))
    if not connection.scalar(sa.select(is_there)):
        connection.execute(table.insert(), values)


def _opened_by(run_id: str, entries: Sequence[Entry]) -> RunRow | None:
    first = next((entry for entry in entries if entry.kind == "started"), None)
    return RunRow(run_id, **first.details, started_at=first.at) if first else None
