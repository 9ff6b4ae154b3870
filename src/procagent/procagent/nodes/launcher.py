"""Runs the graph without `ros2 launch`: each node as a child process, and one of the command's own in this one."""

import ctypes
import json
import math
import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from rclpy.validate_namespace import validate_namespace

from procagent.bringup.graph import REMAPPINGS, NodeSpec
from procagent.bringup.respawn import Lives
from procagent_runtime.errors import BAD_INPUT, InputError
from procagent_runtime.host.shared_memory import sweep
from procagent_runtime.ros.node import BaseNode
from procagent_runtime.ros.process import Stop, spin

Own = TypeVar("Own", bound=BaseNode)
GRACE_S = 10.0
PR_SET_PDEATHSIG = 1
# No module comes from the working folder, and SIGINT during the imports prints no traceback.
PRELUDE = "import signal, sys; del sys.path[0]; signal.signal(signal.SIGINT, signal.SIG_DFL)"


def run_graph(graph: list[NodeSpec], namespace: str, make: Callable[[], Own]) -> tuple[int, Own]:
    """Returns the exit status and the node from `make`, once that has stopped and no child is left."""
    namespace = f"/{namespace.strip('/')}"
    try:
        validate_namespace(namespace)
    except Exception:  # the class of this error differs by distribution
        raise InputError(f"'{namespace}' is not a valid namespace; use letters, digits and underscores") from None
    ros_args = ["--ros-args", "-r", f"__ns:={namespace}", "--log-level", "warn"]
    ros_args += [word for old, new in REMAPPINGS for word in ("-r", f"{old}:={new}")]
    own_args = ["-p", f"use_sim_time:={json.dumps(graph[0].parameters['use_sim_time'])}"]
    children: list[Child] = []
    own: list[Own] = []

    def watch() -> None:
        for child in children:
            child.watch()

    def start() -> BaseNode:
        own.append(make())
        for spec in graph:
            children.append(Child(spec, ros_args))
        own[0].create_timer(0.2, watch)
        return own[0]

    status = 1
    try:
        status = spin(start, ["procagent", *ros_args, *own_args])
    finally:
        meant = status in (0, -signal.SIGINT, -signal.SIGTERM)
        _stop([child.process for child in children if child.process], signal.SIGINT if meant else signal.SIGTERM)
        sweep(ports=True)
    return status if status >= 0 else 128 - status, own[0]


class Child:
    def __init__(self, spec: NodeSpec, ros_args: list[str]) -> None:
        self._spec, self._ros_args, self._lives = spec, ros_args, Lives()
        self._due_s = math.inf
        self.process: subprocess.Popen[bytes] | None = _spawn(spec, ros_args)

    def watch(self) -> None:
        if self.process is None:
            if time.monotonic() >= self._due_s:
                self.process = _spawn(self._spec, self._ros_args)
        elif (status := self.process.poll()) is not None:
            self.process = None
            self._on_exit(self._spec.executable, status)

    def _on_exit(self, name: str, status: int) -> None:
        wait_s = self._lives.wait_after(status)
        self._due_s = math.inf if wait_s is None else time.monotonic() + wait_s
        if wait_s is not None:
            print(f"warning: the {name} node stopped (status {status}); starting it again", file=sys.stderr)
            return
        if status != BAD_INPUT:  # then the node has said why
            print(f"error: the {name} node cannot start (status {status})", file=sys.stderr)
        if self._spec.essential:
            raise Stop(BAD_INPUT if status == BAD_INPUT else 1)
        print(f"warning: going on without the {name}", file=sys.stderr)


def _spawn(spec: NodeSpec, ros_args: list[str]) -> subprocess.Popen[bytes]:
    # JSON is YAML, so a path with spaces or a camera called 0 stays the text that it is.
    values = [f"{name}:={json.dumps(value, ensure_ascii=False)}" for name, value in spec.parameters.items()]
    main = f"{PRELUDE}; from {spec.package}.nodes.{spec.executable} import main; main()"
    prctl = ctypes.CDLL(None).prctl

    def detach() -> None:
        # Out of reach of Ctrl-C, so that each gets one signal. Not a session: Linux shares the cores among those
        # equally, which would undo the low priority of the models.
        os.setpgrp()
        prctl(PR_SET_PDEATHSIG, signal.SIGTERM)

    return subprocess.Popen(
        [sys.executable, "-c", main, *ros_args, *(word for value in values for word in ("-p", value))],
        env=os.environ | spec.environment,
        stdin=subprocess.DEVNULL,
        stdout=sys.stderr,
        preexec_fn=detach,
    )


def _stop(children: list[subprocess.Popen[bytes]], number: int) -> None:
    for child in children:
        child.send_signal(number)
    deadline = time.monotonic() + GRACE_S
    for child in children:
        with suppress(subprocess.TimeoutExpired):
            child.wait(max(0, deadline - time.monotonic()))
        child.kill()
        child.wait()
