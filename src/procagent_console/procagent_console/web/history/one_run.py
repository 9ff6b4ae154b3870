"""The routes for one run: showing, amending, deleting and printing it."""

from dataclasses import asdict
from typing import Any

from pydantic import BaseModel, Field
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response

from procagent_console.web.api import Conflict, NotFound, body_of, reply
from procagent_console.web.station import Station
from procagent_fsm.records import wording
from procagent_fsm.records.database import RecordsError
from procagent_fsm.records.pool import Pool, pool_from_environment
from procagent_fsm.records.printable_page import printable_page
from procagent_fsm.records.removal import delete_run
from procagent_fsm.records.run_record import RUNNING, RunRecord
from procagent_fsm.records.step_times import DONE_BASES, timed_steps
from procagent_fsm.records.store import StationRecords
from procagent_fsm.records.summary import TOPICS
from procagent_runtime.errors import InputError
from procagent_runtime.language import sentence

from .evidence import kept_media
from .lookup import named_run
from .many_runs import run_line

PRINT_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'; frame-ancestors 'none'"
NOTABLE = {kind for kinds in wording.SECTIONS.values() for kind in kinds} - {"identified"}


class Amendment(BaseModel):
    """None leaves a field as it is."""

    operator: str | None = Field(None, max_length=100)
    serial: str | None = Field(None, max_length=100)
    note: str = Field("", max_length=2000)


def show(station: Station, request: Request) -> Response:
    with named_run(station, request) as (records, record):
        media = kept_media(station.records, record, is_here=not isinstance(records, Pool))
    parts = {"facts": wording.facts(record), "steps": _steps(record), "entries": _entries(record), "media": media}
    return reply(run_line(record.row) | parts)


async def amend(station: Station, request: Request) -> Response:
    given = await body_of(request, Amendment)
    note = given.note.strip() or None
    if given.operator is None and given.serial is None and note is None:
        raise InputError(sentence("history.nothing_amended"))

    def add() -> bool:
        with named_run(station, request) as (records, record):
            return records.amend(record.row.id, given.operator, given.serial, note)

    if not await run_in_threadpool(add):
        raise NotFound(sentence("history.no_such_run"))
    return reply({})


def delete(station: Station, request: Request) -> Response:
    """The reply's `warning` says if a copy is left for now."""
    with named_run(station, request) as (records, record):
        if isinstance(records, Pool):
            records.delete([record.row.id])
            return reply({"warning": sentence("history.station_later")})
        if record.row.outcome == RUNNING:
            raise Conflict(sentence("history.run_under_way"))
        assert isinstance(records, StationRecords)
        delete_run(records, record.row.id)
        try:
            if pool := pool_from_environment():
                pool.sync(records)
        except RecordsError:
            return reply({"warning": sentence("history.pool_later")})
    return reply({"warning": ""})


def printable(station: Station, request: Request) -> Response:
    with named_run(station, request) as (_, record):
        return HTMLResponse(printable_page(record, station.records), headers={"content-security-policy": PRINT_POLICY})


def _steps(record: RunRecord) -> list[dict[str, Any]]:
    steps = []
    for row, step in zip(record.row.report, timed_steps(record), strict=True):
        stamps = [stamp_s for stamp_s in (row.began_s, row.done_s) if stamp_s is not None]
        words = {"basis_words": wording.basis_words(step.basis), "is_done": step.basis in DONE_BASES}
        steps.append(asdict(step) | words | {"stamps_s": stamps})
    return steps


def _entries(record: RunRecord) -> list[dict[str, Any]]:
    titles = wording.step_titles(record)
    return [
        {
            "time": wording.entry_time(entry, record.row),
            "text": wording.entry_words(entry, titles),
            "t_s": record.row.since_start_s(entry.stamp_s),
            "stamp_s": entry.stamp_s,
            "is_notable": entry.kind in NOTABLE,
            "is_mistake": TOPICS.get(entry.kind) == "mistakes",
        }
        for entry in record.entries
    ]
