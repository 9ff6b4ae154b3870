"""What happens after a node dies: whether it is started again, how soon, and whether the graph stops.

Each node has one `Supervisor`, which decides by the exit status and Linux's count of kills for memory. `ros2 launch`
(launch_description.py) and `procagent run` (nodes/launcher.py) only report the status and carry out the decision.

    The node                                                    Then
    asked for a new process (`RestartRequested`)                it starts again at once
    was killed, or crashed after it had worked                  it starts again, ever later while its runs stay short
    hung: its heartbeat has ceased                              it is ended, and starts again
    never worked: bad input, or three early crashes in a row    it is given up, and if it is essential the graph stops
    was killed for memory soon after three starts in a row      the same

A node that was started by hand has no supervisor. It stays dead, unless it asked for a new process, which
`run_node` then makes in its place. The new task model takes its run up from the journal; see docs/install/faults.md.

`ros2 launch` imports this with the system's Python, outside .venv, so it needs the standard library only.
"""

import signal
import time
from collections.abc import Callable
from dataclasses import dataclass

from procagent_runtime.errors import BAD_INPUT, RESTART, SUPERVISED
from procagent_runtime.host import heartbeat
from procagent_runtime.host.memory import kills_for_memory
from procagent_runtime.models.hardware import MORE_MEMORY

from .graph import NodeSpec

FIRST_WAIT_S, LONGEST_WAIT_S = 0.2, 30.0
STEADY_S = 60.0  # a node that has run this long can work
MOST_FALSE_STARTS = 3
LONGEST_LOAD_S = 600.0  # a machine that is short of memory loads very slowly before it kills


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
        if (steady and status != BAD_INPUT) or status in (0, -signal.SIGKILL, -signal.SIGTERM, -heartbeat.HUNG):
            self._has_worked = True
        if not self._has_worked and (status == BAD_INPUT or self._short_runs >= MOST_FALSE_STARTS):
            return None
        wait_s = min(LONGEST_WAIT_S, FIRST_WAIT_S * 2.0 ** min(self._short_runs, 10))
        self._started_s = self._clock() + wait_s
        return wait_s


class MemoryKills:
    """Tells a node's being killed for memory from any other SIGKILL, and counts how often in a row it did not fit."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock, self._since_s, self._kills = clock, clock(), kills_for_memory()
        self.in_a_row = 0

    def on_exit(self, status: int) -> None:
        kills, now_s = kills_for_memory(), self._clock()
        if status != -signal.SIGKILL or kills == self._kills:
            self.in_a_row = 0
        elif now_s - self._since_s > LONGEST_LOAD_S:
            self.in_a_row = 1
        else:
            self.in_a_row += 1
        self._kills, self._since_s = kills, now_s


class Supervisor:
    """Decides what follows each exit of one node."""

    def __init__(self, spec: NodeSpec) -> None:
        self.spec, self._backoff, self._memory = spec, Backoff(), MemoryKills()
        self._watchdog = heartbeat.Watchdog()

    @property
    def environment(self) -> dict[str, str]:
        """The variables to add to the node's environment."""
        return self.spec.environment | {SUPERVISED: "1", heartbeat.SETTING: self._watchdog.address}

    def on_exit(self, status: int) -> Decision:
        """The decision for this exit status, which is negative for a signal."""
        self._memory.on_exit(status)
        self._watchdog.forget()
        if status == RESTART:
            return Decision(respawn_in_s=0.0)
        name = self.spec.executable
        if self._memory.in_a_row >= MOST_FALSE_STARTS:
            cause = f"Linux has killed it {self._memory.in_a_row} times in a row"
            return self._give_up(1, (f"error: the {name} node does not fit in memory: {cause}; {MORE_MEMORY}",))
        if (wait_s := self._backoff.wait_after(status)) is not None:
            warning = f"warning: the {name} node stopped (status {status}); starting it again"
            if status == -heartbeat.HUNG:
                warning = f"warning: the {name} node has hung; starting it again"
            if status == -signal.SIGKILL:
                warning += f". Linux kills a process so when it is out of memory; if that was why, {MORE_MEMORY}"
            return Decision(respawn_in_s=wait_s, messages=(warning,))
        if status == BAD_INPUT:
            return self._give_up(BAD_INPUT, ())  # the node has said why
        return self._give_up(1, (f"error: the {name} node cannot start (status {status})",))

    def _give_up(self, stop_status: int, errors: tuple[str, ...]) -> Decision:
        if self.spec.essential:
            return Decision(stop_status=stop_status, messages=errors)
        return Decision(messages=(*errors, f"warning: going on without the {self.spec.executable}"))
