"""Reporting many steps in one breath, as someone does who has worked ahead in a long task."""

from procagent_agent.dialogue.effects import Claim, Heard, Question, Say
from procagent_agent.routing.intents import Intent, Route
from tests.helpers.desk import WORD, Desk, task_of

PUMP = task_of(
    {"id": "fit_the_base", "evidence": WORD},
    {"id": "touch_up_the_paint", "after": ["fit_the_base"], "optional": True, "evidence": WORD},
    {"id": "fit_the_arm", "after": ["touch_up_the_paint"], "evidence": WORD},
    {"id": "measure_the_gap", "after": ["fit_the_arm"], "evidence": {"number": "mm", "at_most": 1}},
    {"id": "fit_the_lid", "after": ["measure_the_gap"], "evidence": WORD},
    {"id": "pack_it", "after": ["fit_the_lid"], "evidence": WORD},
)


def texts(effects):
    return " ".join(one.text for one in effects if isinstance(one, Say))


def test_it_says_where_it_stopped_counting_and_an_optional_step_that_was_passed_is_not_current():
    said = (desk := Desk(PUMP)).say("I've done the first five steps")
    assert "I need the value" in said and "I have not counted the rest" in said
    assert set(desk.done) == {"fit_the_base", "fit_the_arm"}
    assert "The current step is to measure the gap" in desk.say("status")


def test_a_question_waits_for_the_counting_and_a_command_ends_it_aloud():
    dialogue = Desk(PUMP).dialogue
    assert Claim("fit_the_base", 1) in dialogue.on_route(Heard("I've done the first three steps"), Route(Intent.REPORT))
    assert dialogue.on_route(Heard("what's next"), Route(Intent.UPCOMING)) == []
    assert dialogue.on_acted() == [Claim("fit_the_arm", 1)]
    assert [one.text for one in dialogue.on_acted() if isinstance(one, Question)] == ["what's next"]

    dialogue = Desk(PUMP).dialogue
    dialogue.on_route(Heard("I've done the first three steps"), Route(Intent.REPORT))
    assert "I have not counted the rest" in texts(dialogue.on_route(Heard("pause"), Route(Intent.PAUSE)))
