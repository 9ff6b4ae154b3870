"""Teaches a task from some labelled takes, follows others, and prints the F1. See docs/evaluate/results.md."""

import argparse
import json
import tempfile
from collections import Counter
from contextlib import closing
from pathlib import Path

from procagent.evaluation.scoring.repetition_f1 import count_matches, f1_scores
from procagent.offline.models import Models
from procagent.offline.playback import Playback
from procagent.teaching.takes import load_takes
from procagent.teaching.teacher import teach
from procagent.training.demonstrations import load_demonstrations
from procagent.training.verifier_record import MOST_CLIPS
from procagent_fsm.engine.run import Tracking
from procagent_fsm.formats.task_lookup import load_task
from procagent_runtime.models.profiles import load_profile


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--teach", nargs="+", type=Path, required=True, help="videos, each beside its step file")
    parser.add_argument("--follow", nargs="+", type=Path, required=True, help="other such videos")
    parser.add_argument("--verify", action="store_true")
    parser.add_argument("--profile", default="")
    args = parser.parse_args()
    profile, totals = load_profile(args.profile), Counter[str]()
    with tempfile.TemporaryDirectory() as folder:
        teach(load_takes(args.teach, "", "", ""), "Task", Path(folder), profile, None, MOST_CLIPS if args.verify else 0)
        task = load_task(folder)
        taught, unseen = (load_demonstrations(task.procedure, paths, "") for paths in (args.teach, args.follow))
        with closing(Models(task, profile)) as models:
            for take in unseen:
                assert take.source is not None
                playback = Playback(models, Tracking(), take.source, args.verify)
                events = [event for observation in playback.observations() for event in playback.take(observation)]
                totals.update(count_matches(task.procedure, taught, take, events + playback.run.end()))
                totals["verifier_calls"] += playback.checks
    trust = [round(trust, 2) for trust in task.trust(profile.verifier)]
    print(json.dumps({**f1_scores(totals), **totals, "trust": trust}))


if __name__ == "__main__":
    main()
