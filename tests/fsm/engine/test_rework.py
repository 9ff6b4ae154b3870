"""Taking a step back, by word and by sight."""

import pytest

from procagent_fsm.model.events import Kind
from tests.helpers.desk import WORD, Desk, task_of
from tests.helpers.support import LEG, Bench

COVER = task_of(
    {"id": "fit_the_cover", "evidence": WORD},
    {"id": "fit_the_clip", "after": ["fit_the_cover"], "evidence": WORD},
    {"id": "stick_on_the_label", "after": ["fit_the_clip"], "evidence": WORD},
    {"id": "measure_the_gap", "after": ["stick_on_the_label"], "evidence": {"number": "mm", "at_most": 1}},
    {"id": "pack_it", "after": ["measure_the_gap"], "evidence": WORD},
)


def covered():
    desk = Desk(COVER)
    desk.says("next", "next", "next", "0.5 mm")
    return desk


@pytest.mark.parametrize(
    "words",
    [
        "I took the cover off again",
        "Oops, I've removed the cover.",
        "the cover came off",
        "I need to redo the cover",
        "it didn't fit so I took the cover off",
    ],
)
def test_a_step_is_taken_back_by_word_and_a_measurement_that_rests_on_it_is_reopened(words):
    said = (desk := covered()).say(words)
    assert "taken back the step to fit the cover" in said and "measure the gap again" in said
    assert said.endswith("The step to fit the clip came after it. Have you taken that back too?")
    assert set(desk.done) == {"fit_the_clip", "stick_on_the_label"}


@pytest.mark.parametrize(
    "words",
    [
        "Should I take the cover off?",
        "I took my gloves off",
        "I didn't take the cover off",
        "I did not remove the cover",
        "I never took the cover off",
        "the cover didn't come off",
        "I don't need to redo the cover",
    ],
)
def test_other_talk_takes_nothing_back(words):
    (desk := covered()).say(words)
    assert desk.done == covered().done


def test_what_stands_is_kept_with_all_that_rests_on_it_and_the_record_has_both_attempts():
    (desk := covered()).say("I took the cover off")
    assert "Now fit the cover" in desk.say("no") and "Now measure the gap" in desk.say("next")
    assert "all done" in desk.says("0.4", "next")
    report = desk.report()
    assert [row for row in report if row[0] == "fit_the_cover"] == [
        ("fit_the_cover", "taken_back"),
        ("fit_the_cover", "told"),
    ]
    assert [row[1:] for row in report if row[0] == "measure_the_gap"] == [("taken_back", "0.5 mm"), ("told", "0.4 mm")]
    assert desk.run.outcome.is_complete and not desk.run.outcome.out_of_order


def test_each_yes_leads_to_the_next_step_that_rested_on_it():
    (desk := covered()).say("I took the cover off")
    assert "stick on the label came after it" in desk.say("yes")
    assert "Now fit the cover" in desk.say("I have") and desk.done == {}


def test_a_second_removal_reopens_the_measurement_again():
    (desk := covered()).says("I took the cover off", "no", "next", "0.4")
    assert "measure the gap again" in desk.say("I took the cover off")


def test_undo_puts_back_the_step_and_its_value():
    before = (desk := covered()).run.state()
    desk.says("I took the cover off", "undo")
    assert (desk.run.state().steps, desk.run.state().values) == (before.steps, before.values)
    assert not [row for row in desk.report() if row[1] == "taken_back"]


def test_a_removal_that_is_a_step_of_its_own_is_progress():
    desk = Desk(task_of({"id": "remove_the_cover", "evidence": WORD}, {"id": "fit_the_cover", "evidence": WORD}))
    desk.say("I removed the cover")
    assert desk.done == {"remove_the_cover": 1}


@pytest.mark.parametrize("tracker", ["belief", "vote"])
def test_repetitions_are_taken_back_from_the_last_and_counted_anew(tracker):
    bench = Bench("lack_side_table", tracker).show(*LEG * 3, ("", 5)).do("take_back", "align_and_spin", 2)
    assert bench.counts["align_and_spin"] == 1
    assert bench.show(*LEG, ("", 5)).counts["align_and_spin"] == 2 and not bench.alarms


@pytest.mark.parametrize("tracker", ["belief", "vote"])
def test_a_removal_is_seen_once_it_has_lasted(tracker):
    steps = [
        {"id": "base"},
        {"id": "cover", "after": ["base"]},
        {"id": "lift", "undoes": "cover"},
        {"id": "box", "after": ["cover"]},
    ]
    bench = Bench(task_of(*steps), tracker).show(("base", 6), ("cover", 6), ("lift", 1), ("", 3))
    assert bench.counts == {"base": 1, "cover": 1}
    assert bench.show(("lift", 6)).counts == {"base": 1} and len(bench.of(Kind.TAKEN_BACK)) == 1
    bench.show(("cover", 6), ("box", 6), ("", 30))
    assert bench.run.outcome.is_complete and not bench.alarms


def test_a_step_stays_in_doubt_until_they_say_whether_it_came_off_too():
    (desk := covered()).run.take_back("fit_the_cover")
    desk.run.correct("fit_the_cover", 1)
    assert desk.run.state().question.step == "fit_the_clip" and desk.run.gate().steps == ()
    again = Desk(COVER).run
    again.restore(desk.run.saved(), 0.0)
    again.tick(0.0)
    assert again.state().question.kind is Kind.REWORK
    again.answer(0, False)
    assert again.gate().steps == ("measure_the_gap",)
