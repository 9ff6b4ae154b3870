"""Answers, corrections and controls."""

import pytest

from procagent_fsm.formats.fit import Duration, Fit
from procagent_fsm.model.events import Kind
from procagent_fsm.model.refusal import Refused
from tests.helpers.support import FLIP, LEG, Bench, chain, make_task

pytestmark = pytest.mark.parametrize("tracker", ["belief", "vote"])
ABCDE = make_task(*chain("a", "b", "c", "d", "e", repeatable=True))


def answer_truthfully(bench, truth):
    asked = 0
    while bench.run.state().question_id:
        question = bench.of(Kind.REVIEW)[-1]
        bench.do("answer", question.question_id, truth.get(question.step, 0) >= question.number)
        asked += 1
    return asked


def test_yes_logs_the_mistake_and_holds_until_it_is_put_right(tracker):
    bench = Bench("lack_side_table", tracker).show(*LEG * 2, *FLIP).do("answer", 0, True)
    assert [event.step for event in bench.of(Kind.MISTAKE)] == ["flip_table"]
    bench.show(("", 3), *FLIP, *LEG)  # turning it back is no second mistake
    assert "flip_table" not in bench.counts and not bench.of(Kind.PUT_RIGHT)
    bench.show(*LEG, *FLIP).do("end")
    assert len(bench.alarms) == len(bench.of(Kind.PUT_RIGHT)) == 1
    assert (bench.run.outcome.missed, bench.run.outcome.out_of_order) == ((), ("flip_table",))


def test_going_on_after_yes_is_not_nagged_and_the_skip_stands(tracker):
    bench = Bench(ABCDE, tracker).show(("a", 8), ("c", 6)).do("answer", 0, True).show(("c", 3), ("d", 8), ("e", 8))
    assert len(bench.alarms) == 1
    assert bench.report() == [("a", "SEEN"), ("c", "SEEN"), ("d", "SEEN"), ("e", "SEEN"), ("b", "SKIPPED")]


def test_no_keeps_the_state_and_tracking_goes_on(tracker):
    bench = Bench("lack_side_table", tracker).show(*LEG * 2, *FLIP).do("answer", 0, False).show(("flip_table", 3))
    assert bench.counts == {"pick_up_leg": 2, "align_and_spin": 2} and bench.of(Kind.DISMISSED)
    bench.show(*LEG * 2, *FLIP).do("end")
    assert len(bench.alarms) == 1 and bench.run.outcome.missed == bench.run.outcome.out_of_order == ()


@pytest.mark.parametrize("answer_late", [False, True])
def test_no_can_also_mean_that_the_step_went_unseen(tracker, answer_late):
    bench = Bench(ABCDE, tracker).show(("a", 8), ("c", 6), *[("d", 5)] * answer_late)
    bench.do("answer", 0, False).show(("d", 8), ("e", 8))
    assert len(bench.alarms) == 1
    assert bench.report() == [("a", "SEEN"), ("b", "TOLD"), ("c", "SEEN"), ("d", "SEEN"), ("e", "SEEN")]


def test_one_no_does_not_switch_detection_off(tracker):
    bench = Bench(ABCDE, tracker).show(("c", 8)).do("answer", 0, False).show(("a", 8), ("b", 8), ("c", 8), ("e", 12))
    assert bench.alarms == [("c", ("a", "b")), ("e", ("d",))]


def test_silence_carries_on_and_a_late_answer_is_refused(tracker):
    bench = Bench(ABCDE, tracker).show(("a", 8), ("c", 12), ("d", 15), ("", 18))
    assert bench.counts == {"a": 1, "c": 1, "d": 1}
    with pytest.raises(Refused, match="no longer open"):
        bench.do("answer", bench.of(Kind.ALARM)[0].question_id, True)


@pytest.mark.parametrize("legs", range(5))
def test_a_correction_finds_any_count_in_a_few_questions(tracker, legs):
    bench = Bench("lack_coffee_table", tracker).show(*LEG * 2).do("correct")
    assert answer_truthfully(bench, {"align_and_spin": legs}) <= (4 if legs == 2 else 3)  # it least expects to be right
    assert bench.counts.get("align_and_spin", 0) == legs and bench.of(Kind.CORRECTED)


