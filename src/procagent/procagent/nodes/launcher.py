"""The command's own launcher, which runs the graph without `ros2 launch`.

Each node is a child process, and one more node, such as the terminal, runs in this process.
"""

import json
import math
import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TypeVar

from rclpy.validate_namespace import validate_namespace

from procagent.bringup.graph import REMAPPINGS, NodeSpec
from procagent.bringup.respawn import Supervisor
from procagent_runtime.errors import InputError
from procagent_runtime.host.claims import claim_graph
from procagent_runtime.host.shared_memory import sweep
from procagent_runtime.ros.node import BaseNode
from procagent_runtime.ros.process import Stop, spin

from .loading_progress import LoadingProgress
from .spares import Spare, detach, dismiss_spares, take_spare

Own = TypeVar("Own", bound=BaseNode)
Process = subprocess.Popen[bytes] | Spare
GRACE_S = 10.0
# No module comes from the working folder, and SIGINT during the imports prints no traceback.
PRELUDE = "import signal, sys; del sys.path[0]; signal.signal(signal.SIGINT, signal.SIG_DFL)"


def run_graph(graph: list[NodeSpec], namespace: str, make: Callable[[], Own]) -> tuple[int, Own]:
    """Runs the graph until the node from `make` stops and no child is left. Returns the exit status and that node."""
    namespace = f"/{namespace.strip('/')}"
    try:
        validate_namespace(namespace)
    except Exception:  # the class of this error differs by distribution
        raise InputError(f"'{namespace}' is not a valid namespace; use letters, digits and underscores") from None
    claims = claim_graph([spec.executable for spec in graph], namespace)
    ros_args = ["--ros-args", "-r", f"__ns:={namespace}", "--log-level", "warn"]
    ros_args += [word for old, new in REMAPPINGS for word in ("-r", f"{old}:={new}")]
    own_args = ["-p", f"use_sim_time:={json.dumps(graph[0].parameters['use_sim_time'])}"]
    children: list[NodeProcess] = []
    own: list[Own] = []

    def poll(progress: LoadingProgress) -> None:
        for spec, child in zip(graph, children, strict=True):
            child.poll()
            if child.is_given_up:
                progress.forget(spec.executable)
        progress.show()

    def start() -> BaseNode:
        own.append(make())
        for spec in graph:
            children.append(NodeProcess(spec, ros_args))
        dismiss_spares()
        own[0].create_timer(0.2, partial(poll, LoadingProgress(own[0], (spec.executable for spec in graph))))
        return own[0]

    status = 1
    try:
        status = spin(start, ["procagent", *ros_args, *own_args])
    finally:
        intended = status in (0, -signal.SIGINT, -signal.SIGTERM)
        _stop([child.process for child in children if child.process], signal.SIGINT if intended else signal.SIGTERM)
        sweep(ports=True)
        for held in claims:
            held.close()
    return status if status >= 0 else 128 - status, own[0]


class NodeProcess:
    """One node as a child process. It reports each exit to the node's supervisor, and does what that decides."""

    def __init__(self, spec: NodeSpec, ros_args: list[str]) -> None:
        self._supervisor, self._ros_args = Supervisor(spec), ros_args
        self._respawn_at_s = math.inf
        self.process: Process | None = _spawn(self._supervisor, ros_args)

    @property
    def is_given_up(self) -> bool:
        return self.process is None and self._respawn_at_s == math.inf

    def poll(self) -> None:
        """Notices an exit, or respawns the node once that is due. Raises Stop if the graph must stop."""
        if self.process is None:
            if time.monotonic() >= self._respawn_at_s:
                self.process, self._respawn_at_s = _spawn(self._supervisor, self._ros_args), math.inf
        elif (status := self.process.poll()) is not None:
            self.process, decision = None, self._supervisor.on_exit(status)
            for message in decision.messages:
                print(message, file=sys.stderr)
            if decision.stop_status is not None:
                raise Stop(decision.stop_status)
            if decision.respawn_in_s is not None:
                self._respawn_at_s = time.monotonic() + decision.respawn_in_s


def _spawn(supervisor: Supervisor, ros_args: list[str]) -> Process:
    spec = supervisor.spec
    # JSON is YAML, so a path with spaces or a camera called 0 stays the text that it is.
    values = [f"{name}:={json.dumps(value, ensure_ascii=False)}" for name, value in spec.parameters.items()]
    arguments = [*ros_args, *(word for value in values for word in ("-p", value))]
    module, environment = f"{spec.package}.nodes.{spec.executable}", os.environ | supervisor.environment
    if spare := take_spare():
        spare.become(module, arguments, environment)
        return spare
    return subprocess.Popen(
        [sys.executable, "-c", f"{PRELUDE}; from {module} import main; main()", *arguments],
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=sys.stderr,
        preexec_fn=detach,
    )


def _stop(children: list[Process], number: int) -> None:
    for child in children:
        child.send_signal(number)
    deadline = time.monotonic() + GRACE_S
    for child in children:
        with suppress(subprocess.TimeoutExpired):
            child.wait(max(0, deadline - time.monotonic()))
        child.kill()
        child.wait()
