"""`procagent runs summary`: what many runs have in common."""

import json
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from procagent.cli.options import Json
from procagent.jobs.progress import note
from procagent_runtime.io.text import printable

from . import options
from .table import print_table

if TYPE_CHECKING:
    from procagent_fsm.records.summary import TaskSummary


def summary(
    task: options.Task = None,
    since: options.Since = None,
    until: options.Until = None,
    operator: options.Operator = None,
    serial: options.Serial = None,
    outcome: options.Outcome = None,
    station: options.Station = None,
    top: Annotated[int, typer.Option(min=1, help="How many of the commonest mistakes and questions are shown.")] = 5,
    pool: options.FromPool = False,
    as_json: Json = False,
) -> None:
    """For each task: the share of runs right first time, each step's time, and the commonest mistakes and questions."""
    from procagent_fsm.records.summary import summarize

    wanted = options.run_filter(task, since, until, operator, serial, outcome, station)
    if not (records := options.open_records(pool)):
        note(options.NO_RECORDS)
        return
    if not (summaries := summarize(records, wanted, top)):
        note("no run matches")
    for one in summaries:
        if as_json:
            print(json.dumps(asdict(one)))
        else:
            _print(one)


def _print(task: "TaskSummary") -> None:
    outcomes = ", ".join(f"{count} {outcome}" for outcome, count in task.outcomes.items())
    print(printable(f"{task.task_name} ({task.task})"))
    print(printable(f"  Runs: {task.runs} ({outcomes})"))
    if task.played:
        print(f"  Played from a recording: {task.played}")
    if task.judged:
        print(f"  Right first time: {task.right_first_time} of {task.judged} ({task.share_right_first_time:.0%})")
    lines = [("Step, slowest first", "Usual", "Middle half", "Longest", "Timed")]
    for step in task.steps:
        spread = f"{step.lower_quartile_s:.1f} to {step.upper_quartile_s:.1f} s"
        lines.append((step.title, f"{step.median_s:.1f} s", spread, f"{step.longest_s:.1f} s", str(step.timed)))
    if task.steps:
        print()
        print_table(lines, indent="  ")
    for heading, common in (("Mistakes", task.mistakes), ("Rework", task.rework), ("Questions", task.questions)):
        if common:
            print()
            counted = [(str(one.count), str(one.runs), one.text) for one in common]
            print_table([("Times", "Runs", heading), *counted], indent="  ")
    print()
