"""Long work that a page has asked for, done by the `procagent` command. It belongs to the station, not to the page."""

import json
import os
import subprocess
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal

from procagent_runtime.errors import InputError
from procagent_runtime.host.commands import start_command
from procagent_runtime.language import sentence

Status = Literal["running", "done", "failed", "cancelled"]
MOST_WARNINGS, KILL_AFTER_S = 20, 3.0


@dataclass
class Job:
    """One command."""

    title: str
    status: Status = "running"
    progress: str = ""  # the last thing that it said
    warnings: list[str] = field(default_factory=list)
    error: str = ""
    result: Any = None  # its last JSON line


class Jobs:
    """Runs one command at a time, since each may load the large models. It remembers the last under each key."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._jobs: dict[str, Job] = {}
        self._process: subprocess.Popen[bytes] | None = None
        self._cancelled = threading.Event()

    def get(self, key: str) -> Job | None:
        return self._jobs.get(key)

    def forget(self, key: str) -> None:
        """Drops the memory of a job that is over."""
        with self._lock:
            if (job := self._jobs.get(key)) and job.status != "running":
                del self._jobs[key]

    def start(self, key: str, title: str, words: list[str], then: Callable[[Job], object] = lambda _: None) -> Job:
        """`then` is called on the job's thread after a success, and may raise InputError."""
        with self._lock:
            if busy := next((job for job in self._jobs.values() if job.status == "running"), None):
                raise InputError(sentence("console.busy", job=busy.title))
            job = self._jobs[key] = Job(title)
            self._cancelled.clear()
        threading.Thread(target=self._run, args=(job, words, then), daemon=True).start()
        return job

    def cancel(self, key: str) -> None:
        with self._lock:
            if (job := self._jobs.get(key)) and job.status == "running":
                self._cancelled.set()
                if process := self._process:
                    process.terminate()
                    threading.Timer(KILL_AFTER_S, process.kill).start()

    def _run(self, job: Job, words: list[str], then: Callable[[Job], object]) -> None:
        try:
            status, output = self._follow(job, words)
            if status and self._cancelled.is_set():
                job.status = "cancelled"
                return
            if status:
                raise InputError(job.error or sentence("console.job_failed", cause=job.progress or status))
            job.result = json.loads(output.splitlines()[-1]) if output.strip() else None
            then(job)
            job.status = "done"
        except (InputError, OSError) as error:
            job.error = str(error)
        finally:
            job.status = "failed" if job.status == "running" else job.status

    def _follow(self, job: Job, words: list[str]) -> tuple[int, bytes]:
        os.nice(10)  # for this thread and the command, so that a run comes first
        with os.fdopen(os.memfd_create("output"), "w+b") as output:  # a full disk must not lose it
            with self._lock:
                process = self._process = start_command(words, output, subprocess.PIPE)
            with process:
                if self._cancelled.is_set():
                    process.kill()
                for line in process.stderr or ():
                    _note(job, line.decode(errors="replace").strip())
            with self._lock:
                self._process = None
            output.seek(0)
            return process.returncode, output.read()


def _note(job: Job, line: str) -> None:
    if line.startswith("error: "):
        job.error = line.removeprefix("error: ")
    elif line.startswith(("warning: ", "note: ")):
        job.warnings = [*job.warnings, line.partition(": ")[2]][:MOST_WARNINGS]
    elif line:
        job.progress = line
