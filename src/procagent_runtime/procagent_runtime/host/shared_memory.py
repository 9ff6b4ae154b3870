"""Frees the shared memory of killed ROS processes, by the locks that Fast DDS keeps for the purpose."""

import fcntl
import os
import re
import time
from contextlib import suppress
from pathlib import Path

FOLDER = Path("/dev/shm")
LOCK = re.compile(r"((?:fastrtps|fastdds)_(?:[0-9a-f]{16}|(port)\d+))_[es]l")
SETTLED_S = 2.0  # a younger lock may be about to be taken


def sweep(ports: bool = False) -> None:
    """Deletes the segments whose owners are dead, and with `ports` their ports too.

    Segments are large. Ports are small and get used again, so they wait until a whole graph has stopped.
    """
    for path in FOLDER.glob("fast*l"):
        if (name := LOCK.fullmatch(path.name)) and (ports or not name[2]):
            # A living owner's lock cannot be taken.
            with suppress(OSError), path.open("rb") as lock:
                if time.time() - os.fstat(lock.fileno()).st_mtime > SETTLED_S:
                    fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    for left in (name[1], f"sem.{name[1]}_mutex", path.name):
                        (FOLDER / left).unlink(missing_ok=True)
