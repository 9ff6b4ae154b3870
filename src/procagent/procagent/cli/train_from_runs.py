"""`procagent train --from-runs`, `--accept` and `--go-back`: learning from kept runs."""

import json
import os
from dataclasses import dataclass
from pathlib import Path

from procagent_fsm.formats.task import Task
from procagent_runtime.io.text import printable
from procagent_runtime.models.profiles import Profile


@dataclass(frozen=True)
class Wanted:
    """What the options ask for."""

    proposal: bool
    acceptance: bool
    copy: Path | None
    when_idle: bool


def learn(task: Task, profile: Profile, wanted: Wanted, shots: int | None, clips: int, as_json: bool) -> None:
    from procagent.learning import proposals
    from procagent.learning.giving_way import give_way_to_runs
    from procagent_fsm.records.store import StationRecords

    records = StationRecords()
    os.nice(19)
    if wanted.when_idle:
        give_way_to_runs(records.folder)
    if wanted.proposal:
        proposal = proposals.propose(records, task, profile, shots, clips)
    else:
        proposal = proposals.offered(records, task)
    is_taken = not proposal.refusal and bool(wanted.acceptance or wanted.copy)
    if is_taken and wanted.copy:
        proposals.write_copy(records, task, wanted.copy)
    elif is_taken:
        proposals.accept(records, task)
    out = str(wanted.copy or task.path.parent) if is_taken else None
    if as_json:
        line = proposal.model_dump(mode="json", include={"runs", "refusal", "steps"})
        print(json.dumps(line | {"offered": not proposal.refusal, "out": out}))
        return
    print(f"Learnt from {len(proposal.runs)} runs. Each was followed with what the others taught.")
    for one in proposal.steps:
        print(printable(f"  {one.title}"), f"    now {one.before}; then {one.after}. {one.advice}".rstrip(), sep="\n")
    if proposal.refusal:
        print(f"It is not offered. {proposal.refusal}")
    elif wanted.copy:
        print(printable(f"Wrote {out}, with this fit."))
    elif is_taken:
        print("The task now has this fit. `--go-back` puts the earlier one back.")
    else:
        print("The task is unchanged. To take this fit, run `procagent train` on it with `--accept`.")


def go_back(task: Task, as_json: bool) -> None:
    from procagent.learning import proposals

    proposals.go_back(task)
    print(json.dumps({"out": str(task.path.parent)}) if as_json else "The task has its earlier fit again.")
