"""Whole conversations, with the real engine and router. The wordings are model-written."""

import pytest

from procagent_agent.dialogue.attention import Attention
from procagent_agent.dialogue.effects import Heard, TroubleStatus
from procagent_agent.dialogue.trouble import Troubles, trouble_without_a_run
from procagent_fsm.formats.task_lookup import load_task
from procagent_fsm.model.events import Kind
from tests.helpers.desk import WORD, Desk, task_of

LEG = ("pick_up_leg", "align_and_spin")
TABLE = load_task("lack_coffee_table")
LAMP = [
    {"id": "fit_the_base", "evidence": WORD, "how": "Press it on until it clicks."},
    {"id": "fit_the_arm", "after": ["fit_the_base"], "evidence": WORD, "how": "Tighten its screw to 2 Nm."},
    {"id": "fit_the_shade", "after": ["fit_the_arm"], "evidence": WORD, "warnings": ["Its edge is sharp."]},
    {"id": "plug_it_in", "after": ["fit_the_shade"], "evidence": WORD},
]


def table(legs, **listening):
    desk = Desk(TABLE, attention=Attention(TABLE.procedure, **listening))
    desk.do(*LEG * legs)
    desk.events.clear()
    return desk


def legs_of(desk):
    return desk.done.get("align_and_spin", 0)


def kinds(desk):
    return {event.kind for event in desk.events}


@pytest.mark.parametrize(
    ("text", "legs"),
    [
        ("I've done three legs", 3),
        ("No, I have only screwed in 1 leg.", 1),
        ("I've done all the legs", 4),
        ("I did the other two as well", 4),
        ("one more leg is in", 3),
        ("I unscrewed one of the legs again", 1),
        ("I've done three legs?", 2),
        ("I need three legs", 2),
        ("I dropped a leg", 2),
        ("I'm going to do the other two now", 2),
    ],
)
def test_a_report_sets_the_count_and_other_talk_of_it_does_not(text, legs):
    (desk := table(2)).say(text)
    assert legs_of(desk) == legs


def test_several_requests_in_one_breath_are_dealt_with_in_order():
    said = (desk := Desk(task_of(*LAMP))).say("done, what's next, and how tight?")
    assert desk.done == {"fit_the_base": 1} and said.count("fit the arm") == said.count("2 Nm.") == 1
    assert table(1).say("I've done two legs, how many are left, and how tight?").count("2 more times. ") == 1


def test_follow_ups_lean_on_what_was_said():
    desk = table(2)
    assert "2 more times" in desk.say("can I flip it yet?")
    assert "must be finished before you flip the table" in desk.say("why?")
    assert "attach the shelf" in (said := desk.say("and after that?")) and desk.say("say that again") == said


def test_second_thoughts_take_back_a_command_in_the_same_breath_or_the_next():
    desk = Desk(task_of(*LAMP))
    desk.say("skip this step, no wait, don't")
    assert desk.step == "fit_the_base"
    desk.say("skip this step")
    assert desk.step == "fit_the_arm"
    desk.say("no wait, don't skip it")
    assert desk.step == "fit_the_base"


def test_late_second_thoughts_are_asked_about():
    (desk := Desk(task_of(*LAMP))).say("done")
    desk.wait(60)
    assert desk.say("never mind").endswith("?") and desk.done == {"fit_the_base": 1}


@pytest.mark.parametrize(
    ("text", "done"),
    [
        ("done no wait its still loose", 0),
        ("Done. Oh no, hang on, forgot the washer.", 0),
        ("base is on and ive fitted the arm", 2),
        ("ok thats on what now", 1),
    ],
)
def test_words_with_no_punctuation_are_cut_into_clauses_too(text, done):
    (desk := Desk(task_of(*LAMP))).say(text)
    assert len(desk.done) == done


def test_a_count_or_a_timer_can_be_amended():
    desk = table(1)
    desk.says("I've done four legs", "no sorry, three", "remind me in three minutes", "make that five")
    assert legs_of(desk) == 3 and [one.remaining_s for one in desk.run.countdowns()] == [300]


def test_no_instruction_comes_between_an_alarm_and_its_answer():
    steps = [{"id": "fit_the_base"}, {"id": "fit_the_arm", "after": ["fit_the_base"]}, LAMP[2]]
    desk = Desk(task_of(*steps))
    assert desk.do("fit_the_arm").endswith("Is that right?") and "Its edge is sharp." in desk.say("I did fit the base")


@pytest.mark.parametrize(
    "text",
    [
        "wait, was that wrong?",
        "is there a silent mode?",
        "what happens if I start over?",
        "can I skip the legs?",
        "is it done?",
        "yes?",
    ],
)
def test_a_question_is_no_command_and_no_yes(text):
    (desk := table(3)).do("flip_table")
    before = desk.run.state()
    desk.say(text)
    assert desk.run.state().steps == before.steps and desk.run.state().question_id == before.question_id


@pytest.mark.parametrize(
    ("text", "legs", "is_mistake"),
    [("yes, I did all four", 4, False), ("yes", 3, True), ("no", 4, False), ("nah, I did it earlier", 4, False)],
)
def test_what_follows_a_yes_outweighs_it(text, legs, is_mistake):
    (desk := table(3)).do("flip_table")
    desk.say(text)
    assert (legs_of(desk), Kind.MISTAKE in kinds(desk)) == (legs, is_mistake)


