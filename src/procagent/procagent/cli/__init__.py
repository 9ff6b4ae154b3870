"""The `procagent` command: one module for each verb, named as the verb.

A verb only parses and prints. It imports heavy modules (ROS, torch, models) inside its function, so that the other
verbs and --help start quickly. What verbs share is in options, graph_options and launching.
"""

import errno
import io
import logging
import os
import sys

import typer

from procagent.jobs.progress import note
from procagent_runtime.errors import BAD_INPUT, InputError, ModelError
from procagent_runtime.models.hardware import is_out_of_memory, out_of_memory

from . import (
    approve,
    bag,
    bench,
    capture,
    check,
    console,
    demo,
    doctor,
    export,
    models,
    rehearse,
    route,
    run,
    teach,
    track,
    train,
)
from .eval import app as eval_app
from .runs import app as runs_app

app = typer.Typer(
    help="Watches a person do a procedure, follows their progress and answers their questions, all on this device.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

for verb in (
    demo.demo,
    run.run,
    console.console,
    capture.capture,
    teach.teach,
    approve.approve,
    export.export,
    track.track,
    train.train,
    bag.bag,
    check.check,
    rehearse.rehearse,
    route.route,
    models.models,
    doctor.doctor,
    bench.bench,
):
    app.command()(verb)
app.add_typer(runs_app, name="runs")
app.add_typer(eval_app, name="eval")


def main() -> None:
    """Runs the verb, and turns the errors that a user can mend into one line and an exit status."""
    logging.basicConfig(format="warning: %(message)s", level=logging.WARNING)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # under systemd the locale may be ASCII, though its log is not
            stream.reconfigure(encoding="utf-8" if stream.encoding == "ascii" else None, errors="replace")
    try:
        try:
            app(prog_name="procagent")
        finally:
            sys.stdout.flush()  # or a failure would come at the exit, where nothing can explain it
    except (InputError, ModelError) as error:
        note(f"error: {error}")
        sys.exit(BAD_INPUT if isinstance(error, InputError) else 1)
    except OSError as error:
        if error.filename is None and error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EPIPE):
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # what it still holds cannot be written either
        note(f"error: {error.filename or 'cannot write the output'}: {error.strerror}")
        sys.exit(BAD_INPUT)
    except (MemoryError, RuntimeError) as error:
        if not is_out_of_memory(error):
            raise
        note(f"error: {out_of_memory('running this command', error)}")
        sys.exit(1)
