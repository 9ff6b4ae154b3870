"""`procagent runs show`: one run."""

import json
from typing import Annotated

import typer

from procagent.cli.options import Json
from procagent_runtime.errors import InputError

from . import options
from .table import print_table


def show(
    run: options.RunId,
    entries: Annotated[bool, typer.Option("--entries", help="List every entry, in order.")] = False,
    pool: options.FromPool = False,
    as_json: Json = False,
) -> None:
    """Show a run: who did it and when, its steps and values, and what went wrong."""
    from procagent_fsm.records import wording
    from procagent_fsm.records.exports import record_json
    from procagent_fsm.records.step_times import timed_steps

    records = options.require_records(pool)
    if not (record := records.record(records.find(run).id)):
        raise InputError(f"run {run} has been deleted")
    if as_json:
        print(json.dumps(record_json(record)))
        return
    print_table(list(wording.facts(record).items()))
    lines = [("Step", "Began", "Done", "Took", "Basis", "Value")]
    for step in timed_steps(record):
        began, done, took = map(wording.clock, (step.began_s, step.done_s, step.duration_s))
        lines.append((step.title, began, done, took, wording.basis_words(step.basis), step.value))
    print()
    print_table(lines)
    sections = wording.sections(record)
    if entries:
        titles = wording.step_titles(record)
        every = [(wording.entry_time(one, record.row), wording.entry_words(one, titles)) for one in record.entries]
        sections = {"Entries": every}
    for heading, section in sections.items():
        if section:
            print(f"\n{heading}")
            print_table(section, indent="  ")
