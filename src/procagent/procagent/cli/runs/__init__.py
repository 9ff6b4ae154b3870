"""`procagent runs`: one module for each of its verbs."""

from typing import Any

import typer
from typer.core import TyperGroup

from . import amend, delete, export, listing, show, summary, sync


class ListByDefault(TyperGroup):
    """Takes `runs`, and `runs --task x`, for `runs list`."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        if not args or (args[0].startswith("-") and args[0] != "--help"):
            args = ["list", *args]
        return super().parse_args(ctx, args)


app = typer.Typer(cls=ListByDefault, help="Look up, export and delete the records of runs.", rich_markup_mode=None)
app.command("list")(listing.list_runs)
for verb in (show.show, summary.summary, export.export, amend.amend, delete.delete, sync.sync):
    app.command()(verb)
