"""What the Tasks and History places know of the station that they belong to."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from .jobs import Jobs


@dataclass(frozen=True)
class Station:
    """Its functions may be called from any thread."""

    tasks: Path  # holds the task folders
    captures: Path  # holds the packets of the takes that are recorded here
    records: Path
    guides: str = ""
    profile: str = ""  # as `--profile` takes it
    running_task: Callable[[], Path | None] = lambda: None  # the file of the task whose run is under way
    tasks_changed: Callable[[], object] = lambda: None  # so that the Run place offers what is there now
    jobs: Jobs = field(default_factory=Jobs)
