"""`procagent eval scenario`: plays a scripted replay to the real nodes."""

import json
import uuid
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from procagent.bringup.graph import SCENARIO, GraphOptions, describe_graph
from procagent.cli.options import Json, ProfileName
from procagent.jobs.progress import note
from procagent_runtime.io.text import printable

from .options import NewOutput


def scenario(
    manifest: Annotated[Path, typer.Argument(help="A replay scenario, as YAML or JSON.")],
    output: NewOutput,
    profile: ProfileName = "",
    as_json: Json = False,
) -> None:
    """Play images and typed requests to the real nodes that replay a guide. Exits 1 if a check fails."""
    from procagent.bringup.preflight import prepare
    from procagent.evaluation.scenarios.manifest import load_scenario
    from procagent.evaluation.scenarios.player import ScenarioPlayer
    from procagent.nodes.launcher import run_graph
    from procagent.nodes.scenario import ScenarioNode

    loaded = load_scenario(manifest)
    prepare(GraphOptions(str(loaded.guide.path), profile=profile, mode=SCENARIO))
    guide = loaded.save(output)
    graph = describe_graph(GraphOptions(str(guide.path), profile=profile, autostart=False, mode=SCENARIO))
    play = ScenarioPlayer(loaded, guide.sha256, output, partial(_print_event, as_json))
    note("loading the models")
    status, _ = run_graph(graph, f"scenario_{uuid.uuid4().hex[:8]}", partial(ScenarioNode, play))
    result = play.conclude()
    verdict = f"{'Passed' if result['passed'] else 'Failed'}: {result['checks_passed']} checks passed"
    print(json.dumps(result) if as_json else printable(f"{verdict}, {result['checks_failed']} failed. See {output}."))
    raise typer.Exit(status or int(not result["passed"]))


def _print_event(as_json: bool, event: dict[str, Any]) -> None:
    text = next((event[key] for key in ("message", "answer", "name") if key in event), None)
    text = " ".join(event["tools"]) if "tools" in event else event.get("text", text)
    if as_json:
        print(json.dumps(event), flush=True)
    elif text:
        kind = "FAILED" if event["kind"] in ("check", "error") else event["kind"]
        print(printable(f"{event['elapsed_s']:6.1f}  {kind:<7} {text}"), flush=True)
