"""Finds the records, the filter or the run that a request names."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import date, datetime, time, timedelta

from pydantic import BaseModel, Field, ValidationError
from starlette.requests import Request

from procagent_console.web.api import NotFound
from procagent_console.web.station import Station
from procagent_fsm.records.pool import pool_from_environment
from procagent_fsm.records.run_record import RunRecord
from procagent_fsm.records.store import Records, RunFilter, StationRecords
from procagent_runtime.errors import InputError
from procagent_runtime.language import sentence

FIRST_DAY, LAST_DAY = date(1970, 1, 1), date(2999, 12, 31)


class Search(BaseModel):
    """The page's filters. Dates are in the station's time zone, and both are included."""

    task: str = ""
    operator: str = ""
    serial: str = ""
    outcome: str = ""
    station: str = ""
    since: date | None = Field(None, ge=FIRST_DAY, le=LAST_DAY)
    until: date | None = Field(None, ge=FIRST_DAY, le=LAST_DAY)


def filter_of(request: Request) -> RunFilter:
    try:
        search = Search.model_validate(dict(request.query_params))
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(sentence("history.bad_filter", name=first["loc"][0], cause=first["msg"])) from None
    if search.since and search.until and search.since > search.until:
        raise InputError(sentence("history.dates_reversed"))
    return RunFilter(
        **search.model_dump(include={"task", "operator", "outcome", "station"}),
        serial_part=search.serial.strip(),
        since=_midnight(search.since) if search.since else None,
        until=_midnight(search.until + timedelta(1)) if search.until else None,
    )


@contextmanager
def station_records(station: Station) -> Iterator[StationRecords]:
    records = StationRecords(station.records)
    try:
        records.prepare_to_read()
        yield records
    finally:
        records.database.close()


@contextmanager
def chosen_records(station: Station, request: Request) -> Iterator[Records]:
    """The pool's if the query has `pool`, or else the station's."""
    if not request.query_params.get("pool"):
        with station_records(station) as records:
            yield records
    elif pool := pool_from_environment():
        with closing(pool.database):
            yield pool
    else:
        raise InputError(sentence("history.no_pool"))


@contextmanager
def named_run(station: Station, request: Request) -> Iterator[tuple[Records, RunRecord]]:
    """The run in the path, and where it is. The station's own copy comes first, since it is never behind the pool's."""
    run_id = request.path_params["run"]
    with station_records(station) as records:
        if record := records.record(run_id):
            yield records, record
            return
        was_deleted = records.was_deleted(run_id)
    if not was_deleted and (pool := pool_from_environment()):
        with closing(pool.database):
            if record := pool.record(run_id):
                yield pool, record
                return
    raise NotFound(sentence("history.no_such_run"))


def _midnight(day: date) -> float:
    return datetime.combine(day, time()).timestamp()
