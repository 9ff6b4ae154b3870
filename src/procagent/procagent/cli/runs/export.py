"""`procagent runs export`: runs as CSV or JSON, or one as a printable page."""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TextIO

import typer

from procagent.cli.options import Json
from procagent.jobs.destinations import folder_beside
from procagent.jobs.progress import note
from procagent_runtime.errors import InputError
from procagent_runtime.host.claims import claim_output
from procagent_runtime.io.files import sync

from . import options

if TYPE_CHECKING:
    from procagent_fsm.records.store import Records, RunFilter

FORMATS = ("csv", "json", "html")


def export(
    runs: options.RunIds = None,
    out: Annotated[Path | None, typer.Option(help="The file to write. Default: standard output.")] = None,
    form: Annotated[str, typer.Option("--format", metavar="csv|json|html", help="Default: the file's suffix.")] = "",
    steps: Annotated[bool, typer.Option("--steps", help="In CSV, a line for each step, with its value.")] = False,
    force: Annotated[bool, typer.Option("--force", help="Replace a file that is already there.")] = False,
    task: options.Task = None,
    since: options.Since = None,
    until: options.Until = None,
    operator: options.Operator = None,
    serial: options.Serial = None,
    outcome: options.Outcome = None,
    station: options.Station = None,
    pool: options.FromPool = False,
    as_json: Json = False,
) -> None:
    """Export runs as CSV for a spreadsheet or as whole records in JSON, or one run as a page to print."""
    from procagent_fsm.records import exports

    wanted = options.run_filter(task, since, until, operator, serial, outcome, station)
    form = (form or (out.suffix[1:] if out else "")).lower()
    if form not in FORMATS:
        raise InputError("give --format csv, json or html, or an --out file that ends in one of those")
    if steps and form != "csv":
        raise InputError("--steps is for CSV; the other formats always hold the steps")
    if as_json and not out:
        raise InputError("--json reports on the file that --out names; for the records as JSON, give --format json")
    if out and out.exists() and not (force and out.is_file()):
        raise InputError(f"{out} is already there; give another name, or --force to replace a file")
    records = options.require_records(pool)
    wanted = replace(wanted, ids=tuple(records.find(run).id for run in runs or ()))
    writers = {"csv": exports.write_runs_csv, "json": exports.write_json, "html": _write_page}
    write = exports.write_steps_csv if steps else writers[form]
    with _opened(out) as file:
        count = write(records, wanted, file)
    if as_json:
        print(json.dumps({"out": str(out), "format": form, "runs": count}))
    elif out:
        note(f"wrote {count} {'run' if count == 1 else 'runs'} to {out}")


def _write_page(records: "Records", wanted: "RunFilter", out: TextIO) -> int:
    from procagent_fsm.records.printable_page import printable_page
    from procagent_runtime.host.paths import records_dir

    found = records.page(wanted, 2)
    if len(found) > 1:
        raise InputError("a page shows one run, and several match; give the id of one")
    if not found or not (record := records.record(found[0].id)):
        raise InputError("no run matches")
    out.write(printable_page(record, records_dir()))
    return 1


@contextmanager
def _opened(path: Path | None) -> Iterator[TextIO]:
    """UTF-8 whatever the locale. A file gets its name only once it is whole."""
    if path is None:
        sys.stdout.reconfigure(encoding="utf-8", newline="")  # type: ignore[union-attr]
        yield sys.stdout
        return
    try:
        path.absolute().parent.stat()  # a mistyped folder is not made
        with claim_output(path), folder_beside(path) as aside:
            with (aside / path.name).open("w", encoding="utf-8", newline="") as file:
                yield file
            sync(aside / path.name)
            (aside / path.name).replace(path)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
