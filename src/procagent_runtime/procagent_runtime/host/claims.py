"""Keeps two programs from doing one job, where each would take over the other's work.

A claim holds until its socket is closed, and never outlasts the process. An abstract socket needs no disk, and is seen
just as far as DDS on loopback is.

`ros2 launch` imports this with the system's Python, outside .venv, so it needs the standard library only.
"""

import hashlib
import os
import socket
import time
from pathlib import Path

from procagent_runtime.errors import InputError

PATIENCE_S = 3.0  # for the last one to finish stopping
JOBS = {"task_model": "following a task", "capture": "capturing"}


def claim(node: str, namespace: str, by_launcher: bool = False) -> socket.socket:
    """Claims a node's job in a namespace."""
    name = namespace.strip("/")
    place = f"in the namespace '{name}'" if name else "at this station"
    refusal = f"another ProcAgent is already {JOBS[node]} {place}; stop that, or use another namespace"
    return _hold((node, by_launcher, int(os.environ.get("ROS_DOMAIN_ID") or 0), name), refusal, PATIENCE_S)


def claim_output(path: Path) -> socket.socket:
    """Claims the file or folder that a command will write, which need not exist yet."""
    return _hold(os.path.realpath(path), f"another command is writing {path}; wait for it, or choose another", 0.0)


def claim_graph(nodes: list[str], namespace: str) -> list[socket.socket]:
    """A launcher's claims, made before it starts any node."""
    held = [claim(node, namespace, by_launcher=True) for node in nodes if node in JOBS]
    for node in JOBS.keys() & set(nodes):
        claim(node, namespace).close()  # one that was started by hand
    return held


def _hold(key: object, refusal: str, patience_s: float) -> socket.socket:
    held, until_s = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM), time.monotonic() + patience_s
    while True:
        try:
            held.bind(f"\0procagent/claim/{hashlib.sha256(ascii(key).encode()).hexdigest()[:32]}")
        except OSError:
            if time.monotonic() >= until_s:
                held.close()
                raise InputError(refusal) from None
            time.sleep(0.1)
        else:
            return held
