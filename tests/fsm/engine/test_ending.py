"""A run never ends or advances by accident."""

import pytest

from procagent_fsm.formats.task_lookup import load_task
from tests.helpers.desk import WORD, Desk, task_of
from tests.helpers.support import FLIP, LEG

TABLE = load_task("lack_side_table")


@pytest.mark.parametrize("tracker", ["belief", "vote"])
def test_an_unanswered_alarm_leaves_the_run_open_and_says_what_is_missing(tracker):
    desk = Desk(TABLE, tracker=tracker)
    said = desk.show(*LEG * 2, *FLIP, ("", 400))
    assert said.count("You still have to screw in a leg 2 more times. The run stays open") == 1
    assert not desk.run.outcome and "2 of 4 times" in desk.say("stop")


@pytest.mark.parametrize("tracker", ["belief", "vote"])
@pytest.mark.parametrize("pause_s", [0, 6])
def test_a_no_to_an_alarm_does_not_end_the_run(tracker, pause_s):
    desk = Desk(TABLE, tracker=tracker)
    assert "Is that right?" in desk.show(*LEG * 2, *FLIP, ("", pause_s))
    desk.say("no")
    desk.show(*FLIP, ("", 400))
    assert not desk.run.outcome


def test_a_run_that_rests_on_a_no_asks_whether_to_end():
    desk = Desk(task_of({"id": "a"}, {"id": "b", "after": ["a"]}, {"id": "c", "after": ["b"]}))
    desk.show(("b", 8), ("c", 8))
    desk.say("no")
    assert desk.show(("", 100)).endswith("Shall I end the run?") and "all done" in desk.say("yes")


def test_stopping_does_not_count_the_step_in_hand_but_the_end_of_a_recording_does():
    stopped, played = Desk(TABLE), Desk(TABLE)
    for desk in (stopped, played):
        desk.show(*LEG * 4, ("flip_table", 4))
    assert "still had to flip the table" in stopped.say("stop") and stopped.report()[-1] == ("flip_table", "unfinished")
    assert played.run.end() and played.run.outcome.is_complete


def test_a_question_does_not_lapse_while_nobody_is_there_to_ask_it():
    desk = Desk(TABLE)
    desk.show(*LEG * 2, *FLIP, ("", 30))
    desk.run.set_attended(False)
    desk.show(("", 100))
    desk.run.set_attended(True)
    assert desk.show(("", 30)) == "" and desk.run.state().question
    desk.show(("", 15))
    assert not desk.run.state().question


def test_skipping_the_last_step_leaves_time_to_undo_it():
    desk = Desk(task_of({"id": "wipe_it", "evidence": WORD}))
    assert "You still have to wipe it" in desk.say("skip") and "all done" in desk.says("undo", "next")


@pytest.mark.parametrize("name", ["lack_coffee_table", "handwash"])
def test_with_no_camera_a_watched_task_is_done_on_the_persons_word(name):
    desk = Desk(load_task(name).without_camera())
    assert "camera is off" in desk.say("what do you see")
    for _ in range(40):
        if not desk.run.outcome:
            desk.say("next")
    assert desk.run.outcome.is_complete and {row[1] for row in desk.report()} == {"told"}


def test_with_no_camera_a_display_is_read_out_by_the_person_and_a_timer_still_runs():
    desk = Desk(load_task("french_press").without_camera())
    assert "at least 95 degrees Celsius" in desk.says("next", "next", "next") and "out of range" in desk.say("80")
    desk.says("96 degrees", "next"), desk.wait(241)
    assert "all done" in desk.say("next")
