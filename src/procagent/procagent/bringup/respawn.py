"""What happens after a node dies: whether it is started again, how soon, and whether the graph stops.

Each node has one `Supervisor`, which decides by the exit status alone. `ros2 launch` (launch_description.py) and
`procagent run` (nodes/launcher.py) only report the status and carry out the decision.

    The node                                                    Then
    asked for a new process (`RestartRequested`)                it starts again at once
    was killed, or crashed after it had worked                  it starts again, ever later while its runs stay short
    never worked: bad input, or three early crashes in a row    it is given up, and if it is essential the graph stops

A node that was started by hand has no supervisor. It stays dead, unless it asked for a new process, which
`run_node` then makes in its place. The new task model takes its run up from the journal; see docs/install/faults.md.

`ros2 launch` imports this with the system's Python, outside .venv, so it needs the standard library only.
"""

import signal
import time
from collections.abc import Callable
from dataclasses import dataclass

from procagent_runtime.errors import BAD_INPUT, RESTART, SUPERVISED
from procagent_runtime.models.hardware import MORE_MEMORY

from .graph import NodeSpec

FIRST_WAIT_S, LONGEST_WAIT_S = 0.2, 30.0
STEADY_S = 60.0  # a node that has run this long can work
MOST_FALSE_STARTS = 3


@dataclass(frozen=True)
class Decision:
    """What a launcher is to do about a node that has exited."""

    respawn_in_s: float | None = None  # None: never
    stop_status: int | None = None  # the whole graph stops, with this exit status
    messages: tuple[str, ...] = ()


class Backoff:
    """The waits before one node is started again. They double for as long as its runs stay short."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock, self._started_s = clock, clock()
        self._short_runs = 0  # in a row
        self._has_worked = False

    def wait_after(self, status: int) -> float | None:
        """The seconds to wait, or None for a node that has never worked and will not."""
        steady = self._clock() - self._started_s >= STEADY_S
        self._short_runs = 0 if steady else self._short_runs + 1
        if (steady and status != BAD_INPUT) or status in (0, -signal.SIGKILL, -signal.SIGTERM):
            self._has_worked = True
        if not self._has_worked and (status == BAD_INPUT or self._short_runs >= MOST_FALSE_STARTS):
            return None
        wait_s = min(LONGEST_WAIT_S, FIRST_WAIT_S * 2.0 ** min(self._short_runs, 10))
        self._started_s = self._clock() + wait_s
        return wait_s


class Supervisor:
    """Decides what follows each exit of one node."""

    def __init__(self, spec: NodeSpec) -> None:
        self.spec, self._backoff = spec, Backoff()

    @property
    def environment(self) -> dict[str, str]:
        """The variables to add to the node's environment."""
        return self.spec.environment | {SUPERVISED: "1"}

    def on_exit(self, status: int) -> Decision:
        """The decision for this exit status, which is negative for a signal."""
        if status == RESTART:
            return Decision(respawn_in_s=0.0)
        name = self.spec.executable
        if (wait_s := self._backoff.wait_after(status)) is not None:
            warning = f"warning: the {name} node stopped (status {status}); starting it again"
            if status == -signal.SIGKILL:
                warning += f". Linux kills a process so when it is out of memory; if that was why, {MORE_MEMORY}"
            return Decision(respawn_in_s=wait_s, messages=(warning,))
        # After bad input, the node has said why.
        errors = () if status == BAD_INPUT else (f"error: the {name} node cannot start (status {status})",)
        if self.spec.essential:
            return Decision(stop_status=BAD_INPUT if status == BAD_INPUT else 1, messages=errors)
        return Decision(messages=(*errors, f"warning: going on without the {name}"))
