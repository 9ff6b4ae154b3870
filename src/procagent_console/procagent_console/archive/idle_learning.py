"""Has tasks learn from their new runs while nobody is at work."""

import subprocess
import time
from pathlib import Path

from procagent_fsm.records.folders import any_live
from procagent_runtime.errors import GAVE_WAY
from procagent_runtime.host.commands import start_command

IDLE_S = 60.0


class IdleLearning:
    """Runs `train --from-runs --when-idle`, which ends by itself when a run begins on this machine."""

    def __init__(self, records: Path, profile: str, idle_s: float = IDLE_S) -> None:
        self._records, self._profile, self._idle_s = records, profile, idle_s
        self._waiting: list[str] = []
        self._process: subprocess.Popen[bytes] | None = None
        self._busy_s = time.monotonic()
        self.task = ""  # that is learning now

    def add(self, task_file: str) -> None:
        """Notes that a task has a new run with pictures."""
        if task_file not in self._waiting:
            self._waiting.append(task_file)

    def poll(self, is_capturing: bool) -> None:
        if is_capturing:
            self.stop()
        if is_capturing or any_live(self._records):
            self._busy_s = time.monotonic()
        if self._process and (status := self._process.poll()) is not None:
            if status == GAVE_WAY:
                self.add(self.task)
            self._process, self.task = None, ""
        if self._waiting and not self._process and time.monotonic() - self._busy_s > self._idle_s:
            self.task = self._waiting.pop(0)
            words = ["train", "--from-runs", "--when-idle", f"--profile={self._profile}", "--", self.task]
            self._process = start_command(words, subprocess.DEVNULL, subprocess.DEVNULL)

    def stop(self) -> None:
        if self._process:
            self._process.kill()
            self._process.wait()
            self.add(self.task)
        self._process, self.task = None, ""
