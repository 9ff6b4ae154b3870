"""The `procagent` command. Verbs parse and print; heavy modules load only in the verbs that need them."""

import io
import logging
import sys

import typer

from procagent.jobs.progress import note
from procagent_runtime.errors import BAD_INPUT, InputError, ModelError

from . import bench, check, doctor, evaluating, live, offline, studying, teach

app = typer.Typer(
    help="Watches a person do a procedure, follows their progress and answers their questions, all on this device.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

evaluate = typer.Typer(help="Measure the product.", no_args_is_help=True, rich_markup_mode=None)
for verb in (
    live.demo,
    live.run,
    live.console,
    live.capture,
    teach.teach,
    teach.approve,
    teach.export,
    offline.track,
    offline.train,
    offline.bag,
    check.check,
    offline.route,
    offline.models,
    doctor.doctor,
    bench.bench,
):
    app.command()(verb)
for measure in (studying.run, studying.ikea, studying.proposer, evaluating.scenario, evaluating.captions):
    evaluate.command()(measure)
app.add_typer(evaluate, name="eval")


def main() -> None:
    logging.basicConfig(format="warning: %(message)s", level=logging.WARNING)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # under systemd the locale may be ASCII
    try:
        app(prog_name="procagent")
    except (InputError, ModelError) as error:
        note(f"error: {error}")
        sys.exit(BAD_INPUT if isinstance(error, InputError) else 1)
    except OSError as error:
        if error.filename is None:
            raise
        note(f"error: {error.filename}: {error.strerror}")
        sys.exit(BAD_INPUT)
