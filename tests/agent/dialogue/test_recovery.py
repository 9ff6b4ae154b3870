"""What the agent says and does when it, or the task model, has been started again."""

from dataclasses import replace

import pytest

from procagent_agent.dialogue.effects import Query, Say, Tone
from procagent_agent.dialogue.last_words import LastWords
from procagent_agent.dialogue.recovery import NEWS_S, RETRY_S, Recovery, RunReport, RunStatus
from procagent_agent.dialogue.task_dialogue import Dialogue
from procagent_agent.routing.intents import Intent
from tests.agent.dialogue.test_truthfulness import ORDER, TASK, at

IDLE = RunReport()
NEW = RunReport("a", RunStatus.RUNNING, 0, at().state)
UNDER_WAY = replace(NEW, state=at(*ORDER[:2]).state)
RECOVERED = replace(UNDER_WAY, recoveries=1)
FINISHED = RunReport("a", RunStatus.FINISHED, 0, at(*ORDER).state)
RESUMED = "I was interrupted, and have picked up where we were."


def after(*reports, autostart=True):
    """An agent that has had these reports, and has joined each run as soon as it could."""
    recovery = Recovery(autostart)
    for report in reports:
        recovery.on_report(report)
        recovery.join(report.run_id, can_converse=True)
    return recovery


def said_on(recovery, report, age_s=0.0, capturing=False):
    """The opening that a report leads to. None if no run is joined."""
    recovery.on_report(report)
    if not recovery.join(report.run_id, can_converse=True):
        return None
    dialogue = Dialogue(TASK.procedure, report.state)
    return [effect.text for effect in recovery.opening(dialogue, "", [], report.state.t_s + age_s, capturing)]


@pytest.mark.parametrize("before", [(), (IDLE,), (IDLE, replace(NEW, status=RunStatus.STARTING))])
def test_a_new_run_is_greeted_once(before):
    recovery = after(*before)
    assert "I am watching. First," in said_on(recovery, NEW)[0]
    assert said_on(recovery, UNDER_WAY) is None and recovery.follows(UNDER_WAY)
    assert said_on(recovery, FINISHED) is None


def test_an_agent_that_comes_back_says_where_the_run_is():
    news, where = said_on(after(), UNDER_WAY)
    assert (news, where) == (RESUMED, "The next step is to pick up a leg (2 of 4). Say restart to begin again.")
    paused = replace(NEW, state=replace(NEW.state, paused=True))
    assert said_on(after(), paused)[-1].endswith("It is paused: say resume.")


def test_the_run_after_one_that_was_joined_late_is_greeted():
    assert "I am watching" in said_on(after(UNDER_WAY, FINISHED), replace(NEW, run_id="b"))[0]


def test_a_recovered_run_is_joined_again_each_time():
    recovery = after(IDLE, NEW)
    assert not recovery.shows_loss(RECOVERED) and not recovery.follows(RECOVERED)
    assert said_on(recovery, RECOVERED)[0] == RESUMED
    assert said_on(recovery, RECOVERED) is None
    assert said_on(recovery, replace(RECOVERED, recoveries=2))[0] == RESUMED


@pytest.mark.parametrize(("report", "waits"), [(NEW, False), (UNDER_WAY, True), (RECOVERED, True), (FINISHED, True)])
def test_only_news_of_a_fault_waits_for_the_other_nodes(report, waits):
    recovery = Recovery(autostart=True)
    recovery.on_report(report)
    assert not recovery.join("another run's procedure", can_converse=True)
    assert recovery.join("a", can_converse=False) is not waits
    assert recovery.join("a", can_converse=True) is waits


def test_an_ending_that_was_missed_is_told_while_it_is_news():
    told = ["I was interrupted.", f"{TASK.procedure.name}: all done."]
    assert said_on(after(), FINISHED) == told
    assert said_on(after(IDLE, NEW), replace(FINISHED, recoveries=1)) == told
    assert said_on(after(), FINISHED, age_s=NEWS_S + 1) == []
    assert said_on(after(), FINISHED, capturing=True) == []


def test_a_lost_run_is_owned_up_to_and_a_new_one_starts():
    recovery = after(IDLE, NEW, UNDER_WAY)
    assert not recovery.should_start(0) and recovery.shows_loss(IDLE)
    assert recovery.loss_notice() == "I was interrupted, and could not pick up where we were."
    recovery.forget_run()
    recovery.on_report(IDLE)
    assert recovery.is_idle and recovery.should_start(0)
    assert "I am watching" in said_on(recovery, replace(NEW, run_id="b"))[0]


def test_nothing_is_said_of_a_run_that_was_over_or_never_joined():
    assert not after(IDLE, NEW, FINISHED).shows_loss(IDLE)
    starting = after(IDLE, replace(NEW, status=RunStatus.STARTING))
    assert starting.shows_loss(IDLE) and not starting.loss_notice()


def test_the_goal_is_sent_again_until_it_is_taken_or_fails():
    assert not after().is_idle and not after(IDLE, autostart=False).should_start(0)
    recovery = after(IDLE)
    assert [recovery.should_start(t_s) for t_s in (0, RETRY_S - 1, RETRY_S)] == [True, False, True]
    recovery.on_start_failed()
    assert not recovery.should_start(10 * RETRY_S)


def test_what_is_typed_too_early_is_answered_by_whether_a_run_is_coming_back():
    assert after(IDLE).reply_without_a_run() == "No task is running yet."
    assert after(replace(RECOVERED, status=RunStatus.STARTING)).reply_without_a_run() == "I am still starting."


def test_the_summary_waits_for_an_answer_that_is_under_way():
    dialogue, last_words = Dialogue(TASK.procedure, FINISHED.state), LastWords()
    last_words.held = summary = Say(1, Tone.SUMMARY, "All done.")
    assert last_words.release(dialogue, routing=True) is None
    dialogue.query = query = Query("How tight?", Intent.NOTES, None)
    assert last_words.release(dialogue, routing=False) is None
    dialogue.on_answered(query)
    assert [last_words.release(dialogue, routing=False) for _ in range(2)] == [summary, None]
