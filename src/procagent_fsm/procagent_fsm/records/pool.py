"""The PostgreSQL database in which several stations pool their records.

A station sends, and only then notes what it has sent. The pool knows an entry by its key, so whatever is sent
again after a failure is added once. No transaction is ever open on both sides at the same time.
"""

import os
import time
import uuid
from collections.abc import Sequence
from typing import Any

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import insert

from . import schema
from .folders import is_live
from .pool_connection import SETTING, pool_database
from .removal import delete_runs
from .store import (
    BATCH,
    Records,
    RunFilter,
    StationRecords,
    add_entries,
    batches,
    delete_rows,
    read_records,
    read_row,
    read_task_files,
    runs,
    task_versions,
    to_row,
)

RUNS_PER_TURN = 20  # few, since the other stations wait meanwhile
deletions, stations = schema.deletions.c, schema.stations.c


class Pool(Records):
    """The pooled records. Pictures and sound are never among them."""

    def sync(self, station: StationRecords) -> int:
        """Sends what the pool lacks, and exchanges deletions. Returns how many runs it sent."""
        try:
            state = _own_state(station)
            if self._receipt(state.id) < state.receipt:
                _owe_everything(station)
            self._take_deletions(station, state.last_deletion, state.last_deleted_run)
            self._send_deletions(station, state.id)
            with station.database.transaction() as connection:
                owed = connection.scalars(sa.select(runs.id).where(~runs.is_pooled).order_by(runs.started_at)).all()
            turns = range(0, len(owed), RUNS_PER_TURN)
            return sum(self._send_runs(station, state.id, owed[first : first + RUNS_PER_TURN]) for first in turns)
        finally:
            self.database.close()  # an idle station holds none of the server's connections

    def delete(self, run_ids: Sequence[str]) -> None:
        """Deletes runs from the pool. Each station deletes its own copy at its next sync."""
        for batch in batches(run_ids):
            with self.database.transaction(writes=True) as connection:
                delete_rows(connection, batch)

    def _receipt(self, station_id: str) -> int:
        """It is below the station's own if this pool is a new one, or has been restored from a backup."""
        with self.database.transaction() as connection:
            return connection.scalar(sa.select(stations.receipt).where(stations.id == station_id)) or 0

    def _take_deletions(self, station: StationRecords, number: int, run_id: str) -> None:
        with self.database.transaction() as connection:
            if connection.scalar(sa.select(deletions.run_id).where(deletions.number == number)) != run_id:
                number = 0  # that place was in another pool's list
            query = sa.select(deletions.number, deletions.run_id).where(deletions.number > number)
            new = connection.execute(query.order_by(deletions.number)).all()
        deleted = [one.run_id for one in new]
        here = [run_id for batch in batches(deleted) for run_id in station.ids(RunFilter(ids=tuple(batch)))]
        idle = [run_id for run_id in here if not is_live(station.folder, run_id)]
        if idle:
            delete_runs(station, idle)
        if new and idle == here:  # or else a later sync meets them again, when the run is over
            with station.database.transaction(writes=True) as connection:
                place = {"last_deletion": new[-1].number, "last_deleted_run": new[-1].run_id}
                connection.execute(schema.stations.update(), place)

    def _send_deletions(self, station: StationRecords, station_id: str) -> None:
        while True:
            with station.database.transaction() as connection:
                owed = connection.scalars(sa.select(deletions.run_id).where(~deletions.is_pooled).limit(BATCH)).all()
            if not owed:
                return
            with self.database.transaction(writes=True) as connection:
                delete_rows(connection, owed)
                receipt = _give_receipt(connection, station_id)
            with station.database.transaction(writes=True) as connection:
                connection.execute(schema.deletions.update().where(deletions.run_id.in_(owed)), {"is_pooled": True})
                _keep_receipt(connection, receipt)

    def _send_runs(self, station: StationRecords, station_id: str, run_ids: Sequence[str]) -> int:
        with station.database.transaction() as connection:
            rows = connection.execute(sa.select(schema.runs).where(runs.id.in_(run_ids))).mappings()
            records = read_records(connection, [to_row(dict(row)) for row in rows])
            files = read_task_files(connection, task_versions([entry for one in records for entry in one.entries]))
        with self.database.transaction(writes=True) as connection:
            sent = sum(add_entries(connection, one.row.id, one.entries, one.row.report, files) for one in records)
            receipt = _give_receipt(connection, station_id)
        with station.database.transaction(writes=True) as connection:
            unchanged = [one.row.id for one in records if read_row(connection, one.row.id) == one.row]
            connection.execute(schema.runs.update().where(runs.id.in_(unchanged)), {"is_pooled": True})
            _keep_receipt(connection, receipt)
        return sent


def pool_from_environment() -> Pool | None:
    """The pool that PROCAGENT_POOL names, if it is set. Raises InputError if the URL is bad; it does not connect."""
    url = os.environ.get(SETTING, "").strip()
    return Pool(pool_database(url)) if url else None


def _own_state(station: StationRecords) -> Any:
    with station.database.transaction(writes=True) as connection:
        if connection.scalar(sa.select(stations.id)) is None:
            connection.execute(schema.stations.insert(), {"id": uuid.uuid4().hex, "receipt": 0})
        return connection.execute(sa.select(schema.stations)).one()


def _owe_everything(station: StationRecords) -> None:
    with station.database.transaction(writes=True) as connection:
        for table in (schema.runs, schema.deletions):
            connection.execute(table.update().where(table.c.is_pooled), {"is_pooled": False})
        connection.execute(schema.stations.update(), {"receipt": 0})


def _give_receipt(pool: sa.Connection, station_id: str) -> int:
    """A number that rises with each delivery. It follows the clock, so that two pools never give the same."""
    now = time.time_ns()
    rising = {"receipt": sa.func.greatest(stations.receipt + 1, now)}
    upsert = insert(schema.stations).values(id=station_id, receipt=now).on_conflict_do_update(None, ["id"], set_=rising)
    return int(pool.execute(upsert.returning(stations.receipt)).scalar_one())


def _keep_receipt(station: sa.Connection, receipt: int) -> None:
    station.execute(schema.stations.update().where(stations.receipt < receipt), {"receipt": receipt})
