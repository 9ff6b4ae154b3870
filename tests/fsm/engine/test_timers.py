"""Timers beside the work, deadlines, and the person's own timers."""

import pytest

from procagent_agent.routing.timer_requests import timer_request_in
from tests.helpers.desk import WORD, Desk, task_of
from tests.helpers.support import make_task

GLUE = [
    {"id": "glue_it", "evidence": WORD},
    {"id": "let_it_cure", "after": ["glue_it"], "evidence": {"timer_s": 60}},
    {"id": "sand_the_base", "evidence": WORD},
    {"id": "load_it", "after": ["let_it_cure"], "evidence": WORD},
]
CLOSE = task_of(GLUE[0], {"id": "close_it", "deadline": {"after": "glue_it", "within_s": 300}, "evidence": WORD})


def test_a_timer_runs_on_and_blocks_only_what_needs_it():
    desk = Desk(task_of(*GLUE))
    assert "timer for 1 minute. Now sand the base" in desk.say("next")
    desk.wait(20)
    assert "has 40 seconds left" in desk.say("how long is left")
    assert "has 40 seconds left" in desk.say("next") and "not complete" in desk.say("next")
    assert desk.wait(39) == "" and "The time to let it cure is up. Now load it" in desk.wait(2)


def test_a_timer_that_runs_out_during_other_work_does_not_disturb_it_or_undo():
    desk = Desk(task_of(*GLUE[:3], {"id": "dust_it", "evidence": WORD}, GLUE[3]))
    desk.says("next", "next")
    assert desk.wait(61) == "The time to let it cure is up." and desk.step == "dust_it"
    desk.say("undo")
    desk.wait(1)
    assert desk.step == "sand_the_base" and desk.done == {"glue_it": 1, "let_it_cure": 1}


def test_a_timer_starts_again_when_what_it_follows_is_redone():
    desk = Desk(task_of(*GLUE))
    desk.say("next")
    desk.wait(50)
    desk.says("redo the glue", "next")
    assert [countdown.remaining_s for countdown in desk.run.countdowns()] == [60]


def test_in_an_earlier_format_a_timer_still_holds_up_the_steps_after_it():
    desk = Desk(make_task(*GLUE))
    desk.say("next")
    assert desk.step == "let_it_cure" and not desk.run.countdowns()


def test_a_deadline_warns_before_it_passes():
    desk = Desk(CLOSE)
    assert "You have 5 minutes to close it" in desk.say("next")
    assert desk.wait(239) == "" and desk.wait(30) == "You have 1 minute left to close it."
    assert "all done" in desk.say("next")


def test_a_missed_deadline_is_recorded_and_the_run_is_not_complete_until_it_is_redone():
    desk = Desk(CLOSE)
    desk.says("next", "pause")
    assert "time allowed to close it has run out" in desk.wait(301)
    assert "done too late" in desk.says("resume", "next") and not desk.run.outcome
    assert "all done" in desk.says("redo the glue", "yes", "next", "next")
    late = Desk(CLOSE)
    late.say("next"), late.wait(301), late.say("next")
    assert late.report()[-1] == ("close_it", "late") and not late.run.outcome.is_complete


def test_the_person_sets_and_cancels_a_timer():
    desk = Desk(task_of(*GLUE))
    assert desk.say("remind me in two minutes") == "I have set a timer for 2 minutes."
    assert desk.wait(121) == "Your timer for 2 minutes has run out."
    assert "cancelled" in desk.says("set a timer for 5 seconds", "cancel the timer") and desk.wait(6) == ""
    assert "for how long" in desk.say("set a timer") and "24 hours" in desk.say("set a timer for 30 hours")


def test_a_run_does_not_end_by_itself_under_the_persons_timer():
    desk = Desk(task_of(GLUE[0]))
    assert desk.says("set a timer for a minute", "next").endswith("Shall I end the run?")
    assert "stays open" in desk.say("no") and "run out" in desk.wait(61)


@pytest.mark.parametrize(
    ("words", "seconds"),
    [
        ("Can you set a timer for five minutes?", 300),
        ("thirty second timer please", 30),
        ("timer for an hour and a half", 5400),
        ("set a timer for half an hour", 1800),
        ("tell me in 2 minutes and 30 seconds", 150),
        ("start a 10-minute timer", 600),
        ("stop the timer", 0),
    ],
)
def test_a_timer_is_asked_for_in_ordinary_words(words, seconds):
    assert timer_request_in(words).seconds == seconds


@pytest.mark.parametrize(
    "words", ["how long is left on the timer", "don't set a timer for 5 minutes", "it takes 5 minutes"]
)
def test_other_talk_sets_no_timer(words):
    assert timer_request_in(words) is None


def test_redoing_the_glue_does_not_excuse_a_lid_that_went_on_late():
    close = {"id": "close_it", "deadline": {"after": "glue_it", "within_s": 10}, "evidence": WORD}
    desk = Desk(task_of(GLUE[0], close, GLUE[2]))
    desk.say("next"), desk.wait(30), desk.say("next")
    assert "also have to close it again" in desk.say("redo the glue")


def test_the_deadline_of_a_choices_second_way_runs_too():
    tape = {"id": "tape_it", "deadline": {"after": "glue_it", "within_s": 30}, "evidence": WORD}
    desk = Desk(
        task_of(
            GLUE[0], {"id": "clamp_it", "after": ["glue_it"], "evidence": WORD}, tape, one_of=["clamp_it", "tape_it"]
        )
    )
    assert "You have 30 seconds to tape it" in desk.says("next", "skip") and "has run out" in desk.wait(31)
