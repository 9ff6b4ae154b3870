"""Reads and adds to run records."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from procagent_runtime.host.paths import records_dir

from . import schema
from .database import Database
from .folders import is_live
from .run_record import RUNNING, Entry, ReportRow, RunRecord, RunRow

PATIENCE_S = 30.0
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

    def conditions(self) -> list[sa.ColumnElement[bool]]:
        found = [runs[name] == value for name in ("task", "outcome", "station") if (value := getattr(self, name))]
        for name in ("operator", "serial"):
            if value := getattr(self, name):
                found.append(sa.func.lower(runs[name]) == sa.func.lower(value))
        if self.since is not None:
            found.append(runs.started_at >= self.since)
        if self.until is not None:
            found.append(runs.started_at < self.until)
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
            if (row := read_row(connection, run_id)) is None:
                return None
            entries, files = schema.entries.c, schema.task_files.c
            columns = (column for column in entries if column.name not in ("run_id", "number"))
            found = connection.execute(sa.select(*columns).where(entries.run_id == run_id).order_by(entries.number))
            whole = tuple(Entry(**one) for one in found.mappings())
            source = connection.scalar(sa.select(files.source).where(files.sha256 == row.task_sha256))
            return RunRecord(row, whole, source or "")

    def page(self, wanted: RunFilter, most: int, after: RunRow | None = None) -> list[RunRow]:
        """The newest runs that match, or those that follow `after`, the last of the page before."""
        query = sa.select(schema.runs).where(*wanted.conditions())
        if after:
            query = query.where(sa.tuple_(runs.started_at, runs.id) < (after.started_at, after.id))
        with self.database.transaction() as connection:
            found = connection.execute(query.order_by(runs.started_at.desc(), runs.id.desc()).limit(most))
            return [to_row(dict(one)) for one in found.mappings()]

    def was_deleted(self, run_id: str) -> bool:
        with self.database.transaction() as connection:
            return is_deleted(connection, run_id)


class StationRecords(Records):
    """This machine's records. Several processes may add to them at once."""

    def __init__(self, folder: Path | None = None, patience_s: float = PATIENCE_S) -> None:
        self.folder = folder or records_dir()
        super().__init__(Database.of_station(self.folder, patience_s))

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
            stored = read_row(connection, run_id)
            row = stored or _opened_by(run_id, entries)
            if row is None or (stored is None and is_deleted(connection, run_id)):
                return False
            keys = schema.entries.c.key
            query = sa.select(keys).where(schema.entries.c.run_id == run_id, keys.in_([one.key for one in entries]))
            known = set(connection.scalars(query))
            new = [entry for entry in entries if entry.key not in known]
            changed = row.after(new) if report is None or row.has_ended else replace(row.after(new), report=report)
            if stored:
                connection.execute(schema.runs.update().where(runs.id == run_id), asdict(changed))
            else:
                connection.execute(schema.runs.insert(), asdict(changed))
            for number, entry in enumerate(new, row.entry_count + 1):
                connection.execute(schema.entries.insert(), asdict(entry) | {"run_id": run_id, "number": number})
            for sha256, source in (task_files or {}).items():
                insert = schema.task_files.insert().prefix_with("OR IGNORE")
                connection.execute(insert, {"sha256": sha256, "source": source})
        return True

    def close_abandoned(self) -> None:
        """Marks as interrupted each run whose process was killed, as of its last entry."""
        with self.database.transaction() as connection:
            open_runs = connection.scalars(sa.select(runs.id).where(runs.outcome == RUNNING)).all()
        for run_id in open_runs:
            if not is_live(self.folder, run_id) and (record := self.record(run_id)):
                last = record.entries[-1]
                self.add(run_id, [Entry("interrupted", at=last.at, key=f"after {last.key}")])


def read_row(connection: sa.Connection, run_id: str) -> RunRow | None:
    found = connection.execute(sa.select(schema.runs).where(runs.id == run_id)).mappings().first()
    return to_row(dict(found)) if found else None


def to_row(columns: dict[str, Any]) -> RunRow:
    return RunRow(**columns | {"report": tuple(ReportRow(**one) for one in columns["report"])})


def is_deleted(connection: sa.Connection, run_id: str) -> bool:
    deleted = schema.deletions.c.run_id
    return connection.scalar(sa.select(deleted).where(deleted == run_id)) is not None


def _opened_by(run_id: str, entries: Sequence[Entry]) -> RunRow | None:
    first = next((entry for entry in entries if entry.kind == "started"), None)
    return RunRow(run_id, **first.details, started_at=first.at) if first else None
