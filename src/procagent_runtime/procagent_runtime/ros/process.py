"""A node's process: starting ROS, spinning until a signal, and exiting with a status that says why.

What happens after it has exited is decided in procagent/bringup/respawn.py.
"""

import logging
import os
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable, Sequence
from typing import NoReturn

import rclpy
from rclpy.action import ActionClient, ActionServer
from rclpy.executors import SingleThreadedExecutor
from rclpy.signals import SignalHandlerOptions

from procagent_runtime.errors import BAD_INPUT, RESTART, SUPERVISED, InputError, RestartRequested
from procagent_runtime.host.heartbeat import Heartbeat
from procagent_runtime.host.network import confine
from procagent_runtime.host.shared_memory import sweep
from procagent_runtime.host.threads import share_the_cores
from procagent_runtime.io.text import printable
from procagent_runtime.models.hardware import is_out_of_memory, out_of_memory

from .node import BaseNode

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


class Stop(Exception):
    """Raised in a callback to end the node with an exit status."""

    def __init__(self, status: int) -> None:
        self.status = status


def spin(
    make: Callable[[], BaseNode], args: Sequence[str] | None = None, linger_s: float = 0.0, reads_drivers: bool = False
) -> int:
    """Runs one node until a Stop, or `linger_s` after a signal. Returns the exit status, negative for a signal."""
    stopped = threading.Event()
    status = 0

    def on_signal(number: int, _: object) -> None:
        nonlocal status
        status = -number
        stopped.set()

    for number in STOP_SIGNALS:
        signal.signal(number, on_signal)
    confine(os.environ, reads_drivers)
    sweep()
    rclpy.init(args=args, signal_handler_options=SignalHandlerOptions.NO)
    executor, node = SingleThreadedExecutor(), None
    try:
        node = make()
        executor.add_node(node)
        node.create_timer(1.0, Heartbeat().beat)
        while not stopped.is_set():
            executor.spin_once(timeout_sec=0.2)
        node.on_stop(status == -signal.SIGINT)
        until_s = time.monotonic() + linger_s
        while time.monotonic() < until_s:
            executor.spin_once(timeout_sec=0.02)
    except Stop as stop:
        status = stop.status
    finally:
        executor.shutdown(timeout_sec=0)  # Humble would wait for ever for a callback that awaits a model
        if node is not None:
            # destroy_node leaves actions alone, and while one lives the shared memory is not given back.
            for waitable in list(node.waitables):
                if isinstance(waitable, ActionClient | ActionServer):
                    waitable.destroy()
            node.destroy_node()
        rclpy.try_shutdown()
    return status


def run_node(make: Callable[[], BaseNode], linger_s: float = 0.0, reads_drivers: bool = False) -> NoReturn:
    """The whole of a node's `main`. For `linger_s` after a signal, it still takes in the others' last messages."""
    share_the_cores()
    logging.basicConfig(format="warning: %(message)s", level=logging.WARNING)
    try:
        status = max(0, spin(make, linger_s=linger_s, reads_drivers=reads_drivers))
    except RestartRequested:
        if SUPERVISED not in os.environ:  # as under `ros2 run`, where nothing would start it again
            os.execv(sys.executable, sys.orig_argv)
        status = RESTART
    except InputError as error:
        print(printable(f"error: {error}"), file=sys.stderr)
        status = BAD_INPUT
    except Exception as error:
        if is_out_of_memory(error):
            print(f"error: {out_of_memory('a node was at work', error)}", file=sys.stderr)
        else:
            traceback.print_exc()
        status = 1
    sys.stdout.flush()
    sys.stderr.flush()
    # A worker may be inside a model's native code, which can be neither interrupted nor safely torn down.
    os._exit(status)
