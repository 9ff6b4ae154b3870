"""The routes for the runs that match a filter: a page of them, their summary, and their exports."""

from collections.abc import Iterator
from dataclasses import asdict
from datetime import date
from typing import Any

from starlette.requests import Request
from starlette.responses import Response, StreamingResponse

from procagent_console.web.api import NotFound, reply
from procagent_console.web.station import Station
from procagent_fsm.records import exports, wording
from procagent_fsm.records.pool import pool_from_environment
from procagent_fsm.records.run_record import OUTCOMES, RunRow
from procagent_fsm.records.step_times import run_duration_s
from procagent_fsm.records.summary import summarize

from .lookup import chosen_records, filter_of

PAGE, COMMONEST = 25, 8
EXPORTS = {
    "runs.csv": (exports.runs_csv, "text/csv"),
    "steps.csv": (exports.steps_csv, "text/csv"),
    "records.json": (exports.records_json, "application/json"),
}


def choices(station: Station, request: Request) -> Response:
    """What each filter can be set to."""
    with chosen_records(station, request) as records:
        named = {"operators": records.values_of("operator"), "stations": records.values_of("station")}
        tasks = sorted(records.task_names().items(), key=lambda one: one[1].casefold())
    return reply(named | {"tasks": tasks, "outcomes": OUTCOMES, "has_pool": pool_from_environment() is not None})


def page(station: Station, request: Request) -> Response:
    """The newest runs, or those that follow the run `after`."""
    wanted = filter_of(request)
    with chosen_records(station, request) as records:
        rows = records.page(wanted, PAGE + 1, records.row(request.query_params.get("after", "")))
        count = records.count(wanted)
    return reply({"runs": [run_line(row) for row in rows[:PAGE]], "count": count, "has_more": len(rows) > PAGE})


def run_line(row: RunRow) -> dict[str, Any]:
    words = {"started": wording.local_time(row.started_at), "took": wording.clock(run_duration_s(row))}
    return exports.row_json(row) | words | {"outcome_words": wording.outcome_words(row)}


def summary(station: Station, request: Request) -> Response:
    with chosen_records(station, request) as records:
        return reply([asdict(one) for one in summarize(records, filter_of(request), COMMONEST)])


def export(station: Station, request: Request) -> Response:
    name, wanted = request.path_params["name"], filter_of(request)
    if name not in EXPORTS:
        raise NotFound(f"the exports are {', '.join(EXPORTS)}")
    make, media_type = EXPORTS[name]
    with chosen_records(station, request) as records:
        records.page(wanted, 1)  # once the download has begun, it is too late to say why it fails

    def pieces() -> Iterator[str]:
        with chosen_records(station, request) as records:
            yield from make(records, wanted)

    headers = {"content-disposition": f'attachment; filename="procagent-{date.today()}-{name}"'}
    return StreamingResponse(pieces(), media_type=media_type, headers=headers)
