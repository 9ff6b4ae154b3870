"""`procagent eval`: one module for each of its verbs."""

import typer

from . import captions, ikea, proposer, run, scenario

app = typer.Typer(help="Measure the product.", no_args_is_help=True, rich_markup_mode=None)
for verb in (run.run, ikea.ikea, proposer.proposer, scenario.scenario, captions.captions):
    app.command()(verb)
