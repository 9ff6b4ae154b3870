"""What a guide does at run time, and what the agent says of it."""

import re

import pytest

from procagent_agent.dialogue.effects import Command, Query, Retract, Say, Used
from procagent_agent.dialogue.session_summary import SessionSummary
from procagent_agent.knowledge.answering import from_guide
from procagent_fsm.formats.task_lookup import load_task
from procagent_fsm.model.events import Basis, Kind, TimerReading
from procagent_fsm.model.observations import Commit, Judge, Look, VisualAnswer
from procagent_fsm.model.refusal import Refused
from tests.helpers.guides import ABSENT, OBSERVED, Replay

TIMED_BY_STATE = {"steps.1.trigger.arguments.duration_s": "$state.seconds"}


def at_the_timer(changes=None, router=None):
    return Replay(changes, router).see("RED", "RED").do("next")


def test_completion_is_announced_once_and_waits_for_next():
    replay = Replay().see("RED", "RED").wait(60).wait(60)
    assert replay.said == ["Switch the lamp on.", "It is lit. Say next."]
    assert replay.checking.complete and replay.values["lit"] and replay.run.request is None
    replay.do("next").wait(10).wait(60)
    assert replay.said[2:] == ["Wait for it.", "It is warm."] and not replay.run.outcome
    replay.do("next")
    assert replay.said[-1] == "The lamp has passed."
    assert [row.basis for row in replay.run.outcome.report] == [Basis.VERIFIED, Basis.TIMED]


@pytest.mark.parametrize("between", ["BLUE", "RED.", "red", "It is RED", "", None])
def test_a_miss_or_no_picture_resets_the_count(between):
    replay = Replay().see("RED", between, " RED\n")
    assert not replay.checking.complete and replay.see("RED").checking.complete


def test_a_repeated_or_older_frame_counts_for_nothing_but_a_looping_bag_does_not_stall():
    replay = Replay().see("RED", frame_s=50).see("RED", frame_s=50).see("BLUE", frame_s=49)
    assert (replay.checking.streak, replay.checking.complete) == (1, False)
    assert replay.see("RED", frame_s=3, track=1).checking.complete


def test_checks_keep_their_interval_from_the_start_of_the_last_and_never_overlap():
    replay = Replay()
    first = replay.run.request
    assert first.choices == ("RED", "BLUE") and replay.wait(0.5).run.request is first
    assert replay.see("BLUE").wait(0.4).run.request is None
    assert isinstance(replay.wait(0.1).run.request, Look)


@pytest.mark.parametrize("control", ["skip", "restart", "end"])
def test_a_late_observation_changes_nothing(control):
    replay = Replay().see("RED").wait(1)
    late = replay.run.request
    before = replay.do(control).run.state()
    assert replay.run.looked(late, VisualAnswer("RED", 0, 99)) == [] and replay.run.state() == before


def test_next_needs_a_complete_step_and_nobodys_word_completes_one():
    replay = Replay().see("RED")
    for control in (replay.run.next, replay.run.correct, lambda: replay.run.correct("lamp", 1)):
        with pytest.raises(Refused):
            control()
    assert replay.checking.streak == 1 and not replay.values["lit"]


def test_a_skip_writes_its_state_and_is_never_called_verified():
    replay = Replay({"steps.0.state_on_skip": {"seconds": 3}, "steps.1.finish_on_complete": True} | TIMED_BY_STATE)
    assert replay.do("skip").said[-1] == "The lamp is not checked. Wait for it."
    assert replay.values == {"lit": False, "warm": False, "seconds": 3}
    assert "skipped steps" in replay.wait(3).said[-1] and replay.run.outcome.missed == ("lamp",)


@pytest.mark.parametrize(("changes", "skips"), [({"steps.0.complete_on_skip": True}, 1), ({}, 2)])
def test_a_skip_that_ends_the_run_does_not_speak_its_own_message(changes, skips):
    replay = Replay(changes)
    for _ in range(skips):
        replay.do("skip")
    assert replay.run.outcome and replay.said[skips:] == [
        "Lamp Check has ended with skipped steps, so it is not verified."
    ]


