"""Spare processes: copies of the command, forked once it has imported its libraries, that each wait to become a node.

Importing those anew would cost every node about a second, and its own copy of them. The copies are made before the
command's checks, since a process that has opened a GPU, a sound device or ROS cannot be forked safely. For that reason
too, a node that is started again gets a new interpreter.
"""

import ctypes
import gc
import importlib
import json
import os
import signal
import subprocess
import sys
import traceback
from collections.abc import Mapping, Sequence
from typing import NoReturn

import psutil
from setproctitle import setproctitle

PR_SET_PDEATHSIG = 1
_prctl = ctypes.CDLL(None).prctl
_waiting: list["Spare"] = []


def detach() -> None:
    """Puts a new child out of reach of Ctrl-C, so that each gets one signal, and has it end with its parent."""
    # Not a session: Linux shares the cores among those equally, which would undo the low priority of the models.
    os.setpgrp()
    _prctl(PR_SET_PDEATHSIG, signal.SIGTERM)


class Spare:
    """One forked process, with as much of `subprocess.Popen`'s interface as the launcher uses."""

    def __init__(self) -> None:
        reading, self._writing = os.pipe()
        self.pid = os.fork()
        if self.pid == 0:
            for end in (self._writing, *(other._writing for other in _waiting)):
                os.close(end)
            _await_orders(reading)
        os.close(reading)
        self._process = psutil.Process(self.pid)
        self.returncode: int | None = None

    def become(self, module: str, arguments: Sequence[str], environment: Mapping[str, str]) -> None:
        """Has it run that module's `main`."""
        with os.fdopen(self._writing, "w") as orders:
            json.dump([module, arguments, environment], orders)

    def dismiss(self) -> None:
        os.close(self._writing)
        self.kill()
        self.wait()

    def poll(self) -> int | None:
        try:
            return self.wait(0)
        except subprocess.TimeoutExpired:
            return None

    def wait(self, timeout: float | None = None) -> int:
        if self.returncode is None:
            try:
                status = self._process.wait(timeout)
            except psutil.TimeoutExpired:
                raise subprocess.TimeoutExpired(str(self.pid), timeout or 0) from None
            assert status is not None  # which it is only for another's child
            self.returncode = int(status)
        return self.returncode

    def send_signal(self, number: int) -> None:
        if self.poll() is None:
            os.kill(self.pid, number)

    def kill(self) -> None:
        self.send_signal(signal.SIGKILL)


def fork_spares(count: int) -> None:
    """Makes spares for `take_spare`. Those that are never taken end with this process."""
    sys.stdout.flush()
    sys.stderr.flush()
    gc.freeze()  # a collection would write to every shared page, and so copy it
    for _ in range(count):
        _waiting.append(Spare())


def take_spare() -> Spare | None:
    """A spare that is still alive, if there is one."""
    while _waiting:
        spare = _waiting.pop()
        if spare.poll() is None:
            return spare
        spare.dismiss()
    return None


def dismiss_spares() -> None:
    while _waiting:
        _waiting.pop().dismiss()


def _await_orders(reading: int) -> NoReturn:
    """The life of a spare. It never returns into the command that it is a copy of."""
    try:
        detach()
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        with os.fdopen(reading) as pipe:
            orders = pipe.read()
        if orders:
            module, arguments, environment = json.loads(orders)
            sys.argv = [module, *arguments]
            # Or `ps` would show every node as the command. It finds its place by the first environment, so comes first.
            # ROS names its log file after the title, which the arguments would make too long.
            setproctitle(module)
            os.environ.clear()
            os.environ.update(environment)
            importlib.import_module(module).main()
    except Exception:
        traceback.print_exc()
    finally:
        os._exit(1)
