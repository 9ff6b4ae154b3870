"""Teaches a task from some labelled takes, follows others, and scores the reports. docs/write-tasks/following.md has the method."""

import argparse
import json
import tempfile
from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from procagent.offline.playback import Models, Playback
from procagent.teaching.takes import load_takes
from procagent.teaching.teacher import teach
from procagent.training.demonstrations import Demonstration, load_demonstrations
from procagent.training.sight import found_in_time, reports_in
from procagent.training.verifier_record import MOST_CLIPS
from procagent_fsm.engine.run import Tracking
from procagent_fsm.formats.task_lookup import load_task
from procagent_fsm.model.events import Kind
from procagent_runtime.models.profiles import load_profile


def score(models: Models, taught: Sequence[Demonstration], take: Demonstration, verify: bool) -> Counter[str]:
    """Only the steps that every teaching take shows are scored."""
    assert take.source is not None
    procedure = models.task.procedure
    scored = set.intersection(*({stretch.step for stretch in demo.stretches} for demo in taught))
    repetitions = [stretch for stretch in take.stretches if stretch.step in scored]
    playback = Playback(models, Tracking(), take.source, verify)
    events = [event for observation in playback.observations() for event in playback.take(observation)]
    events += playback.run.end()
    reports = [report for report in reports_in(procedure, events) if report[1] in scored]
    clock = [((stretch.start_s + stretch.end_s) / 2, stretch.step) for stretch in taught[0].stretches]
    return Counter(
        takes=1,
        repetitions=len(repetitions),
        reports=len(reports),
        found=found_in_time(reports, repetitions).total(),
        clock_reports=sum(step in scored for _, step in clock),
        clock_found=found_in_time(clock, repetitions).total(),
        alarms=sum(event.kind is Kind.ALARM for event in events),
        complete=int(not events[-1].missing),
        verifier_calls=playback.checks,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--teach", nargs="+", type=Path, required=True, help="videos, each beside its step file")
    parser.add_argument("--follow", nargs="+", type=Path, required=True, help="other such videos")
    parser.add_argument("--verify", action="store_true")
    parser.add_argument("--profile", default="")
    args = parser.parse_args()
    profile, total = load_profile(args.profile), Counter[str]()
    with tempfile.TemporaryDirectory() as folder:
        teach(load_takes(args.teach, "", "", ""), "Task", Path(folder), profile, None, MOST_CLIPS if args.verify else 0)
        task = load_task(folder)
        taught, unseen = (load_demonstrations(task.procedure, paths, "") for paths in (args.teach, args.follow))
        with closing(Models(task, profile)) as models:
            for take in unseen:
                total.update(score(models, taught, take, args.verify))
    f1 = round(2 * total["found"] / (total["repetitions"] + total["reports"]), 3)
    print(json.dumps({"f1": f1, **total, "trust": [round(trust, 2) for trust in task.trust(profile.verifier)]}))


if __name__ == "__main__":
    main()