def test_skip_on_a_complete_step_is_next():
    replay = Replay({"steps.0.complete_on_skip": True}).see("RED", "RED").do("skip")
    assert replay.said[-1] == "Wait for it." and Kind.STEP_SKIPPED not in [event.kind for event in replay.events]


def test_finish_on_complete_speaks_the_guides_message_in_place_of_the_steps():
    replay = at_the_timer({"steps.1.finish_on_complete": True}).wait(10)
    assert replay.said[-2:] == ["Wait for it.", "The lamp has passed."] and replay.checking is None


def test_a_timer_starts_on_entry_and_goes_by_the_monotonic_clock_alone():
    replay = Replay().see("RED", "RED").wait(500).do("next")
    replay.take(replay.run.tick(1e9))
    assert replay.checking.timer == TimerReading(0, 10, False)
    assert replay.wait(9.5).checking.timer == TimerReading(9, 1, False) and not replay.checking.complete
    assert replay.wait(0.5).checking.complete


def test_a_restart_clears_the_state_and_the_next_timer_is_fresh():
    replay = at_the_timer().wait(9).do("restart")
    assert replay.values == {"lit": False, "warm": False} and replay.said[-1] == "Switch the lamp on."
    assert replay.see("RED", "RED").do("next").wait(2).checking.timer.remaining_s == 8


@pytest.mark.parametrize(
    ("field", "observed"),
    [("elapsed_s", "4"), ("remaining_s", "6"), (ABSENT, '{"elapsed_s":4,"remaining_s":6,"expired":false}')],
)
def test_a_timer_is_matched_as_json_but_no_match_completes_it_early(field, observed):
    replay = at_the_timer({"steps.1.trigger.result_field": field, "steps.1.evidence.pattern": ".*"}).wait(4.5)
    assert (replay.checking.answer, replay.checking.complete) == (observed, False)
    assert replay.wait(6).checking.complete


@pytest.mark.parametrize("changes", [{}, {"state.seconds.initial": 0}, {"state.seconds.initial": 10**30}])
def test_a_missing_or_invalid_duration_blocks_the_step_and_says_so(changes, router):
    replay = at_the_timer(TIMED_BY_STATE | changes, router).wait(1000)
    assert not replay.checking.complete and "cannot start" in replay.said[-1]
    assert "cannot start" in replay.reply("How much time remains?")


def test_a_timers_duration_is_frozen_and_its_observer_cannot_end_it_early():
    observed = {"steps.1.evidence": None, "steps.1.agent": {"prompt": "x"}, "steps.1.writes": ["warm", "seconds"]}
    replay = at_the_timer(TIMED_BY_STATE | observed | {"state.seconds.initial": 10}).wait(1).commit(seconds=1)
    assert not replay.wait(2).commit(warm=True).values["warm"] and replay.checking.timer.remaining_s == 7
    assert replay.wait(7).commit(warm=True).checking.complete


def test_a_question_can_come_from_the_state():
    changes = OBSERVED | {"steps.0.trigger.arguments.question": "$state.ask"}
    assert Replay(changes).wait(5).run.request is None
    replay = Replay(changes | {"state.ask.initial": "Is it on?"})
    assert replay.run.request.question == "Is it on?"
    assert replay.see("NO").commit(ask="And now?").wait(1).run.request.question == "And now?"


def test_a_bounded_commit_never_asks_the_observer():
    assert Replay({"steps.0.agent": {"prompt": "unused"}}).see("RED").run.request is None