@pytest.mark.parametrize(("done", "most"), [(8, 4), (12, 4), (25, 9)])  # it expects to be wrong by little
def test_a_correction_of_a_long_task_takes_few_questions(tracker, done, most):
    names = [f"s{i}" for i in range(32)]
    bench = Bench(make_task(*chain(*names)), tracker).show(*((name, 6) for name in names[:10])).do("correct")
    truth = dict.fromkeys(names[:done], 1)
    assert answer_truthfully(bench, truth) <= most
    assert bench.counts == truth


def test_a_stated_count_is_taken_and_tracking_goes_on_from_it(tracker):
    bench = Bench("lack_side_table", tracker).show(*LEG, ("", 6)).do("correct", "align_and_spin", 3).show(*LEG, *FLIP)
    assert not bench.alarms
    assert [basis for step, basis in bench.report() if step == "align_and_spin"] == ["SEEN", "TOLD", "TOLD", "SEEN"]


def test_a_stated_count_clears_an_alarm(tracker):
    bench = Bench("lack_side_table", tracker).show(*LEG * 2, *FLIP).do("correct", "align_and_spin", 4).do("end")
    assert bench.run.outcome.missed == bench.run.outcome.out_of_order == ()


@pytest.mark.parametrize(("step", "count"), [("polish", 1), ("align_and_spin", 5)])
def test_an_impossible_claim_is_refused(tracker, step, count):
    with pytest.raises(Refused):
        Bench("lack_side_table", tracker).do("correct", step, count)


def test_it_checks_in_once_and_no_starts_a_correction(tracker):
    task = make_task(*chain("a", "b"), fit=Fit(durations={"a": Duration(median_s=30, spread=0.2)}))
    bench = Bench(task, tracker).show(("a", 19))
    while not bench.of(Kind.CHECK_IN):
        bench.show(("a", 2))
    assert bench.t_s < 25 if tracker == "vote" else 45 < bench.t_s < 90
    bench.do("answer", 0, False)
    assert answer_truthfully(bench, {"a": 1}) >= 1
    assert len(bench.show(("a", 100)).of(Kind.CHECK_IN)) == 1


def test_an_undone_step_is_not_counted_again_at_once(tracker):
    bench = Bench(ABCDE, tracker).show(("a", 8), ("b", 4)).do("undo").show(("b", 2))
    assert bench.counts == {"a": 1}
    assert bench.show(("", 4), ("b", 8)).counts == {"a": 1, "b": 1}
    with pytest.raises(Refused, match="nothing to undo"):
        bench.do("undo").do("undo").do("undo")


def test_nothing_counts_and_nothing_is_asked_while_paused(tracker):
    bench = Bench(ABCDE, tracker).show(("a", 8)).do("pause").show(("d", 200))
    assert bench.run.state().paused and bench.events[-1].kind is Kind.PAUSED
    assert bench.do("resume").show(("b", 8)).counts == {"a": 1, "b": 1}


@pytest.mark.parametrize("first_answer", [True, False])
def test_an_answer_does_not_excuse_the_same_step_later_on(tracker, first_answer):
    bench = Bench("lack_side_table", tracker).show(*LEG, *FLIP).do("answer", 0, first_answer)
    bench.show(("", 2), *LEG * 2, *FLIP)
    if tracker == "vote" and first_answer:
        assert "flip_table" not in bench.counts  # the paper holds the state until it is put right
    else:
        assert bench.alarms[1:] == [("flip_table", ("pick_up_leg", "align_and_spin"))]
    assert not bench.of(Kind.PUT_RIGHT)


def test_the_run_waits_for_a_mistake_to_be_mended(tracker):
    bench = Bench(ABCDE, tracker).show(("a", 8), ("b", 8), ("d", 8), ("e", 8), ("", 8)).do("answer", 0, True)
    assert not bench.show(("", 40)).run.outcome
    assert bench.show(("c", 8), ("", 30)).of(Kind.PUT_RIGHT) and bench.run.outcome.missed == ()


@pytest.mark.parametrize("claim", [("align_and_spin", 2), ("flip_table", 1)])
def test_admitting_it_in_other_words_counts_as_yes(tracker, claim):
    bench = Bench("lack_side_table", tracker).show(*LEG * 2, *FLIP).do("correct", *claim)
    assert bench.of(Kind.MISTAKE) and "flip_table" not in bench.counts


