"""A node's heartbeat, and its launcher's watch on it. It goes round ROS, which may be what has hung.

`ros2 launch` imports this with the system's Python, outside .venv, so it needs the standard library only.
"""

import faulthandler
import os
import signal
import socket
import struct
import threading
import uuid
from contextlib import suppress
from pathlib import Path

SETTING = "_PROCAGENT_HEARTBEAT"
HUNG = signal.SIGUSR2  # ends a node, which first prints where it was
STOPPED_S, SILENT_S = 10, 60  # a busy machine can keep a sound node silent for a good while
CREDENTIALS = struct.Struct("iII")


class Heartbeat:
    """The node's side. With no launcher to hear it, it does nothing."""

    def __init__(self) -> None:
        self._address = os.environ.pop(SETTING, "")
        self._socket = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM | socket.SOCK_NONBLOCK)
        if self._address:
            faulthandler.register(HUNG, all_threads=False, chain=True)

    def beat(self) -> None:
        if self._address:
            with suppress(OSError):
                self._socket.sendto(b".", f"\0{self._address}")


class Watchdog:
    """Ends the process whose heartbeat it has heard, once that has ceased, so that it is started again."""

    def __init__(self, stopped_s: float = STOPPED_S, silent_s: float = SILENT_S) -> None:
        self.address, self._limits_s = f"procagent/heartbeat/{uuid.uuid4().hex}", (stopped_s, silent_s)
        self._socket = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)
        self._socket.setsockopt(socket.SOL_SOCKET, socket.SO_PASSCRED, 1)
        self._socket.bind(f"\0{self.address}")
        self._socket.settimeout(stopped_s / 10)
        self._pid = 0
        threading.Thread(target=self._watch, daemon=True).start()

    def forget(self) -> None:
        """Call it when the process has exited."""
        self._pid = 0

    def _watch(self) -> None:
        # Waits are counted, and no clock is read, so that a machine that has slept ends nothing.
        (stopped_s, silent_s), waited_s = self._limits_s, 0.0
        while True:
            try:
                _, [(_, _, sender)], _, _ = self._socket.recvmsg(1, socket.CMSG_SPACE(CREDENTIALS.size))
                self._pid, waited_s = CREDENTIALS.unpack(sender)[0], 0.0
            except TimeoutError:
                waited_s += stopped_s / 10
            pid = self._pid
            state = _state_of_child(pid) if pid and waited_s >= stopped_s else ""
            if state == "T" or (state not in ("", "t") and waited_s >= silent_s):  # "t" is a debugger's doing
                with suppress(OSError):
                    os.kill(pid, HUNG if waited_s < 2 * silent_s else signal.SIGKILL)
                    os.kill(pid, signal.SIGCONT)


def _state_of_child(pid: int) -> str:
    """Its letter in /proc, or "" if it is no child of this process."""
    try:
        state, parent = Path(f"/proc/{pid}/stat").read_text(errors="replace").rpartition(")")[2].split()[:2]
    except (OSError, ValueError):
        return ""
    return state if int(parent) == os.getpid() else ""