def test_the_observer_sees_its_own_fields_and_the_count_gates_its_completion():
    replay = Replay(OBSERVED).see("RED")
    assert isinstance(replay.run.request, Judge) and replay.run.request.values == {"lit": False}
    assert replay.commit(lit=True, watts=40).values == {"lit": False, "warm": False}
    assert replay.see("RED", frame_s=replay.frame_s).run.request is None
    assert replay.see("RED").commit("It is 40 watts.", watts=40).said[-1] == "It is 40 watts."
    assert replay.see("RED").commit("unspoken", lit=True).said[-1] == "It is lit. Say next."
    assert replay.do("next").values == {"lit": True, "warm": False, "watts": 40}


@pytest.mark.parametrize(
    "commit",
    [
        Commit({"lit": True, "warm": True}),
        Commit({"lit": 1}),
        Commit({"lit": True, "seconds": 2.5}),
        Commit({"lit": True}, "x" * 241),
        None,
    ],
)
def test_a_commit_outside_the_rules_is_refused_whole(commit):
    replay = Replay(OBSERVED | {"steps.0.evidence": None}).see("anything")
    replay.take(replay.run.judged(replay.run.request, commit))
    assert replay.values == {"lit": False, "warm": False}
    assert replay.see("anything").commit(lit=True).checking.complete


def test_a_stale_commit_is_dropped():
    replay = Replay(OBSERVED | {"steps.0.evidence": None}).see("RED")
    stale = replay.run.request
    assert replay.do("restart").run.judged(stale, Commit({"lit": True})) == [] and not replay.values["lit"]


def test_undo_takes_a_skip_back_with_its_state_and_a_pause_stops_checks_but_not_timers():
    replay = Replay({"steps.0.state_on_skip": {"seconds": 3}}).do("skip").do("undo")
    assert "seconds" not in replay.values and replay.said[-1] == "Undone. Switch the lamp on."
    assert replay.see("RED").do("pause").wait(9).run.request is None
    assert at_the_timer().do("pause").wait(10).checking.complete


def test_evidence_does_not_outlast_a_pause_nor_progress_a_restart():
    assert not Replay().see("RED").do("pause").do("resume").see("RED").checking.complete
    with pytest.raises(Refused):
        at_the_timer().do("restart").do("undo")


def test_every_control_of_the_table(router):
    replay = Replay(router=router)
    assert replay.reply("What should I do?") == "Switch the lamp on."
    assert replay.reply("Status").endswith("current step: Light the lamp.")
    assert isinstance(replay.say("Does this look right?")[-1], Query)
    assert "no timer" in replay.reply("How much time remains?")
    assert "not complete" in replay.reply("Next") and "not complete" in replay.reply("continue")
    assert "Complete" in replay.see("RED", "RED").reply("Status")
    assert replay.reply("continue") == "Wait for it."
    assert Used("clock__timer") in replay.wait(3).say("How much time remains?") and "7 seconds left" in replay.said[-1]
    assert re.fullmatch(r"It is \d\d:\d\d\.", replay.reply("What time is it?"))
    assert "7 seconds left" in replay.reply("What is the current time remaining?")
    assert "does not let me look" in replay.reply("Does this look right?")
    assert replay.reply("Restart") == "Switch the lamp on."
    assert replay.reply("Skip").endswith("Wait for it.")
    for stop in ("Stop replay", "stop guide", "Reset guide"):
        assert "Replay stopped" in replay.reply(stop, spoken=True)
        for text in ("Status", "Next", "Skip", "How much time remains?", "Does this look right?", "Stop replay"):
            assert "inactive" in replay.reply(text)
        assert replay.reply("Start replay") == "Switch the lamp on."


@pytest.mark.parametrize(
    "text",
    [
        "Start capture",
        "stop capture",
        "Switch to the coffee guide",
        "What does skip do?",
        "Don't restart",
        "She said skip",
    ],
)
def test_what_is_no_control_of_this_replay_changes_nothing(router, text):
    assert not [effect for effect in at_the_timer(router=router).say(text) if isinstance(effect, Command)]


