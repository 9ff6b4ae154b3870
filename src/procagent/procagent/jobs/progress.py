"""Progress and notes, on standard error."""

import sys
import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

from rich.console import Console
from rich.progress import track

from procagent_runtime.io.text import printable

Item = TypeVar("Item")
LOG_EVERY_S = 20.0


def note(text: str) -> None:
    print(printable(text), file=sys.stderr, flush=True)


def progress(items: Iterable[Item], title: str, total: int) -> Iterator[Item]:
    """Yields the items, and shows a bar on a terminal, or a line now and then in a log."""
    if sys.stderr.isatty():
        yield from track(items, title, total, console=Console(stderr=True), transient=True)
        return
    noted_s = time.monotonic()
    for done, item in enumerate(items):
        if time.monotonic() - noted_s > LOG_EVERY_S:
            noted_s = time.monotonic()
            note(f"{title}: {done} of {total}")
        yield item
