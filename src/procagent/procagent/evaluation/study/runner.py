"""Runs a study: every setup over every case. What is finished is kept, so the same command resumes."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import partial
from typing import Any

from procagent.evaluation.scoring.estimates import estimate
from procagent.evaluation.scoring.trial import Question, Trial
from procagent.jobs.cache import Memo, code_fingerprint
from procagent.jobs.progress import progress
from procagent_perception.sources.source import Source
from procagent_runtime.models.profiles import ChatSettings

from .cases import Case
from .judges import RUBRICS, Exchange, judge_all
from .metered_models import MeteredModels
from .offline_agent import OfflineAgent
from .offline_trial import Conditions, follow
from .questions import Timetable, timetables
from .results import Result, pooled, result_of, routing_f1
from .setups import Setup

FORMAT = 1
PlayLive = Callable[[Case, Setup, Conditions, Timetable], Trial]


@dataclass(frozen=True)
class Study:
    """All that one `procagent eval` command is to play and judge."""

    cases: Sequence[Case]
    setups: Sequence[Setup]
    conditions: Conditions
    questions: Sequence[Question]
    ask: int  # how many questions each setup gets
    judges: Sequence[ChatSettings] = ()
    play_live: PlayLive | None = None


class OfflinePlayer:
    """Plays trials without ROS. It holds the models of one setup and task at a time: a small machine fits no more."""

    def __init__(self, memo: Memo) -> None:
        self._memo, self._stack = memo, ExitStack()
        self._held: object = None
        self._agent: OfflineAgent | None = None

    def play(self, case: Case, setup: Setup, conditions: Conditions, due: Timetable) -> Trial:
        if self._held != (setup, case.task):
            self.close()
            self._models = self._stack.enter_context(closing(MeteredModels(case.task, setup.profile, self._memo)))
            self._held, self._agent = (setup, case.task), None
        if due and not self._agent:
            self._agent = self._stack.enter_context(closing(OfflineAgent(self._models)))
        return follow(case, self._models, conditions, self._agent, due)

    def close(self) -> None:
        self._stack.close()


def run_study(study: Study, memo: Memo) -> list[dict[str, Any]]:
    """Play and score the study. Returns report.json's entry for each setup."""
    filmed = [case for case in study.cases if isinstance(case.given, Source)]
    tables = timetables(study.questions, study.ask, [case.length_s for case in filmed])
    due = {case.name: table for case, table in zip(filmed, tables, strict=True)}
    results: dict[str, list[Result]] = {setup.name: [] for setup in study.setups}
    trials = [(setup, case) for setup in study.setups for case in study.cases]
    code = code_fingerprint(
        "procagent", "procagent_agent", "procagent_fsm", "procagent_perception", "procagent_runtime"
    )
    with closing(OfflinePlayer(memo)) as player:

        def play(case: Case, setup: Setup, table: Timetable) -> Result:
            return result_of(case, (study.play_live or player.play)(case, setup, study.conditions, table))

        for setup, case in progress(trials, "trials", len(trials)):
            table = due.get(case.name, []) if setup.about else []  # the sweep changes no answer
            key = (code, case.key, setup.profile, study.conditions, table, bool(study.play_live))
            results[setup.name].append(memo.data(key, partial(play, case, setup, table)))
            if results[setup.name][-1]["failures"]:
                memo.forget_data(key)  # so that resuming tries it again
    entries = [_entry(setup, results[setup.name]) for setup in study.setups]
    for judge in study.judges:
        _add_marks(entries, judge, memo)
    return entries


def _entry(setup: Setup, results: list[Result]) -> dict[str, Any]:
    profile, f1 = setup.profile, routing_f1(results)
    return {
        "name": setup.name,
        "about": setup.about,
        "models": {"verifier": profile.verifier.model.name, "agent": profile.agent.model.name},
        "figures": pooled(results, "figures") | ({"routing_f1": f1} if f1 else {}),
        "costs": pooled(results, "costs"),
        "failures": sum(result["failures"] for result in results),
        "judges": [],
        "trials": results,
    }


def _add_marks(entries: list[dict[str, Any]], judge: ChatSettings, memo: Memo) -> None:
    def exchange(answer: dict[str, Any]) -> Exchange:
        return Exchange(answer["facts"], answer["question"], answer["answer"])

    answers = [[answer for trial in entry["trials"] for answer in trial["answers"]] for entry in entries]
    marks, agreement = judge_all(judge, [exchange(answer) for own in answers for answer in own], memo)
    for entry, given in zip(entries, answers, strict=True):
        own = [answer for answer in given if exchange(answer) in marks]
        for answer in own:
            answer.setdefault("marks", {})[judge.model.name] = marks[exchange(answer)]
        if own:
            scores = {name: estimate((a["question"], [marks[exchange(a)][name]]) for a in own) for name in RUBRICS}
            entry["judges"].append({"model": judge.model.name, "agreement": agreement, "marks": scores})
