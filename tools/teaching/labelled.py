"""Measures tasks that are taught from labels alone: IKEA ASM, and CaptainCook4D's recipes."""

import json
from collections import Counter
from dataclasses import replace
from pathlib import Path
from statistics import mean

from procagent.datasets.ikea_asm import of_split, read_builds
from procagent.datasets.step_files import read_step_file
from procagent.evaluation.study.cases import Case, cut_cases
from procagent.evaluation.study.offline_trial import Conditions
from procagent_fsm.formats.task import Task
from procagent_fsm.model.events import Event, Kind
from tools.ikea.trials import HELD_OUT, Player, whole_builds

from .common import follow, taught


def ikea(data: Path, out: Path) -> None:
    """Print each taught task's false alarms a build, and for LACK tables the mistakes that it catches.

    A task taught from labels has no confusions, so the shipped task that it is set beside loses its own.
    """
    builds, lack_cases = read_builds(data), whole_builds(data, [HELD_OUT])
    for furniture in sorted({build.furniture for build in builds}):
        tasks = {"taught": taught([data], out / furniture, furniture)}
        tests = [build for build in of_split(builds, "test") if build.furniture == furniture]
        if cases := [case for case in lack_cases if case.group.startswith(f"{furniture}/")]:
            tests, shipped = [build for build in tests if build.name in (case.group for case in cases)], cases[0].task
            tasks["shipped"] = replace(shipped, fit=shipped.fit.model_copy(update={"confusions": {}}))
        inputs = {
            "false alarms on labels": [list(build.labels) for build in tests],
            "false alarms": [read_step_file(data / "predictions" / HELD_OUT / f"{b.name}.csv") for b in tests],
        }
        cuts = [cut for case in cases for cut in cut_cases(case)]
        for name, task in tasks.items():
            found = {kind: round(mean(len(_alarms(follow(task, s))) for s in runs), 2) for kind, runs in inputs.items()}
            print(furniture, len(tests), "builds,", name, found, _caught(task, cuts), flush=True)


def _caught(task: Task, cuts: list[Case]) -> dict[str, str]:
    """How many cuts of each kind the task catches, with nobody answering.

    A taught task may read further mistakes into a build's labels, so only the last counts: the one that the cut made.
    """
    results = Player(conditions=Conditions(user=False)).results(replace(cut, task=task) for cut in cuts)
    found = {}
    for key in ("mistakes_caught", "early_steps_caught"):
        if own := [result["figures"][key] for result in results if key in result["figures"]]:
            found[key] = f"{sum(any(marks[-1:]) for marks in own)} of {len(own)}"
    return found


def recipes(data: Path, out: Path) -> None:
    """Print the false alarms and the tagged errors that are found, in running totals.

    These recordings have error tags with no times. One is found if an alarm names its step, or for a missing step, if
    the final report does.
    """
    totals: Counter[str] = Counter()
    for recipe in sorted(path for path in data.iterdir() if path.is_dir()):
        correct = sorted((recipe / "correct").glob("*.csv"))
        for held_out in correct:
            task = taught([path for path in correct if path != held_out], out / "held_out")
            alarms = _alarms(follow(task, read_step_file(held_out)))
            totals.update({"correct recordings": 1, "false alarms": len(alarms), "with a false alarm": bool(alarms)})
        task = taught(correct, out / recipe.name)
        for name, tags in json.loads((recipe / "errors.json").read_text()).items():
            if not (path := recipe / "with_errors" / f"{name}.csv").exists():
                continue
            events = follow(task, read_step_file(path))
            named = {step for alarm in _alarms(events) for step in (alarm.step, *alarm.missing)}
            for label, tag in {
                (row["step"], row["tag"]) for row in tags if row["tag"] in ("Missing Step", "Order Error")
            }:
                step = None if (index := task.procedure.labelled(label)) is None else task.procedure.ids[index]
                at_the_end = tag == "Missing Step" and step in events[-1].missing
                totals.update(
                    {tag: 1, f"{tag}, by an alarm": step in named, f"{tag}, at all": step in named or at_the_end}
                )
        print(recipe.name, dict(totals), flush=True)


def _alarms(events: list[Event]) -> list[Event]:
    return [event for event in events if event.kind is Kind.ALARM]
