"""Trials on IKEA ASM, played and scored by the code of `procagent eval`, with more of its settings open."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

from procagent.evaluation.scoring.trial import Trial
from procagent.evaluation.study.cases import Case, cut_cases
from procagent.evaluation.study.ikea import recognized_cases
from procagent.evaluation.study.metered_models import MeteredModels
from procagent.evaluation.study.offline_trial import Conditions, follow
from procagent.evaluation.study.results import Result, pooled, result_of
from procagent.evaluation.study.setups import changed
from procagent.jobs.cache import Memo
from procagent_fsm.trackers.belief.tuning import Tuning
from procagent_runtime.models.profiles import Profile, load_profile

TUNED_ON = ("i3d_dev3", "p3d")  # the recognizers behind the belief's constants and the shipped tasks' confusions
HELD_OUT = "i3d_dev1"


@dataclass(frozen=True)
class VoteSettings:
    """All that can be set in the paper's tracker when it has no verifier. The defaults are the paper's."""

    window_s: float = 1.2
    stride_s: float = 0.6
    patience_s: float = 0.0  # how long a step that is out of order must keep winning before it is believed
    check_in_s: float = 20.0  # 0: never


@dataclass(frozen=True)
class Player:
    """Plays cases with one configuration and one set of settings."""

    configuration: str = "ours"
    conditions: Conditions = field(default_factory=Conditions)
    tuning: Tuning | None = None
    vote: VoteSettings | None = None

    def results(self, cases: Iterable[Case]) -> list[Result]:
        return [result_of(case, self.play(case)) for case in cases]

    def play(self, case: Case) -> Trial:
        profile, task = _profile(self.configuration), case.task
        if vote := self.vote:
            proposer = {"window_s": vote.window_s, "stride_s": vote.stride_s}
            profile = changed(profile, proposer=proposer, tracking={"check_in_s": vote.check_in_s})
            watching = replace(task.procedure.watching, patience_s=vote.patience_s)
            task = replace(task, procedure=replace(task.procedure, watching=watching))
        return follow(case, MeteredModels(task, profile, Memo()), self.conditions, None, [], self.tuning)


@cache
def _profile(configuration: str) -> Profile:
    return load_profile(f"cpu+{configuration}")


def whole_builds(root: Path, recognizers: Sequence[str]) -> list[Case]:
    """The test builds through each recognizer. Whichever is scored, the confusions are those of `TUNED_ON`."""
    scored, fitted_on = ([root / "predictions" / name for name in names] for names in (recognizers, TUNED_ON))
    return recognized_cases(root, False, scored, fitted_on)


def with_cuts(cases: Sequence[Case]) -> list[Case]:
    return [*cases, *(cut for case in cases for cut in cut_cases(case))]


def means(results: Sequence[Result]) -> dict[str, float]:
    return {name: found["mean"] for name, found in pooled(results, "figures").items()}
