"""Starts the ROS graph for a verb, or prints what would be started."""

import importlib
import json

import typer

from procagent.bringup.graph import NODES, GraphOptions, describe_graph
from procagent.jobs.progress import note
from procagent_console.views.report import Report
from procagent_runtime.host.startup import starts_plainly

# The command needs these anyway. Imported before the fork, they bring the nodes ROS and the messages.
SHARED_MODULES = ("procagent.nodes.launcher", "procagent_console.nodes.terminal")


def prepare_graph(options: GraphOptions, dry_run: bool = False, waits_for_large_models: bool = True) -> GraphOptions:
    """The checks of `preflight.prepare`. Before them, it forks the processes that will become the nodes."""
    from procagent.bringup.preflight import prepare

    if not (dry_run or starts_plainly()):
        from procagent.nodes.spares import fork_spares

        for module in SHARED_MODULES:
            importlib.import_module(module)
        fork_spares(len(NODES))
    return prepare(options, waits_for_large_models)


def announce(options: GraphOptions) -> None:
    if options.record_to:
        note(f"recording to {options.record_to}")
    note("loading the models")


def print_plan(options: GraphOptions, as_json: bool) -> None:
    """For --dry-run: the nodes that would be started."""
    if as_json:
        print(json.dumps({"nodes": [spec.executable for spec in describe_graph(options)]}))


def run_with_terminal(
    options: GraphOptions, namespace: str, as_json: bool, one_run: bool, scripted_answer: str = ""
) -> None:
    """Runs the graph with a terminal that prints its events and reads typed text, then exits with its status."""
    from procagent.bringup.preflight import source_of
    from procagent.nodes.launcher import run_graph
    from procagent_console.nodes.terminal import TerminalNode

    report = Report(source_of(options).name, as_json)
    announce(options)
    status, terminal = run_graph(
        describe_graph(options), namespace, lambda: TerminalNode(report, one_run, scripted_answer)
    )
    terminal.report_end()
    raise typer.Exit(status)
