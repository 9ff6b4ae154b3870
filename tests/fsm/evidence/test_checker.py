"""Steps with evidence of their own in a task: readings, timers, questions and the person's word, beside counters."""

import re

import pytest

from procagent_agent.dialogue.effects import Command, Heard, Retract, Say
from procagent_agent.dialogue.task_dialogue import Dialogue
from procagent_agent.routing.intents import Intent, Route
from procagent_fsm.engine.run import Run, Tracking
from procagent_fsm.formats.task_lookup import load_task
from procagent_fsm.model.events import Kind
from procagent_fsm.model.observations import Commit, VisualAnswer
from procagent_fsm.model.refusal import Refused
from tests.helpers.support import make_task, observations

SCOOPS = [("add_scoop", 6), ("", 4)] * 3


class Kitchen:
    """The run and the dialogue, with a recognizer and a display that show what they are told to."""

    def __init__(self, task, tracker="belief"):
        self.procedure, self.now_s, self.events = task.procedure, 0.0, []
        self.run = Run(task, Tracking(tracker), (0.0,) * len(task.procedure.steps), clock=lambda: self.now_s)
        self.run.tick(0)
        self.dialogue = Dialogue(task.procedure, self.run.state(), clock=lambda: self.now_s)
        self.effects = self.dialogue.start("")

    def take(self, events):
        self.events += events
        self.effects += [effect for event in events for effect in self.dialogue.on_event(event)]
        return self

    def show(self, *script, display=""):
        for seen in list(observations(self.procedure, script, self.now_s))[::3]:
            self.now_s = seen.t_s
            self.take(self.run.observe(seen) if self.procedure.needs_proposer else []).take(self.run.tick(seen.t_s))
            if hasattr(self.run.request, "question"):
                self.take(self.run.looked(self.run.request, VisualAnswer(display, 0, seen.t_s)))
        self.effects += self.dialogue.on_state(self.run.state())
        return self

    def ask(self, intent):
        return self.dialogue.on_route(Heard("", self.now_s + 1), Route(intent))[-1]

    @property
    def said(self):
        return [effect.text for effect in self.effects if isinstance(effect, Say)]

    @property
    def report(self):
        return [(row.step, row.basis.name) for row in self.run.outcome.report]


@pytest.mark.parametrize("tracker", ["belief", "vote"])
def test_the_french_press_counts_reads_and_times(tracker):
    kitchen = Kitchen(load_task("french_press"), tracker).show(*SCOOPS[:-1], display="99 C")
    assert kitchen.run.state().checking is None  # the last scoop is begun, not done
    kitchen.show(("", 60), display="TARGET 100 C CURRENT 80 C")
    assert kitchen.said[-1].startswith("Now heat the water.") and kitchen.run.state().in_hand == "heat_water"
    kitchen.show(("", 5), display="205 °F")
    assert kitchen.said[-2].startswith("Recorded") and kitchen.said[-1] == "The next step is to pour in the water."
    kitchen.show(("pour_water", 8), ("brew", 100))
    assert kitchen.said[-1].endswith("I have set a timer for 4 minutes.")
    assert re.match(r"The timer has 2 minutes and 2\d seconds left", kitchen.ask(Intent.TIME).text)
    assert kitchen.ask(Intent.NEXT) == Command(Intent.NEXT)
    with pytest.raises(Refused, match="not complete"):
        kitchen.run.next()
    assert kitchen.show(("", 150)).said[-1] == "The time is up. The next step is to press the plunger."
    kitchen.show(("press", 8), ("", 25))
    rest = [("heat_water", "VERIFIED"), ("pour_water", "SEEN"), ("brew", "TIMED"), ("press", "SEEN")]
    assert kitchen.report == [("add_scoop", "SEEN")] * 3 + rest
    assert not [event for event in kitchen.events if event.kind in (Kind.ALARM, Kind.CHECK_IN)]


@pytest.mark.parametrize("tracker", ["belief", "vote"])
def test_pressing_before_the_time_is_up_raises_an_alarm_and_the_timer_runs_on(tracker):
    kitchen = Kitchen(load_task("french_press"), tracker).show(*SCOOPS, ("", 5), display="96 C")
    kitchen.show(("pour_water", 8), ("", 30), ("press", 10))
    [alarm] = [event for event in kitchen.events if event.kind is Kind.ALARM]
    assert (alarm.step, alarm.missing) == ("press", ("brew",))
    kitchen.take(kitchen.run.answer(0, True)).show(("", 150))
    assert 40 < kitchen.run.state().checking.timer.remaining_s < 60
    assert kitchen.show(("", 60), ("press", 8), ("", 25)).report[-2:] == [("brew", "TIMED"), ("press", "SEEN")]


def test_a_question_a_judge_and_the_persons_word_follow_one_another_unprompted():
    task = make_task(
        {"id": "a", "evidence": {"ask": "On?", "pattern": "YES"}},
        {"id": "b", "after": ["a"], "evidence": {"ask": "What?", "judge": "It is wet.", "wait_for_next": True}},
        {"id": "c", "after": ["b"], "evidence": {"word": True}},
    )
    kitchen = Kitchen(task).show(("", 2.3), display="YES")
    assert kitchen.said == ["Sample: I am watching.", "Now do a.", "The step to do a is done.", "Now do b."]
    done = next(effect for effect in kitchen.effects if isinstance(effect, Say) and "is done" in effect.text)
    assert not [effect for effect in kitchen.effects if isinstance(effect, Retract) and done.id in effect.ids]
    for _ in range(2):
        kitchen.show(("", 3), display="Water.").take(kitchen.run.judged(kitchen.run.request, Commit({"b_done": True})))
    assert kitchen.said[-1].endswith("Say next.")
    assert kitchen.take(kitchen.run.next()).said[-1] == "Now do c. Say next when you have."
    assert kitchen.take(kitchen.run.next()).report == [("a", "VERIFIED"), ("b", "VERIFIED"), ("c", "TOLD")]


def test_a_judge_must_agree_in_a_row_and_disagree_between_repetitions():
    kitchen = Kitchen(make_task({"id": "wet", "count": 2, "evidence": {"ask": "What?", "judge": "It is wet."}}))
    done = []
    for finding in (True, False, True, True, True, True, False, True, True):
        kitchen.show(("", 3), display="A cloth.")
        kitchen.take(kitchen.run.judged(kitchen.run.request, Commit({"wet_done": finding})))
        done.append(kitchen.run.state().of("wet").done)
    assert done == [0, 0, 0, 1, 1, 1, 1, 1, 2]


def test_the_persons_word_can_stand_in_for_a_reading():
    kitchen = Kitchen(load_task("french_press")).show(*SCOOPS, ("", 5), display="40 C")
    assert (
        kitchen.take(kitchen.run.correct("heat_water", 1)).said[-1]
        == "Thank you. The next step is to pour in the water."
    )


def test_one_view_does_not_complete_two_repetitions():
    kitchen = Kitchen(make_task({"id": "weigh", "count": 2, "evidence": {"read": "the scale", "at_least": "1 lb"}}))
    assert kitchen.show(("", 30), display="460 g").run.state().of("weigh").done == 1
    assert kitchen.show(("", 3), display="0 g").show(("", 6), display="0.5 kg").run.outcome
