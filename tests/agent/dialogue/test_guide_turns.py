"""Utterances about a guide are taken one at a time, and each is recorded with its reply."""

from procagent_agent.dialogue.effects import Command, Heard, Say, Tone
from procagent_agent.dialogue.guide_turns import MOST_WAITING, GuideTurns, Turn
from procagent_agent.routing.intents import Intent


def test_an_utterance_waits_until_the_control_before_it_has_taken_effect():
    taken, recorded = [], []
    turns = GuideTurns(lambda heard: taken.append(heard.text), recorded.append)
    for text in ("skip", "status"):
        turns.add(Heard(text), on_flood=list)
    turns.advance(routing=False, answering=False)
    turns.note(Command(Intent.SKIP))
    turns.controlling(True)
    turns.advance(routing=False, answering=False)
    assert (taken, recorded) == (["skip"], [])
    turns.note(Say(1, Tone.HOLD, "Hold on."))
    turns.note(Say(2, Tone.NOTICE, "Wait for it."))
    turns.controlling(False)
    turns.advance(routing=False, answering=False)
    assert taken == ["skip", "status"]
    assert recorded == [Turn("skip", "Wait for it.", [("workflow__advance", {"skip": True})])]


def test_a_flood_is_mentioned_once():
    floods, turns = [], GuideTurns(print, print)
    for _ in range(MOST_WAITING + 5):
        turns.add(Heard("next"), lambda: floods.append(1))
    assert floods == [1]
