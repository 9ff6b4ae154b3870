"""Prints an evaluation's results as a table or as JSON lines."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.table import Table
from rich.text import Text

from procagent.jobs.progress import note
from procagent_runtime.io.text import printable


def print_results(rows: Sequence[dict[str, Any]], cells: Sequence[dict[str, str]], output: Path, as_json: bool) -> None:
    """Prints `rows` as JSON lines, or else `cells`, which are the same rows worded for a table."""
    if as_json:
        print(*map(json.dumps, rows), sep="\n")
    else:
        table = Table(*cells[0], box=None)
        for row in cells:
            table.add_row(*(Text(printable(text)) for text in row.values()))
        Console().print(table)
    note(f"wrote {output / 'report.html'}")
