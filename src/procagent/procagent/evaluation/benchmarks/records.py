"""Times the records with 100,000 runs stored against 100: starting a run, and listing a page of them."""

import random
import statistics
import tempfile
import time
import uuid
from collections.abc import Callable, Iterator
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

from procagent_fsm.records import schema
from procagent_fsm.records.run_record import COMPLETED, Entry, ReportRow, RunRow
from procagent_fsm.records.store import RunFilter, StationRecords

from .workload import Row, Workload, timed

FEW, MANY = 100, 100_000
TASKS, OPERATORS, STEPS = 4, 5, 5  # few, so that among 100 runs a filter still fills its page
PAGE = 20
TIMINGS_PER_REPEAT = 10
TARGET = 2.0


def measure(workload: Workload, many: int = MANY) -> Iterator[Row]:
    jobs: dict[str, Callable[[StationRecords], object]] = {"records_list": _list, "records_start": _start}
    with tempfile.TemporaryDirectory(prefix="procagent-bench-") as scratch:
        folders = [fill(Path(scratch, "few"), FEW), fill(Path(scratch, "many"), many)]
        for name, job in jobs.items():
            # In turn, so that whatever else the machine does slows both alike.
            pairs = [
                [_time_afresh(job, folder) for folder in folders] for _ in range(workload.repeats * TIMINGS_PER_REPEAT)
            ]
            few_s, many_s = map(statistics.median, zip(*pairs, strict=True))
            detail = f"{many_s * 1000:.1f} ms with {many:,} runs stored; {few_s * 1000:.1f} ms with {FEW}"
            yield Row(name, many_s / few_s, TARGET, detail, at_most=True)


def fill(folder: Path, count: int) -> Path:
    """Stores completed runs, ten minutes apart, many to a transaction."""
    records, dice, now = StationRecords(folder), random.Random(0), time.time()
    report = [asdict(ReportRow(f"step_{step}", "seen", 1.0 + 10 * step, 9.0 + 10 * step)) for step in range(STEPS)]
    kinds = ["started", *["step", "done"] * STEPS, "end"]
    for first in range(0, count, 5000):
        runs, entries, uses = [], [], []
        for index in range(first, min(count, first + 5000)):
            run_id, at = f"{dice.getrandbits(48):012x}", now - 600 * (count - index)
            row = RunRow(run_id, **_heading(index), started_at=at, outcome=COMPLETED, ended_at=at + 60, origin_s=1.0)
            known = {"operator": f"operator {index % OPERATORS}", "serial": f"{index:06d}", "entry_count": len(kinds)}
            runs.append(vars(row) | known | {"report": report})
            uses.append({"run_id": run_id, "sha256": row.task_sha256})
            entries += [(run_id, number, f"{number:016x}", at, at, kind) for number, kind in enumerate(kinds, 1)]
        with records.database.transaction(writes=True) as connection:
            connection.execute(schema.runs.insert(), runs)
            connection.execute(schema.task_file_uses.insert(), uses)
            connection.exec_driver_sql("INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?, 'step_0', 0, '{}')", entries)
    records.database.close()
    return folder


def _heading(index: int) -> dict[str, Any]:
    task = f"task_{index % TASKS}"
    names = {"task": task, "task_name": task, "task_path": f"{task}/task.yaml", "station": "bench", "played": ""}
    return names | {"task_version": 1, "task_sha256": f"{index % TASKS:064x}", "fit_sha256": ""}


def _time_afresh(job: Callable[[StationRecords], object], folder: Path) -> float:
    """From a store that has not been opened yet, as in a new process."""
    records = StationRecords(folder)
    try:
        return timed(partial(job, records))
    finally:
        records.database.close()


def _start(records: StationRecords) -> None:
    records.close_abandoned()  # which closes the run of the timing before
    heading = _heading(0)
    records.add(uuid.uuid4().hex[:12], [Entry("started", details=heading)], task_files={heading["task_sha256"]: ""})
    for row in records.page(RunFilter(task=heading["task"]), 5):
        records.record(row.id)


def _list(records: StationRecords) -> None:
    records.prepare_to_read()
    newest = records.page(RunFilter(), PAGE)
    records.page(RunFilter(), PAGE, after=newest[-1])
    for wanted in (RunFilter(task="task_1"), RunFilter(operator="Operator 2"), RunFilter(serial="000042")):
        records.page(wanted, PAGE)
