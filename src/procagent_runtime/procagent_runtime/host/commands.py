"""Starts the `procagent` command from a node, for work that takes minutes and must be stoppable at once."""

import subprocess
import sys
from typing import IO

# No module comes from the working folder, and the command ends when its parent does.
PRELUDE = (
    "import ctypes, signal, sys; del sys.path[0]; ctypes.CDLL(None).prctl(1, signal.SIGTERM); "
    "from procagent.__main__ import main; main()"
)


def start_command(
    words: list[str], output: int | IO[bytes], errors: int | IO[bytes], given: int = subprocess.DEVNULL
) -> subprocess.Popen[bytes]:
    """Call it from a thread that outlives the command. `given` is its standard input."""
    command = [sys.executable, "-c", PRELUDE, *words]
    return subprocess.Popen(command, stdin=given, stdout=output, stderr=errors)
