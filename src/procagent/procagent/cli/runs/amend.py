"""`procagent runs amend`: adds a correction or a note to a record."""

import json
from typing import Annotated

import typer

from procagent.cli.options import Json
from procagent.jobs.progress import note as tell
from procagent_runtime.errors import InputError

from . import options


def amend(
    run: options.RunId,
    operator: Annotated[str | None, typer.Option(help="Who did the run.")] = None,
    serial: Annotated[str | None, typer.Option(help="The serial number of the unit.")] = None,
    note: Annotated[str | None, typer.Option(help="A remark to keep with the run.")] = None,
    pool: options.FromPool = False,
    as_json: Json = False,
) -> None:
    """Correct a run's operator or serial number, or add a note. What it said before stays in the record."""
    from procagent_fsm.records.exports import row_json

    note = (note or "").strip() or None
    if operator is None and serial is None and note is None:
        raise InputError("give --operator, --serial or --note")
    records = options.require_records(pool)
    run_id = records.find(run).id
    if not records.amend(run_id, operator, serial, note):
        raise InputError(f"run {run_id} has been deleted")
    if as_json:
        print(json.dumps(row_json(records.find(run_id))))
    else:
        tell(f"amended run {run_id}")
