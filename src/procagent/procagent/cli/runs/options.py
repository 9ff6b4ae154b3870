"""The options that the verbs of `procagent runs` share, and the records and the filter that they name."""

from datetime import date, datetime, time, timedelta
from typing import TYPE_CHECKING, Annotated

import typer

from procagent_fsm.records.run_record import OUTCOMES
from procagent_runtime.errors import InputError
from procagent_runtime.io.text import hint

if TYPE_CHECKING:
    from procagent_fsm.records.pool import Pool
    from procagent_fsm.records.store import Records, RunFilter

RunId = Annotated[str, typer.Argument(metavar="RUN", help="A run's id, or enough of its beginning.")]
RunIds = Annotated[list[str] | None, typer.Argument(metavar="[RUN]...", help="Runs' ids, or their beginnings.")]
FromPool = Annotated[bool, typer.Option("--pool", help="Use the pool that PROCAGENT_POOL names, not this station.")]
Task = Annotated[str | None, typer.Option(help="Only runs of the task with this id.")]
Since = Annotated[str | None, typer.Option(help="Only runs started from this local date or time: 2025-03-14 06:00.")]
Until = Annotated[str | None, typer.Option(help="Only runs started before this time, or up to the end of this date.")]
Operator = Annotated[str | None, typer.Option(help="Only this operator's runs.")]
Serial = Annotated[str | None, typer.Option(help="Only runs on this serial number.")]
Outcome = Annotated[str | None, typer.Option(help=f"Only runs with this outcome: {', '.join(OUTCOMES)}.")]
Station = Annotated[str | None, typer.Option(help="Only this station's runs.")]
NO_RECORDS = "no run has been recorded on this station yet"


def run_filter(
    task: str | None,
    since: str | None,
    until: str | None,
    operator: str | None,
    serial: str | None,
    outcome: str | None,
    station: str | None,
) -> "RunFilter":
    from procagent_fsm.records.store import RunFilter

    given = {"task": task, "operator": operator, "serial": serial, "outcome": outcome, "station": station}
    for name, text in given.items():
        if text is not None and not text.strip():  # such as an unset variable, which must not mean every run
            raise InputError(f"--{name} is empty")
    if outcome and outcome not in OUTCOMES:
        raise InputError(f"no outcome is called '{outcome}'; {hint(outcome, OUTCOMES)}")
    first, last = _moment("--since", since, days_later=0), _moment("--until", until, days_later=1)
    if first is not None and last is not None and first >= last:
        raise InputError("--since must come before --until")
    return RunFilter(since=first, until=last, ids=(), **{name: (text or "").strip() for name, text in given.items()})


def open_records(pool: bool) -> "Records | None":
    """The pool's records or the station's. None if the station has none."""
    from procagent_fsm.records.store import StationRecords

    if pool:
        return open_pool()
    records = StationRecords()
    if not records.exists():
        return None
    records.prepare_to_read()
    return records


def require_records(pool: bool) -> "Records":
    if records := open_records(pool):
        return records
    raise InputError(NO_RECORDS)


def open_pool() -> "Pool":
    from procagent_fsm.records.pool import pool_from_environment

    if pool := pool_from_environment():
        return pool
    raise InputError("there is no pool; set PROCAGENT_POOL to postgresql://user:password@host/database")


def _moment(option: str, text: str | None, days_later: int) -> float | None:
    """A date alone means the midnight that is `days_later` than its beginning."""
    if text is None:
        return None
    text = text.strip()
    try:
        if len(text) <= len("2025-03-14"):
            return datetime.combine(date.fromisoformat(text) + timedelta(days_later), time()).timestamp()
        return datetime.fromisoformat(text.replace("Z", "+00:00")).timestamp()
    except (ValueError, OverflowError):
        raise InputError(f"{option} is '{text}'; write a date or a time as 2025-03-14 or '2025-03-14 06:00'") from None