@pytest.mark.parametrize("spoken", [False, True])
@pytest.mark.parametrize(
    "text", ["I've sliced my thumb open", "just flicked varnish in my eye", "there is smoke coming out of it"]
)
def test_an_injury_or_a_danger_pauses_the_run_and_raises_an_urgent_call(text, spoken):
    said = (desk := table(1)).say(text, spoken)
    assert said.startswith("Stop, and get help now.") and desk.run.state().paused
    assert [(call.urgent, call.text) for call in desk.calls] == [(True, text)]
    assert desk.say("is anyone coming?").startswith("Nobody has answered")
    assert "Say resume" in desk.say("false alarm, I'm okay") and desk.calls[-1].status is TroubleStatus.WITHDRAWN


@pytest.mark.parametrize(
    "text", ["I'm not okay", "it's not a false alarm", "don't cancel the call", "am I okay?", "no wait, don't", "done"]
)
def test_neither_the_call_nor_the_pause_is_ended_by_other_words(text):
    (desk := table(1)).say("I cut my hand")
    desk.say(text)
    assert desk.run.state().paused and {call.status for call in desk.calls} == {TroubleStatus.RAISED}


def test_a_cry_to_someone_else_counts_and_so_does_a_call_beside_an_answer():
    (desk := table(3)).do("flip_table")
    desk.say("no, get my supervisor")
    desk.hear("Dave, can you come here, I burned my hand")
    assert [call.urgent for call in desk.calls] == [False, True] and Kind.DISMISSED in kinds(desk)


@pytest.mark.parametrize(
    ("text", "is_narration", "raised"),
    [
        ("ow, I've cut my finger", True, [True]),
        ("now cut the tape to length", True, []),
        ("get my boss", False, [False]),
    ],
)
def test_trouble_is_heard_with_no_run(router, text, is_narration, raised):
    calls, _ = trouble_without_a_run(Troubles(), Heard(text, spoken=True), router.guess(text).route(), is_narration)
    assert [call.urgent for call in calls] == raised


def test_a_call_for_a_person_is_not_urgent_and_a_figure_of_speech_is_no_call():
    desk = table(1)
    desk.say("these legs are killing me")
    assert not desk.calls
    assert "Nobody has answered it yet" in desk.say("could you fetch the foreman")
    assert [call.urgent for call in desk.calls] == [False] and not desk.run.state().paused


def test_a_snag_gets_the_tasks_own_advice_or_the_offer_of_a_call():
    assert "unscrew it fully" in table(2).say("this leg is going in crooked")
    desk = Desk(task_of(*LAMP))
    assert desk.say("the base has a crack in it").endswith("Shall I call someone?") and not desk.calls
    desk.say("yes")
    assert [call.text for call in desk.calls] == ["the base has a crack in it"]


def test_the_person_sets_the_level_of_coaching():
    desk = table(0)
    assert desk.do(*LEG) == ""
    desk.say("walk me through every step")
    assert "leg" in desk.do(*LEG)
    desk.say("only speak up if I make a mistake")
    assert desk.do(*LEG) == "" and "Is that right?" in desk.do("flip_table")
    (desk := table(3)).say("don't say anything at all")
    assert desk.do("flip_table") == "" and Kind.ALARM in kinds(desk)
    assert "leg" in desk.say("what is left?")


@pytest.mark.parametrize(("level", "has_how"), [(None, True), ("on_request", False)])
def test_the_task_sets_the_level_that_a_run_begins_with_and_warnings_are_said_at_either(level, has_how):
    desk = Desk(task_of(*LAMP, top={"coaching": level} if level else {}))
    assert ("2 Nm" in desk.say("next")) == has_how and "Its edge is sharp." in desk.say("next")


@pytest.mark.parametrize(
    "text",
    [
        "so we should probably skip the budget and go on to the next slide",
        "hang on, my phone is ringing",
        "did you watch the match last night?",
        "okay, I think that's everything for today",
        "yeah",
    ],
)
def test_talk_between_others_gets_no_answer_and_changes_nothing(text):
    assert (desk := table(2)).hear(text) == "" and not desk.events


def test_a_stray_yeah_is_no_answer_but_a_prompt_one_or_a_plain_yes_is():
    (desk := table(3)).do("flip_table")
    desk.hear("and then she told me that the train was cancelled")
    assert desk.hear("yeah") == "" and Kind.MISTAKE not in kinds(desk)
    assert desk.hear("Yes.") and Kind.MISTAKE in kinds(desk)
    (desk := table(3)).do("flip_table")
    assert desk.hear("yeah") and Kind.MISTAKE in kinds(desk)


def test_with_a_wake_word_only_an_answer_or_a_cry_for_help_does_without_it():
    desk = table(2, wake_word="Jarvis")
    assert desk.hear("how many legs are left?") == ""
    assert "2 more times" in desk.hear("Hey Jarvis, how many legs are left?")
    assert desk.hear("Jervis.") and "2 more times" in desk.hear("how many legs are left?")
    assert desk.hear("I cut my hand") and desk.calls


def test_with_the_talk_button_all_that_is_heard_is_for_it():
    assert table(2, push_to_talk=True).hear("thanks a lot")
