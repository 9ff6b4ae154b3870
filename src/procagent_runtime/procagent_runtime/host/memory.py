"""This machine's memory. `ros2 launch` imports this outside .venv, so it needs the standard library only."""

import os
from pathlib import Path

VMSTAT = Path("/proc/vmstat")


def total_gb() -> float:
    return os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 1e9


def kills_for_memory() -> int:
    """How many processes Linux has killed for lack of memory since it booted, or 0 if it does not say."""
    try:
        counters = dict(line.split() for line in VMSTAT.read_text().splitlines())
    except OSError:
        return 0
    return int(counters.get("oom_kill", 0))
