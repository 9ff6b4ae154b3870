"""The F1 over repetitions, which measures how well a task follows people who did not teach it.

Reports are matched to repetitions by the rule that training uses to judge each step.
"""

from collections import Counter
from collections.abc import Sequence

from procagent.training.demonstrations import Demonstration
from procagent.training.sight import found_in_time, reports_in
from procagent_fsm.model.events import Event, Kind
from procagent_fsm.model.procedure import Procedure


def count_matches(
    procedure: Procedure, taught: Sequence[Demonstration], take: Demonstration, events: Sequence[Event]
) -> Counter[str]:
    """The counts for one followed take, to be summed over takes. Only steps that every teaching take shows are scored.

    Those named `clock_` are of the baseline: a blind clock, which replays the timing of the first teaching take.
    """
    scored = set.intersection(*({stretch.step for stretch in demo.stretches} for demo in taught))
    repetitions = [stretch for stretch in take.stretches if stretch.step in scored]
    reports = [(t_s, step) for t_s, step in reports_in(procedure, events) if step in scored]
    clock = [((one.start_s + one.end_s) / 2, one.step) for one in taught[0].stretches if one.step in scored]
    return Counter(
        takes=1,
        repetitions=len(repetitions),
        reports=len(reports),
        found=found_in_time(reports, repetitions).total(),
        clock_reports=len(clock),
        clock_found=found_in_time(clock, repetitions).total(),
        alarms=sum(event.kind is Kind.ALARM for event in events),
        complete=int(not events[-1].missing),
    )


def f1_scores(totals: Counter[str]) -> dict[str, float]:
    """The F1 of the system and of the blind clock, from the sum of `count_matches`."""

    def f1(found: int, reports: int) -> float:
        return round(2 * found / max(1, totals["repetitions"] + reports), 3)

    return {
        "f1": f1(totals["found"], totals["reports"]),
        "clock_f1": f1(totals["clock_found"], totals["clock_reports"]),
    }
