"""What the agent says and does, with the routes given and the clock ticked by hand."""

import pytest

from procagent_agent.dialogue.effects import Act, Claim, Command, Heard, Question, Reply, Retract, Say, Tone, Understand
from procagent_agent.dialogue.session_summary import SessionSummary
from procagent_agent.dialogue.task_dialogue import Dialogue
from procagent_agent.routing.intents import Intent, Route
from tests.helpers.support import FLIP, LEG, Bench


class Talk:
    def __init__(self, task="lack_side_table"):
        self.bench, self.now_s, self._told = Bench(task), 100.0, 0
        self.dialogue = Dialogue(self.bench.procedure, self.bench.run.state(), clock=lambda: self.now_s)

    def show(self, *script):
        self.bench.show(*script)
        return self._catch_up()

    def do(self, *control):
        self.bench.do(*control)
        return self._catch_up()

    def say(self, text, intent=None, confirm=False, ago_s=0, **how):
        effects = self.dialogue.on_utterance(Heard(text, self.now_s - ago_s, **how))
        if intent:
            [understand] = effects
            effects = self.dialogue.on_route(understand.heard, Route(intent, confirm))
        if effects and isinstance(effects[-1], Act | Reply):
            effects += self.dialogue.on_acted()
        self.retracted = retracted(effects)
        return [effect for effect in effects if not isinstance(effect, Retract | Question)]

    def _catch_up(self):
        events, self._told = self.bench.events[self._told :], len(self.bench.events)
        effects = [effect for event in events for effect in self.dialogue.on_event(event)]
        effects += self.dialogue.on_state(self.bench.run.state())
        self.retracted = retracted(effects)
        return [effect for effect in effects if isinstance(effect, Say)]


def retracted(effects):
    return {number: effect.at_once for effect in effects if isinstance(effect, Retract) for number in effect.ids}


@pytest.fixture
def talk():
    return Talk()


def test_it_is_silent_until_it_asks_and_names_what_was_seen_and_missing(talk):
    [said] = talk.show(*LEG * 2, *FLIP)
    assert said.tone is Tone.QUESTION
    assert "started to flip the table" in said.text and "screw in a leg 2 of 4 times" in said.text
    assert talk.say("say again", Intent.REPEAT)[0].text == said.text
    assert talk.say("yes") == [Reply(1, True)]
    assert talk.say("yes")[0].text == "I have no question open."
    assert talk.say("yes", spoken=True) == []


def test_yes_brings_the_tasks_own_guidance_and_enters_the_error_log(talk):
    talk.show(*LEG * 2, *FLIP)
    [guidance] = talk.do("answer", 0, True)
    assert guidance.tone is Tone.GUIDANCE and "screw in a leg 2 more times" in guidance.text
    assert talk.bench.procedure.step("flip_table").knowledge.recovery in guidance.text
    story = "You started to flip the table when you still had to screw in a leg 2 more times."
    assert talk.say("What went wrong?", Intent.ERRORS)[0].text == f"{story} That is not put right yet."
    assert talk.show(*LEG * 2, ("", 10))[-1].text == "That is put right. Now you can flip the table."
    assert talk.say("What went wrong?", Intent.ERRORS)[0].text == f"{story} That has been put right."
    assert story in SessionSummary.of(talk.dialogue.context).history


def test_an_expired_question_is_retracted_and_takes_no_answer():
    talk = Talk("lack_coffee_table")
    [question] = talk.show(*LEG * 2, *FLIP)
    talk.show(("pick_up_shelf", 4), ("attach_shelf", 18), ("", 18))
    assert question.id in talk.retracted
    assert isinstance(talk.say("that's wrong")[0], Understand)


def test_neither_a_mumble_nor_an_earlier_word_answers_a_question(talk):
    talk.show(*LEG * 2, *FLIP)
    assert talk.say("yes", spoken=True, ago_s=1) == []
    assert talk.say("yes", spoken=True, indistinct=True)[0].text == "Sorry, was that a yes or a no?"
    assert talk.say("no", spoken=True) == [Reply(1, False)]


def test_it_asks_before_an_unsure_command_loses_progress(talk):
    assert talk.say("drop it", Intent.SKIP, confirm=True)[0].text == "Do you want to skip the step to screw in a leg?"
    assert talk.say("yes") == [Command(Intent.SKIP)]
    assert talk.say("Stop!", Intent.STOP, spoken=True)[0].tone is Tone.QUESTION
    assert talk.say("no")[0].text == "All right. Carry on."
    assert talk.say("stop", Intent.STOP) == [Command(Intent.STOP)]


