"""Tasks taught from labels alone: IKEA ASM, and CaptainCook4D's recipes."""

import json
from collections import Counter
from dataclasses import replace
from pathlib import Path
from statistics import mean

from procagent.datasets.ikea_asm import read_builds
from procagent.datasets.step_files import read_step_file
from procagent_fsm.engine.run import Tracking
from procagent_fsm.formats.task_lookup import load_task
from procagent_fsm.model.events import Event, Kind
from procagent_fsm.trackers.belief.tuning import Tuning
from tools.ikea.builds import TASKS, load_builds
from tools.ikea.fitting import FITTED_ON
from tools.ikea.scoring import Setup, early_flips

from .common import follow, taught


def ikea(data: Path, out: Path) -> None:
    """False alarms a build. Those of LACK that are really out of order are left out, as for the tracker's figures."""
    builds, orderly = read_builds(data), {build.name: build for build in load_builds(data) if build.is_orderly}
    setup = Setup(Tracking(), Tuning())
    for furniture in sorted({build.furniture for build in builds}):
        tasks = {"taught": taught([data], out / furniture, furniture)}
        tests = [build for build in builds if build.furniture == furniture and build.subset == "testing"]
        if furniture in TASKS:
            tests, shipped = [build for build in tests if build.name in orderly], load_task(TASKS[furniture])
            unfitted = replace(shipped, fit=shipped.fit.model_copy(update={"confusions": {}}))
            tasks |= {"shipped": shipped, "shipped, with no confusions": unfitted}
        inputs = {
            "labels": [list(build.labels) for build in tests],
            "recognizers": [
                read_step_file(data / "predictions" / r / f"{b.name}.csv") for b in tests for r in FITTED_ON
            ],
        }
        for name, task in tasks.items():
            found = {kind: round(mean(len(_alarms(follow(task, s))) for s in runs), 2) for kind, runs in inputs.items()}
            if furniture in TASKS:
                cut = [flip for b in tests for r in FITTED_ON for flip in early_flips(task, orderly[b.name], r, setup)]
                found["early flips caught"] = round(mean(cut), 2)
            print(furniture, len(tests), "builds,", name, found, flush=True)


def recipes(data: Path, out: Path) -> None:
    """A tag is caught if an alarm names its step, or for a missing step, if the final report does."""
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
