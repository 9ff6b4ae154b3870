"""The steps of a run's report, with their titles and their times from the run's start."""

from dataclasses import dataclass

from procagent_fsm.model.events import DONE

from .run_record import RunRecord, RunRow
from .wording import step_titles

DONE_BASES = frozenset(basis.name.lower() for basis in DONE)


@dataclass(frozen=True)
class TimedStep:
    """One row of the report. Its times are seconds from the run's start."""

    step: str
    title: str
    basis: str
    began_s: float | None
    done_s: float | None
    duration_s: float | None  # None if it was not done, or was only claimed afterwards
    value: str


def timed_steps(record: RunRecord) -> list[TimedStep]:
    row, titles = record.row, step_titles(record)
    steps = []
    for one in row.report:
        duration_s = None
        if one.basis in DONE_BASES and one.began_s is not None and one.done_s is not None and one.done_s > one.began_s:
            duration_s = round(one.done_s - one.began_s, 3)
        began_s, done_s = row.since_start_s(one.began_s), row.since_start_s(one.done_s)
        steps.append(TimedStep(one.step, titles[one.step], one.basis, began_s, done_s, duration_s, one.value))
    return steps


def run_duration_s(row: RunRow) -> float | None:
    """From start to end by the wall clock, with any pauses and interruptions."""
    return None if row.ended_at is None else round(max(0.0, row.ended_at - row.started_at), 3)
