"""The journal: a run on disk, so that a crash or a power cut loses no progress. Its file is replaced whole."""

import hashlib
import json
import logging
import re
import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from pydantic import BaseModel, ConfigDict

from procagent_fsm.formats.task import Task
from procagent_fsm.records.run_record import Entry
from procagent_runtime.errors import InputError
from procagent_runtime.io.files import replace_whole
from procagent_runtime.io.text import read_text

from .run import Run, SavedRun

log = logging.getLogger(__name__)
FORMAT = 3
REFRESH_S = 5.0  # so a power cut sets a timer back by no more than this
KEPT_S = 30 * 24 * 3600
OUR_NAME = re.compile(r"[0-9a-f]{16}(\.\d+)?\.json")
BOOT_ID = Path("/proc/sys/kernel/random/boot_id")


@dataclass(frozen=True)
class RunHeader:
    """What the task_model node knows of a run, beyond the run itself."""

    run_id: str
    recoveries: int = 0
    played_s: float = 0.0


class JournalFile(BaseModel):
    """The contents of a journal. The fields' names are its keys."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    format: int
    heading: RunHeader
    task: str
    steps: tuple[str, ...]
    guide_sha256: str = ""
    boot: str
    monotonic_s: float
    run: SavedRun
    unrecorded: tuple[Entry, ...] = ()  # which may not have reached the run's record

    def restore(self, run: Run, task: Task) -> None:
        """Make a new run go on from the stored one. Raises InputError if that does not fit the task."""
        if task.procedure.ids != self.steps:
            raise InputError(f"the steps of {task.path} have changed")
        if self.guide_sha256 not in ("", task.sha256):
            raise InputError(f"{task.path} is no longer the guide that the run was pinned to")
        # The wall clock may have been set meanwhile, so across a reboot no time is certain to have passed.
        away_s = max(0.0, time.monotonic() - self.monotonic_s) if self.boot and self.boot == _boot() else 0.0
        try:
            run.restore(self.run, away_s)
            run.state()
        except (LookupError, ValueError, ArithmeticError, AssertionError):
            raise InputError(f"it does not fit {task.path}") from None


class Journal:
    """The file in which one station keeps its current run."""

    def __init__(self, folder: Path, key: Sequence[str]) -> None:
        """A later process with the same key finds the same run."""
        self.path = folder / f"{hashlib.sha256(json.dumps(key).encode()).hexdigest()[:16]}.json"
        self.problem = ""  # why the last write failed
        self._written: SavedRun | None = None
        self._unrecorded: tuple[Entry, ...] = ()
        self._tried_s = 0.0
        for old in folder.glob("*.json"):
            if OUR_NAME.fullmatch(old.name) and _age_s(old) > KEPT_S:
                _remove(old)

    def read(self, within_s: float) -> JournalFile | None:
        """The stored run, if it was written in the last `within_s` seconds."""
        if not (within_s and _age_s(self.path) <= within_s):
            return None
        if (mark := self._ended_mark()) and mark.exists():
            self.forget()
            return None
        return read_journal(self.path)

    def write(self, header: RunHeader, task: Task, run: Run, unrecorded: tuple[Entry, ...] = ()) -> None:
        """Store the run, if it has changed or it is time to. A failure leaves the last file as it was."""
        saved = run.saved()
        is_known = saved == self._written and unrecorded in ((), self._unrecorded)
        if is_known and time.monotonic() - self._tried_s < REFRESH_S:
            return
        self._unrecorded = unrecorded
        self._written, self._tried_s = saved, time.monotonic()
        stored = JournalFile(
            format=FORMAT,
            heading=header,
            task=str(task.path),
            steps=task.procedure.ids,
            guide_sha256=task.sha256 if task.procedure.guide else "",
            boot=_boot(),
            monotonic_s=self._tried_s,
            run=saved,
            unrecorded=unrecorded,
        )
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            replace_whole(self.path, json.dumps(stored.model_dump(mode="json", by_alias=True)).encode())
        except OSError as error:
            self.problem = error.strerror or str(error)
        else:
            self.problem = ""

    def set_aside(self, cause: InputError) -> None:
        """Rename a file that cannot be used. It is kept, since a later release or the task's old file may fit it."""
        aside = self.path.with_name(f"{self.path.stem}.{time.time_ns()}.json")
        with suppress(OSError):
            self.path.rename(aside)
        log.warning("cannot take the last run up again: %s. Its journal is now %s", cause, aside)

    def forget(self) -> None:
        """Removes the run. If its folder cannot be written, it is marked as ended in the temporary one."""
        self._written = None
        _remove(self.path)
        if mark := self._ended_mark():
            with suppress(OSError):
                mark.touch(exist_ok=False)

    def _ended_mark(self) -> Path | None:
        """The file whose presence says that the stored run is over. None if there is no stored run."""
        try:
            digest = hashlib.sha256(self.path.read_bytes()).hexdigest()[:32]
            return Path(tempfile.gettempdir(), f"procagent-ended-{digest}")
        except OSError:
            return None


def read_journal(path: Path) -> JournalFile:
    try:
        data = json.loads(read_text(path))
        if data["format"] not in range(1, FORMAT + 1):
            raise InputError(f"its journal has format {data['format']!r:.20}; this release reads up to {FORMAT}")
        return JournalFile.model_validate(data)
    except (ValueError, LookupError, TypeError, RecursionError):
        raise InputError("its journal is damaged") from None


@cache
def _boot() -> str:
    try:
        return BOOT_ID.read_text().strip()
    except OSError:
        return ""


def _age_s(path: Path) -> float:
    try:
        return time.time() - path.stat().st_mtime
    except OSError:
        return float("inf")


def _remove(path: Path) -> None:
    with suppress(OSError):
        path.unlink()
