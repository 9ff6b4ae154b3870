"""Advice is retracted once it no longer holds, so that the console stops showing it."""

import pytest

from procagent_agent.dialogue.effects import Heard, Retract, Say, Tone
from procagent_agent.routing.intents import Intent, Route
from tests.helpers.desk import WORD, Desk, task_of

GAP = task_of(
    {"id": "measure_the_gap", "evidence": {"number": "mm", "at_most": 1}},
    {"id": "pack_it", "after": ["measure_the_gap"], "evidence": WORD},
)


def advice_in(effects):
    return next(one.id for one in effects if isinstance(one, Say) and one.tone is Tone.GUIDANCE)


def retracted_in(effects):
    return {one for effect in effects if isinstance(effect, Retract) for one in effect.ids}


def test_a_good_value_ends_the_advice_about_a_bad_one():
    desk = Desk(GAP)
    bad, good = (
        [effect for event in desk.run.give_value(text) for effect in desk.dialogue.on_event(event)]
        for text in ("3 mm", "0.5 mm")
    )
    assert advice_in(bad) in retracted_in(good)


@pytest.mark.parametrize(
    ("text", "intent", "ends"), [("call my lead", Intent.CALL, True), ("I cut my hand", Intent.HURT, False)]
)
def test_an_answered_call_ends_what_was_said_of_it_unless_someone_is_hurt(text, intent, ends):
    dialogue = Desk(GAP).dialogue
    advice = advice_in(dialogue.on_route(Heard(text), Route(intent)))
    assert (advice in retracted_in(dialogue.on_call_seen())) == ends
