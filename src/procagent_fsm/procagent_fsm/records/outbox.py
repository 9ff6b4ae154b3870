"""Entries on their way into records. A failure never reaches the run: they wait, and are tried again."""

import json
import time
import uuid
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path

from pydantic import TypeAdapter

from procagent_fsm.formats.task import Task
from procagent_fsm.model.events import Outcome
from procagent_runtime.host.paths import journals_dir
from procagent_runtime.io.files import replace_whole

from .database import RecordsError
from .folders import is_live
from .run_record import Entry, ReportRow
from .store import StationRecords

PATIENCE_S = 1.0  # for another writer. The run waits meanwhile
RETRY_S = 5.0


@dataclass
class Waiting:
    """What waits for one run's record."""

    run_id: str
    entries: list[Entry] = field(default_factory=list)
    report: tuple[ReportRow, ...] | None = None
    task_files: dict[str, str] = field(default_factory=dict)


class Outbox:
    """While the records cannot be written, what waits is also kept beside the journals, for the next process."""

    def __init__(self, records: StationRecords) -> None:
        self._records, self._name = records, uuid.uuid4().hex[:8]
        self._waiting: dict[str, Waiting] = {}
        self._unsaved: set[str] = set()
        self._failed_s = 0.0
        self.problem = ""  # why the last write failed

    def waiting(self, run_id: str) -> tuple[Entry, ...]:
        return tuple(self._waiting[run_id].entries) if run_id in self._waiting else ()

    def put(
        self, run_id: str, entries: Iterable[Entry], report: Outcome | None = None, task: Task | None = None
    ) -> None:
        waiting = self._waiting.setdefault(run_id, Waiting(run_id))
        waiting.entries += entries
        if report:
            rows = (ReportRow(one.step, one.basis.value, one.began_s, one.done_s, one.value) for one in report.report)
            waiting.report = tuple(rows)
        if task:
            waiting.task_files[task.sha256] = task.source
        self._unsaved.add(run_id)

    def flush(self, at_once: bool = False) -> None:
        """Writes what waits. After a failure it tries only now and then, unless told `at_once`."""
        if at_once or not self.problem or time.monotonic() - self._failed_s >= RETRY_S:
            self._write()
        for run_id in self._unsaved & self._waiting.keys():
            with suppress(OSError):  # that disk may be full too
                self._path(run_id).parent.mkdir(parents=True, exist_ok=True)
                replace_whole(self._path(run_id), json.dumps(asdict(self._waiting[run_id])).encode())
        self._unsaved.clear()

    def _write(self) -> None:
        for waiting in list(self._waiting.values()):
            try:
                if not (_add(self._records, waiting) or self._records.was_deleted(waiting.run_id)):
                    raise RecordsError(self._records.database.name, "the run's record has not been opened yet")
            except RecordsError as error:
                self.problem, self._failed_s = error.cause, time.monotonic()
                return
            del self._waiting[waiting.run_id]
            if self.problem:
                with suppress(OSError):
                    self._path(waiting.run_id).unlink()
        self.problem = ""

    def _path(self, run_id: str) -> Path:
        return leftovers_folder() / f"{run_id}.{self._name}.json"


def leftovers_folder() -> Path:
    """The names of its files begin with their run's id."""
    return journals_dir() / "unrecorded"


def add_leftovers(records: StationRecords) -> None:
    """Adds what earlier processes could not. Raises RecordsError."""
    for path in sorted(leftovers_folder().glob("*.json")):
        with suppress(OSError, ValueError):
            waiting = TypeAdapter(Waiting).validate_python(json.loads(path.read_bytes()))
            if is_live(records.folder, waiting.run_id):
                continue
            if _add(records, waiting) or records.was_deleted(waiting.run_id):
                path.unlink()


def _add(records: StationRecords, waiting: Waiting) -> bool:
    return records.add(waiting.run_id, waiting.entries, waiting.report, waiting.task_files)
