"""The summary of many runs."""

from procagent_fsm.records.run_record import Entry, ReportRow
from procagent_fsm.records.store import RunFilter
from procagent_fsm.records.summary import Common, StepTimes, summarize
from tests.helpers.records import add_run, mistake, question


def test_the_share_right_first_time_is_of_runs_that_the_person_ended(station):
    for outcome in ("completed", "incomplete", "cancelled", "failed", None):
        add_run(station, str(outcome), outcome=outcome)
    add_run(station, "mended", mistake(), played="take.mp4")
    add_run(station, "other", task="other", outcome=None)
    busiest, other = summarize(station, RunFilter())
    assert (busiest.runs, busiest.played, busiest.judged, busiest.share_right_first_time) == (6, 1, 4, 0.25)
    assert (other.task, other.share_right_first_time) == ("other", None)


def test_steps_are_timed_only_when_begun_and_done_and_the_slowest_is_first(station):
    untimed = (ReportRow("bolt", "told", 9, 9), ReportRow("bolt", "taken_back", 1, 900), ReportRow("bolt", "missing"))
    for seconds in (10, 20, 30, 40, 500):
        timed = (ReportRow("gone", "seen", 1, 3), ReportRow("bolt", "told", 5, 5 + seconds))
        add_run(station, str(seconds), report=timed + untimed)
    [summary] = summarize(station, RunFilter())
    assert summary.steps == (
        StepTimes("bolt", "tighten the bolt", 5, 30, 20, 40, 500),
        StepTimes("gone", "gone", 5, 2, 2, 2, 2),
    )


def test_like_things_are_counted_together(station):
    low, high = (Entry("value_rejected", "bolt", {"value": value}) for value in ("2 Nm", "30 Nm"))
    add_run(station, "a", low, high, question("whats  next"), question("Why?"), Entry("taken_back", "seal"), at=1)
    add_run(station, "b", mistake(), low, question("What's next?"), at=2)
    [summary] = summarize(station, RunFilter())
    assert summary.mistakes == (
        Common("Value not accepted: tighten the bolt", "bolt", 3, 2),
        Common("Mistake: tighten the bolt, before: fit the seal", "bolt", 1, 1),
    )
    assert summary.rework == (Common("Taken off again: fit the seal", "seal", 1, 1),)
    assert summarize(station, RunFilter(), most=1)[0].questions == (Common("What's next?", "seal", 2, 2),)
