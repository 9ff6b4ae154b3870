"""python -m tools.ikea {fit,score,tune,plot} FOLDER, where FOLDER holds gt_segments.json and predictions/."""

import argparse
import itertools
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from pathlib import Path
from statistics import mean

from procagent_fsm.engine.run import TRACKERS, Tracking
from procagent_fsm.formats.task import FIT_FILE, Task
from procagent_fsm.formats.task_lookup import load_task
from procagent_fsm.trackers.belief.tuning import Tuning

from .builds import TASKS, Build, load_builds
from .fitting import FITTED_ON, fit_confusions, fit_task
from .plot import plot
from .scoring import Score, Setup, score

ROOT = Path(__file__).resolve().parents[2]
FOLDS = 5
GRID = {"memory_s": (0.32, 0.5), "habit": (1.0, 2.0), "early": (0.05, 0.1)}
Folds = list[list[tuple[Task, Build]]]


def fitted_tasks(builds: list[Build], confused_on: list[Build]) -> dict[str, Task]:
    confusions, tasks = fit_confusions(confused_on), map(load_task, TASKS.values())
    return {task.procedure.id: replace(task, fit=fit_task(task.procedure, builds, confusions)) for task in tasks}


def make_folds(builds: list[Build]) -> Folds:
    """Each scored build, with a task whose confusions were fitted on the other folds."""
    tests = [build for build in builds if build.is_test]
    folds = []
    for fold in range(FOLDS):
        tasks = fitted_tasks(builds, [build for i, build in enumerate(tests) if i % FOLDS != fold])
        folds.append([(tasks[build.task], build) for build in tests[fold::FOLDS] if build.is_orderly])
    return folds


def score_folds(folds: Folds, recognizers: list[str], setup: Setup) -> list[list[Score]]:
    with ProcessPoolExecutor() as pool:
        jobs = [[pool.submit(score, *pair, name, setup) for pair in fold for name in recognizers] for fold in folds]
        return [[job.result() for job in fold] for fold in jobs]


def figures(folds: list[list[Score]]) -> dict[str, float]:
    scores = list(itertools.chain(*folds))
    return {
        "runs": len(scores),
        "progress": round(mean(s.progress for s in scores), 3),
        "false alarms": round(mean(s.false_alarms for s in scores), 2),
        "early flips caught": round(mean(caught for s in scores for caught in s.caught), 3),
        "verifier calls": round(mean(s.checks for s in scores), 1),
        "check-ins": round(mean(s.check_ins for s in scores), 2),
    }


def tune(folds: Folds, recognizers: list[str], setup: Setup) -> list[list[Score]]:
    """Each fold's scores under the tuning that does best on the other folds."""

    def merit(scores: list[list[Score]]) -> float:
        found = figures(scores)
        return found["progress"] + (found["early flips caught"] - found["false alarms"]) / 2

    tried = []
    for values in itertools.product(*GRID.values()):
        changes = dict(zip(GRID, values, strict=True))
        tried.append(score_folds(folds, recognizers, replace(setup, tuning=Tuning(**changes))))
        print(changes, figures(tried[-1]), flush=True)
    return [max(tried, key=lambda scores: merit(scores[:i] + scores[i + 1 :]))[i] for i in range(FOLDS)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=["fit", "score", "tune", "plot"])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--recognizers", nargs="+", default=list(FITTED_ON))
    parser.add_argument("--tracker", choices=TRACKERS, default="belief")
    parser.add_argument("--strictness", type=float, default=0.5)
    parser.add_argument("--verifier", type=float, default=0.5, help="how often a simulated verifier is right")
    args = parser.parse_args()
    builds = load_builds(args.folder)
    setup = Setup(Tracking(args.tracker, args.strictness), Tuning(), args.verifier)
    if args.job == "fit":
        for name, task in fitted_tasks(builds, [build for build in builds if build.is_test]).items():
            task.fit.write(ROOT / "config/tasks" / name / FIT_FILE)
    elif args.job == "plot":
        task, build = make_folds(builds)[0][0]
        (ROOT / "docs/contribute/tracker-timeline.svg").write_text(plot(task, build, args.recognizers[0]))
    else:
        print(figures((tune if args.job == "tune" else score_folds)(make_folds(builds), args.recognizers, setup)))


if __name__ == "__main__":
    main()
