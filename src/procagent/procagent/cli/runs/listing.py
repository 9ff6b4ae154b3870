"""`procagent runs list`: a page of runs, newest first."""

import json
from typing import Annotated

import typer

from procagent.cli.options import Json
from procagent.jobs.progress import note

from . import options
from .table import print_table

HEADINGS = ("Run", "Started", "Took", "Task", "Serial", "Operator", "Station", "Outcome")


def list_runs(
    task: options.Task = None,
    since: options.Since = None,
    until: options.Until = None,
    operator: options.Operator = None,
    serial: options.Serial = None,
    outcome: options.Outcome = None,
    station: options.Station = None,
    limit: Annotated[int, typer.Option(min=1, max=1_000_000, help="How many runs are on a page.")] = 20,
    after: Annotated[str, typer.Option(metavar="RUN", help="Begin after this run, the last of the page before.")] = "",
    pool: options.FromPool = False,
    as_json: Json = False,
) -> None:
    """List runs, newest first. `procagent runs` alone does this."""
    from procagent_fsm.records.exports import row_json
    from procagent_fsm.records.step_times import run_duration_s
    from procagent_fsm.records.wording import clock, local_time, outcome_words

    wanted = options.run_filter(task, since, until, operator, serial, outcome, station)
    if not (records := options.open_records(pool)):
        note(options.NO_RECORDS)
        return
    found = records.page(wanted, limit + 1, records.find(after) if after else None)
    lines = []
    for row in found[:limit]:
        if as_json:
            print(json.dumps(row_json(row)))
            continue
        when = (local_time(row.started_at), clock(run_duration_s(row)))
        result = f"{outcome_words(row)} (a recording)" if row.played else outcome_words(row)
        lines.append((row.id, *when, row.task, row.serial, row.operator, row.station, result))
    if lines:
        print_table([HEADINGS, *lines])
    if not found:
        note("no run matches")
    if len(found) > limit:
        note(f"there are more; for the next page, add --after {found[limit - 1].id}")
