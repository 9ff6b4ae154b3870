"""Whose the next run is, and on which unit. It outlasts a node's respawning, but not its launcher."""

import hashlib
import json
from contextlib import suppress

import psutil

from procagent_runtime.host.paths import journals_dir
from procagent_runtime.io.files import replace_whole


class NextRun:
    """A respawned node gets its first parameters again, though that unit is done and the shift has changed."""

    def __init__(self, station: str, operator: str, serial: str) -> None:
        self._path = journals_dir() / f"{hashlib.sha256(station.encode()).hexdigest()[:16]}.next"
        launcher = psutil.Process().parent()
        self._launch = [launcher.pid, launcher.create_time(), operator, serial] if launcher else []
        self.operator, self.serial = operator, serial
        with suppress(OSError, ValueError, TypeError):
            launch, *names = json.loads(self._path.read_bytes())
            if launch == self._launch:
                self.operator, self.serial = map(str, names)

    def set(self, operator: str, serial: str) -> None:
        if (operator, serial) != (self.operator, self.serial):
            self.operator, self.serial = operator, serial
            with suppress(OSError):  # a full disk is said elsewhere
                self._path.parent.mkdir(parents=True, exist_ok=True)
                replace_whole(self._path, json.dumps([self._launch, operator, serial]).encode())

    def forget(self) -> None:
        with suppress(OSError):
            self._path.unlink()
