"""The command line of the IKEA ASM tools. FOLDER holds gt_segments.json and predictions/.

score  prints the measures of one configuration
tune   the same, with three of the belief's constants chosen by cross-validation
sweep  finds the best settings of the paper's vote
fit    writes the shipped LACK tasks' fit.yaml
plot   draws the timeline in docs/contribute/tracker.md
"""

import argparse
import json
from pathlib import Path

from procagent.evaluation.study.offline_trial import Conditions
from procagent.evaluation.study.results import pooled
from procagent_fsm.formats.task import FIT_FILE

from .fit import shipped_fits
from .plot import plot
from .search import sweep_vote, tune_belief
from .trials import HELD_OUT, TUNED_ON, Player, VoteSettings, whole_builds, with_cuts

ROOT = Path(__file__).resolve().parents[2]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        "python -m tools.ikea", None, __doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("job", choices=["score", "tune", "sweep", "fit", "plot"])
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("--recognizers", nargs="+", help=f"default: {HELD_OUT}; to tune or plot, {' '.join(TUNED_ON)}")
    parser.add_argument("--config", default="ours", help="a configuration, as for `procagent eval`")
    parser.add_argument(
        "--vote", nargs=4, type=float, metavar=("WINDOW", "STRIDE", "PATIENCE", "CHECK_IN"), help="in s"
    )
    parser.add_argument("--strictness", type=float, default=0.5)
    parser.add_argument("--simulate-verifier", type=float, help="how often it is right")
    parser.add_argument("--no-user", action="store_true", help="leave the system's questions unanswered")
    return parser.parse_args()


def main() -> None:
    args = parse_arguments()
    if args.job == "fit":
        for name, fit in shipped_fits(args.folder).items():
            fit.write(ROOT / "config/tasks" / name / FIT_FILE)
        return
    recognizers = args.recognizers or (TUNED_ON if args.job in ("tune", "plot") else [HELD_OUT])
    builds = whole_builds(args.folder, recognizers)
    conditions = Conditions(not args.no_user, args.simulate_verifier, args.strictness)
    player = Player(args.config, conditions, vote=VoteSettings(*args.vote) if args.vote else None)
    if args.job == "plot":
        (ROOT / "docs/contribute/tracker-timeline.svg").write_text(plot(builds[0], recognizers[0]))
    elif args.job == "sweep":
        print("best:", sweep_vote(with_cuts(builds), player))
    else:
        results = tune_belief(with_cuts(builds), player) if args.job == "tune" else player.results(with_cuts(builds))
        for name, found in pooled(results, "figures").items():
            print(json.dumps({"measure": name, **found}))


if __name__ == "__main__":
    main()