def test_completion_does_not_outdate_a_control_but_a_change_of_step_does(router):
    replay = Replay(router=router).wait(1)
    began_s = replay.now_s
    assert replay.see("RED", "RED").reply("next", began_s=began_s, spoken=True) == "Wait for it."
    assert "The step has changed" in replay.reply("skip", began_s=began_s, spoken=True) and not replay.run.outcome


def test_a_completion_notice_cannot_follow_the_next_steps_instruction():
    effects = Replay().see("RED", "RED").do("next").effects
    notice = next(effect for effect in effects if isinstance(effect, Say) and "It is lit" in effect.text)
    assert isinstance(effects[-2], Retract) and notice.id in effects[-2].ids


def test_an_answer_outlives_its_steps_completion_but_not_the_step(router):
    replay = Replay(router=router)
    query = replay.say("Does this look right?")[-1]
    assert replay.see("RED", "RED").dialogue.on_sentence(query, "It glows.", True)[-1].text == "It glows."
    assert not [e for e in replay.do("next").dialogue.on_sentence(query, "It is red.", True) if isinstance(e, Say)]


def test_nothing_is_said_to_someone_who_has_left(router):
    replay = at_the_timer(router=router).wait(1)
    assert Command in map(type, replay.dialogue.depart())
    said = replay.said
    assert replay.wait(10).do("end").said == said and not replay.dialogue.active
    assert len(replay.say("Start replay", began_s=0)) == 1 and replay.reply("Start replay") == "Switch the lamp on."


def test_the_foreground_has_the_guides_prompts_and_cannot_claim_completion():
    class Model:
        def __init__(self, reply):
            self.reply = reply

        def stream(self, turns, *_):
            assert "The lamp gets hot." in turns[-1].text and "under the shade" in turns[-1].text
            yield self.reply

    def answer(reply):
        return [
            s.text for s in from_guide("Where is it?", SessionSummary.of(Replay().dialogue.context), Model(reply), 50)
        ]

    assert answer("The switch is under the shade. The lamp is done.") == ["The switch is under the shade."]
    assert "I do not know" in answer("It will rain in Paris.")[0]


@pytest.fixture(params=["ours", "upstream's"])
def tea(request):
    """A guide, then for each visual step an answer that proves it and some that must not."""
    if request.param == "ours":
        boil = ["TARGET 100 C", "100 C", "CURRENT 94 C", "TARGET 100 C CURRENT 62 C", "CURRENT 100 F", "SET NOW 100 C"]
        pour = (
            "A tea bag in a mug of hot water",
            [
                "A tea bag in a mug",
                "A mug of tea",
                "A tea bag above a cup of water",
                "A tea bag and a mug filled with water",
            ],
        )
        steps = [("Acme Chamomile", ["PEPPERMINT GREEN TEA", "COFFEE"]), ("CURRENT: 212°F", boil), pour]
        return load_task("tea_making"), steps
    boil = ["TARGET | 100 C", "SET | 212 F", "100 | C", "CURRENT | 99 C"]
    steps = [("Numi | Chamomile Lemon", ["NUMI | CHAMOMILE"]), ("actual|100.0 °C", boil), ("YES", ["NO", "UNKNOWN"])]
    return load_task("Tea Making", request.getfixturevalue("data") / "guides"), steps


def test_a_tea_guide_runs_to_its_end_and_times_the_whole_steep(tea):
    task, steps = tea
    replay = Replay(task)
    for right, wrongs in steps:
        for wrong in wrongs:
            assert not replay.see(wrong, wrong).checking.complete
        replay.see(right, right).wait(100).do("next")
    assert not replay.wait(299).run.outcome
    assert replay.wait(1).said[-1] == task.procedure.guide.complete_message


def test_upstreams_blocked_guide_cannot_be_completed_by_any_commit(data):
    replay = Replay(load_task("Fit Adapter", data / "guides")).see("An adapter is fitted.")
    assert not replay.commit(adapter_fitted=True).checking.complete
