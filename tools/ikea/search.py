"""Searches for the best settings of each tracker, by the same merit."""

import itertools
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from procagent.evaluation.study.cases import Case
from procagent.evaluation.study.results import Result
from procagent_fsm.trackers.belief.tuning import Tuning

from .trials import Player, VoteSettings, means

FOLDS = 5
BELIEF_GRID = {"memory_s": (0.32, 0.5), "habit": (1.0, 2.0), "early": (0.05, 0.1)}
VOTE_GRID = {
    "stride_s": (0.04, 0.2, 0.6, 1.2),
    "window_s": (0.2, 0.4, 0.8, 1.2, 1.6, 2.4),
    "patience_s": (0.0, 0.3, 0.6, 1.2, 2.4, 3.6, 4.8),
    # The paper's own choices. With ever shorter ones, the simulated user would do the tracking.
    "check_in_s": (0.0, 15.0, 20.0, 25.0),
}


def merit(results: Sequence[Result]) -> float:
    """One number to choose settings by: progress, plus half of the share of mistakes caught less the false alarms."""
    found = means(results)
    return found["progress"] + (found["mistakes_caught"] - found["false_alarms"]) / 2


def tune_belief(cases: Sequence[Case], player: Player) -> list[Result]:
    """Cross-validated results: each fold of builds under the constants that do best on the other folds."""
    tried = []
    for values in itertools.product(*BELIEF_GRID.values()):
        changes = dict(zip(BELIEF_GRID, values, strict=True))
        tried.append(replace(player, tuning=Tuning(**changes)).results(cases))
        print(changes, means(tried[-1]), flush=True)
    builds, chosen = sorted({case.group for case in cases}), []
    for fold in range(FOLDS):
        held_out = builds[fold::FOLDS]
        merits = [merit([result for result in results if result["group"] not in held_out]) for results in tried]
        chosen += [result for result in tried[merits.index(max(merits))] if result["group"] in held_out]
    return chosen


def sweep_vote(cases: Sequence[Case], player: Player) -> VoteSettings:
    """The vote's best settings for these very cases, which can only favour it.

    From the paper's settings, it changes one at a time until no change helps.
    """
    cases = [case for case in cases if not case.ends_early]  # the merit does not count those

    @cache
    def merit_of(vote: VoteSettings) -> float:
        results = replace(player, configuration="paper", vote=vote).results(cases)
        print(vote, f"merit {merit(results):.3f}", means(results), flush=True)
        return merit(results)

    best, before = VoteSettings(), None
    while best != before:
        before = best
        for name, values in VOTE_GRID.items():
            best = max([best, *(replace(best, **{name: value}) for value in values)], key=merit_of)
    return best
