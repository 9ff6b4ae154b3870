"""`procagent runs delete`: deletes runs, with all that belongs to them."""

import json
import sys
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

import typer

from procagent.cli.options import Json
from procagent.jobs.progress import note
from procagent_runtime.errors import InputError

from . import options

if TYPE_CHECKING:
    from procagent_fsm.records.pool import Pool
    from procagent_fsm.records.store import RunFilter


def delete(
    runs: options.RunIds = None,
    task: options.Task = None,
    since: options.Since = None,
    until: options.Until = None,
    operator: options.Operator = None,
    serial: options.Serial = None,
    outcome: options.Outcome = None,
    station: options.Station = None,
    yes: Annotated[bool, typer.Option("--yes", help="Delete what the filters match without asking.")] = False,
    pool: options.FromPool = False,
    as_json: Json = False,
) -> None:
    """Delete runs for good, with their pictures and sound, from the station and from the pool."""
    from procagent_fsm.records.database import RecordsError
    from procagent_fsm.records.pool import Pool, pool_from_environment
    from procagent_fsm.records.removal import delete_runs
    from procagent_fsm.records.store import RunFilter, StationRecords

    wanted = options.run_filter(task, since, until, operator, serial, outcome, station)
    if not runs and wanted == RunFilter():
        raise InputError("give the ids of the runs to delete, or a filter such as --until 2025-03-14")
    local, server = StationRecords(), pool_from_environment()
    only_matches_here = server and not pool and not runs
    if server and only_matches_here and not local.exists():
        _warn_of_pooled(server, wanted, [])
    records = options.require_records(pool)
    run_ids = records.ids(replace(wanted, ids=tuple(records.find(run).id for run in runs or ())))
    counted = f"{len(run_ids)} {'run' if len(run_ids) == 1 else 'runs'}"
    if run_ids and not runs and not yes:
        if not sys.stdin.isatty():
            raise InputError(f"this would delete {counted}; add --yes to do so")
        typer.confirm(f"Delete {counted} for good?", abort=True, err=True)
    if isinstance(records, Pool):
        records.delete(run_ids)
    else:
        delete_runs(local, run_ids)
    if as_json:
        print(json.dumps({"deleted": run_ids}))
    else:
        note(f"deleted {counted}" if run_ids else "no run matches")
    if run_ids and server and local.exists():
        try:
            server.sync(local)
        except RecordsError as error:
            note(f"warning: {error}. The other copy goes at the next sync")
    if server and only_matches_here:
        _warn_of_pooled(server, wanted, run_ids)


def _warn_of_pooled(pool: "Pool", wanted: "RunFilter", deleted: list[str]) -> None:
    """Other stations' runs are not among this one's, nor those that `record_days` has removed from it."""
    from procagent_fsm.records.database import RecordsError

    remedy = "give the same command with --pool"
    try:
        left = len(set(pool.ids(wanted)) - set(deleted))
    except RecordsError as error:
        note(f"warning: the pool may hold more runs that match ({error.cause}); when it is back, {remedy}")
        return
    if left:
        counted = "1 run that matches" if left == 1 else f"{left} runs that match"
        note(f"warning: the pool still holds {counted}, which this station does not have; to delete there, {remedy}")
