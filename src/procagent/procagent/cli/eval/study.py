"""Runs a study and prints its summary, for `eval run` and `eval ikea`."""

from collections.abc import Callable
from dataclasses import asdict
from typing import TYPE_CHECKING

from procagent.jobs.cache import Memo
from procagent_fsm.engine.run import Tracking
from procagent_perception.sources.source import Source
from procagent_runtime.errors import InputError

from .options import StudyOptions
from .table import print_results

if TYPE_CHECKING:
    from procagent.evaluation.study.cases import Case

HEADLINES = (
    "state_accuracy",
    "sequence_adherence",
    "decisions_right",
    "progress",
    "false_alarms",
    "questions",
    "verifier_calls",
)


def run_and_report(
    options: StudyOptions, subject: str, find_cases: Callable[[Memo], list["Case"]], caveat: str
) -> None:
    from procagent.evaluation.study import report
    from procagent.evaluation.study.cases import cut_cases
    from procagent.evaluation.study.offline_trial import Conditions
    from procagent.evaluation.study.questions import read_questions
    from procagent.evaluation.study.runner import PlayLive, Study, run_study
    from procagent.evaluation.study.setups import chosen_setups, language_model, names_in

    setups = chosen_setups(options.profile, options.configs, options.agents, options.sweep)
    judges = [language_model(name, setups[0].profile.agent) for name in names_in(options.judges)]
    Tracking(strictness=options.strictness)  # refuses a bad value before the slow work
    conditions = Conditions(not options.no_user, options.simulate_verifier, options.strictness)
    bank = read_questions(options.questions)
    play_live: PlayLive | None = None
    if options.live and (options.agents or options.sweep or options.simulate_verifier):
        raise InputError(
            "--live runs a profile as it is, so it goes with none of --agents, --sweep and --simulate-verifier"
        )
    memo = report.open_output(options.output, subject)
    cases = find_cases(memo)
    sources = [case.given for case in cases if isinstance(case.given, Source)]
    if options.live:
        if len(sources) < len(cases):
            raise InputError("--live needs recordings; a step file has no pictures to play")
        from procagent.nodes import study

        play_live = study.play_live
    if (judges or options.agents) and (not sources or options.ask == 0):
        raise InputError("--agents and --judges are about answers, so they need recordings and questions")
    if options.mistakes:
        cases += [cut for case in cases for cut in cut_cases(case)]
    ask = len(bank) if options.ask is None else options.ask
    entries = run_study(Study(cases, setups, conditions, bank, ask, judges, play_live), memo)
    rendered = any(source.is_rendered() for source in sources)
    facts = asdict(conditions) | {"live": options.live, "filmed": bool(sources), "rendered": rendered, "caveat": caveat}
    report.write_study(options.output, entries, facts)
    rows = report.summary_rows(entries)
    cells = [
        {"": row["configuration"]}
        | {report.MEASURES[n][0]: report.shown(n, row[n]) if n in row else "" for n in HEADLINES}
        for row in rows
    ]
    print_results(rows, cells, options.output, options.as_json)