def test_three_are_done_while_the_fourth_is_in_hand(tracker):
    bench = Bench("lack_side_table", tracker).show(*LEG * 4).do("correct", "align_and_spin", 3).show(*FLIP)
    assert bench.counts["align_and_spin"] == 4 and not bench.alarms


def test_a_claim_that_breaks_a_guard_is_asked_about(tracker):
    bench = Bench("lack_side_table", tracker).show(*LEG * 2).do("correct", "flip_table", 1)
    assert len(bench.alarms) == 1 and bench.counts["align_and_spin"] == 2
    assert bench.do("answer", 0, False).counts == {"pick_up_leg": 4, "align_and_spin": 4, "flip_table": 1}


def test_denying_one_step_leaves_the_others_that_were_seen(tracker):
    bench = Bench(ABCDE, tracker).show(("a", 8), ("b", 8), ("c", 8)).do("correct", "a", 0)
    assert bench.counts == {"b": 1, "c": 1} and bench.of(Kind.MISTAKE)[0].missing == ("a",)


def test_an_unanswered_correction_loses_nothing(tracker):
    bench = Bench("lack_side_table", tracker).show(*LEG).do("correct").show(*LEG * 3, *FLIP)
    assert bench.counts["align_and_spin"] == 4 and not bench.alarms


@pytest.mark.parametrize("slip", [True, False])
def test_undo_takes_back_an_answer_and_asks_again(tracker, slip):
    bench = Bench("lack_side_table", tracker).show(*LEG * 2, *FLIP)
    before = bench.counts
    assert bench.do("answer", 0, slip).do("undo").counts == before and len(bench.alarms) == 2
    bench.do("answer", 0, False).show(*LEG * 2, *FLIP).do("end")
    assert bench.run.outcome.out_of_order == ()


def test_a_skip_is_not_asked_about_and_is_reported_as_skipped(tracker):
    bench = Bench("lack_side_table", tracker).show(*LEG * 3).do("next").do("skip").show(*FLIP)
    assert (bench.alarms, bench.counts) == ([], {"pick_up_leg": 3, "align_and_spin": 3, "flip_table": 1})
    assert [basis for _, basis in bench.report()] == ["SEEN"] * 6 + ["SKIPPED"] * 2 + ["SEEN"]


def test_after_a_restart_it_counts_from_nothing_and_asks_again(tracker):
    bench = Bench("lack_side_table", tracker).show(*LEG * 2, *FLIP).do("answer", 0, True).do("restart")
    assert bench.counts == {}
    assert len(bench.show(("", 5), *LEG * 2, *FLIP).alarms) == 2


def test_skip_leaves_out_what_is_owed_and_a_later_count_keeps_the_skip(tracker):
    bench = Bench("lack_coffee_table", tracker).show(*LEG * 2, *FLIP).do("next").do("skip")
    assert bench.of(Kind.STEP_SKIPPED)[-1].step == "align_and_spin"
    legs = bench.do("correct", "align_and_spin", 3).run.state().of("align_and_spin")
    assert (legs.done, legs.left_out) == (3, 1)
    legs = bench.do("correct", "align_and_spin", 4).run.state().of("align_and_spin")
    assert (legs.done, legs.left_out) == (4, 0)


def test_undo_after_next_only_takes_the_step_up_again(tracker):
    assert Bench("lack_side_table", tracker).show(*LEG).do("next").do("undo").run.state().in_hand == "align_and_spin"


def test_a_step_stays_done_once_they_have_said_so_or_been_told_to_do_the_next(tracker):
    told = Bench(make_task(*chain("a", "b")), tracker).show(("a", 8)).do("next").show(("a", 8))
    word = {"id": "b", "after": ["a"], "evidence": {"word": True}}
    moved_on = Bench(make_task({"id": "a"}, word), tracker).show(("a", 8), ("", 5), ("a", 8)).do("next")
    assert [event.step for event in told.of(Kind.STEP_DONE)] == ["a"]
    assert [event.step for event in moved_on.of(Kind.STEP_DONE)] == ["a", "b"]
