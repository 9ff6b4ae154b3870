"""Prints a JSON line for each number of runs: what is found by sight in unseen takes, and the words that are needed."""

import argparse
import json
import tempfile
from pathlib import Path

from procagent.learning import proposals
from procagent.learning.learner import LEAST_RUNS
from procagent.teaching.documents.teacher import Fitting, teach
from procagent_fsm.formats.task_lookup import load_task
from procagent_fsm.records.store import StationRecords
from procagent_runtime.models.profiles import load_profile

from .simulation import followed, keep_run, true_pieces

SIDES = [f"{part}_{side}" for part in ("knuckles", "thumb", "fingertips", "wrist") for side in ("left", "right")]
KNOT = ["reach_with_left_hand", "make_c_loop", "reach_for_suture_right_hand", "pull_suture_both_hands"]
# For each document here, the label that the takes give each of its steps.
LABELS = {
    "handwash": ["palms", "back_of_hand_left", "back_of_hand_right", "fingers_interlaced", *SIDES],
    "knots": ["reach_for_needle", *KNOT, "reach_for_suture_right_hand", *KNOT, "drop_suture_and_move_to_end"],
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("procedure", choices=LABELS)
    parser.add_argument("--runs", nargs="+", type=Path, required=True, help="videos, each beside its step file")
    parser.add_argument("--unseen", nargs="+", type=Path, required=True, help="other such videos")
    parser.add_argument("--at", nargs="+", type=int, help="the numbers of runs to measure at; by default each")
    parser.add_argument("--profile", default="")
    args = parser.parse_args()
    profile = load_profile(args.profile)
    with tempfile.TemporaryDirectory() as scratch:
        folder, records = Path(scratch, "task"), StationRecords(Path(scratch, "records"))
        teach(Path(__file__).with_name(f"{args.procedure}.md"), "", folder, False, Fitting((), profile, None, 0))
        task = load_task(folder)
        truth = {video: true_pieces(video, LABELS[args.procedure], task) for video in (*args.runs, *args.unseen)}
        unseen = {video: truth[video][0] for video in args.unseen}
        for count in range(len(args.runs) + 1):
            if count:
                keep_run(records, task, args.runs[count - 1], truth[args.runs[count - 1]][0], profile, 100 + count)
            if args.at and count not in args.at:
                continue
            is_offered = count >= LEAST_RUNS and not proposals.propose(records, task, profile, None, 0).refusal
            if is_offered:
                proposals.accept(records, task)
            fitted = load_task(folder)
            line = {"procedure": args.procedure, "runs": count, **followed(fitted, profile, unseen)}
            line["steps_by_sight"] = sum(step.is_watched for step in fitted.procedure.steps)
            line["unwritten"] = sum(truth[video][1] for video in unseen)
            print(json.dumps(line), flush=True)
            if is_offered:
                proposals.go_back(fitted)  # so that every run is done on the word


if __name__ == "__main__":
    main()