@pytest.mark.parametrize(
    ("text", "intent", "asks"),
    [
        ("Stop it, stop it!", Intent.STOP, True),
        ("Stop the guide.", Intent.STOP, False),
        ("Skip the flipping.", Intent.SKIP, True),
        ("Skip this leg.", Intent.SKIP, False),
        ("Start this leg again.", Intent.RESTART, True),
        ("Restart?", Intent.RESTART, True),
        ("Start over.", Intent.RESTART, False),
    ],
)
def test_a_command_that_may_mean_something_else_is_asked_about(talk, text, intent, asks):
    [effect] = talk.say(text, intent, spoken=True)
    assert isinstance(effect, Say if asks else Command)


def test_a_command_begun_at_an_earlier_step_is_not_applied_to_this_one(talk):
    talk.show(*LEG)
    assert talk.say("next", Intent.NEXT, ago_s=2, spoken=True)[0].text.startswith("The current step is")
    assert talk.say("skip", Intent.SKIP, ago_s=2, spoken=True)[0].tone is Tone.QUESTION


def test_an_unclear_answer_is_asked_about_once(talk):
    talk.show(*LEG * 2, *FLIP)
    assert talk.say("I did", Intent.NEXT, spoken=True)[0].text == "Sorry, was that a yes or a no?"
    assert talk.say("oh dear", Intent.ASIDE, spoken=True) == []
    talk.do("correct")
    assert talk.say("not yet") == [Reply(2, False)]


@pytest.mark.parametrize("lapse", ["time", "step", "topic"])
def test_its_own_question_lapses(talk, lapse):
    talk.say("drop it", Intent.SKIP, confirm=True)
    if lapse == "time":
        talk.now_s += 60
    elif lapse == "step":
        talk.show(*LEG)
    else:
        talk.say("status", Intent.STATUS)
    assert talk.say("yes", spoken=True) == []


def test_the_task_models_question_outlasts_one_of_the_agents_own(talk):
    [alarm] = talk.show(*LEG * 2, *FLIP)
    talk.say("drop it", Intent.RESTART, confirm=True)
    assert talk.say("no")[-1].text == alarm.text
    talk.say("drop it", Intent.RESTART, confirm=True)
    talk.say("status", Intent.STATUS)
    assert talk.say("yes") == [Reply(1, True)]


def test_next_finishes_the_step_or_gives_the_next_or_asks_whether_it_was_done(talk):
    talk.show(*LEG)
    assert talk.say("next", Intent.NEXT) == [Command(Intent.NEXT)]
    talk.show(*LEG, ("", 20))
    assert talk.say("next", Intent.NEXT)[0].text.startswith("The next step is to pick up a leg (3 of 4). Lay")
    assert "screw in a leg for the third time. Have you done it?" in talk.say("next", Intent.NEXT)[0].text
    assert talk.say("yes") == [Claim("align_and_spin", 3)]
    talk.do("pause")
    assert talk.say("continue", Intent.NEXT) == [Command(Intent.RESUME)]


def test_speech_about_an_old_step_is_retracted_and_not_repeated(talk):
    [old] = talk.say("what's next", Intent.UPCOMING)
    talk.show(*LEG)
    assert talk.retracted == {old.id: False}
    assert talk.say("pardon", Intent.REPEAT)[0].text.startswith("The current step is to screw in a leg (1 of 4)")


def test_a_slow_answer_is_announced_and_dropped_if_its_step_is_over(talk):
    talk.show(*LEG)
    [query] = talk.say("Is it straight?", Intent.INSPECT)
    [hold] = talk.dialogue.on_delay(query)
    talk.show(*LEG)
    retraction, said = talk.dialogue.on_sentence(query, "It is straight.", of_step=True)
    assert (hold.tone, retraction.ids) == (Tone.HOLD, (hold.id,))
    assert said.text.startswith("You have moved on since you asked. The current step is to screw in a leg (2 of 4).")
    assert talk.dialogue.query is None


def test_a_new_utterance_cancels_the_old_answer_but_an_aside_does_not(talk):
    [query] = talk.say("How tight?", Intent.NOTES)
    [first] = talk.dialogue.on_sentence(query, "Snug.", of_step=False)
    assert talk.say("what a day", Intent.ASIDE, spoken=True) == [] and talk.dialogue.query is query
    talk.say("status", Intent.STATUS)
    assert talk.retracted == {first.id: True}
    assert talk.dialogue.on_sentence(query, "No more.", of_step=False) == []


def test_the_session_summary_stays_bounded():
    talk = Talk("handwash")
    for _ in range(1000):
        talk.say("why " * 120, Intent.WHY)
    summary = SessionSummary.of(talk.dialogue.context)
    assert len(summary.situation + summary.history + summary.scene) < 800
