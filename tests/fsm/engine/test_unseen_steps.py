"""Steps and scenes that the camera cannot follow: it asks, and it accuses nobody."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from procagent_agent.dialogue.effects import Reply
from procagent_agent.routing.intents import Intent
from procagent_fsm.formats.fit import Confusions, Duration, Fit, Sight, StepConfusions
from procagent_fsm.model.events import Kind
from procagent_fsm.model.observations import Observation
from tests.agent.dialogue.test_task_dialogue import Talk
from tests.helpers.support import Bench, chain, make_task

STEPS = ("open", "grease", "close")


def task(**verdicts):
    sight = {name: Sight(verdict=verdicts.get(name, "sight"), done=3, found=0, reported=0) for name in STEPS}
    fit = Fit(durations={name: Duration(median_s=8, spread=0.4) for name in STEPS}, sight=sight)
    return replace(make_task(*chain(*STEPS), fit=fit), weights=Path("proposer.safetensors"))


def asked(bench):
    return [event.step for event in bench.of(Kind.CONFIRM)]


def test_an_unseeable_step_is_asked_about_once_there_has_been_time_for_it():
    bench = Bench(task(grease="word")).show(("open", 8), ("", 8))
    assert not asked(bench)
    assert asked(bench.show(("", 12))) == ["grease"] and bench.counts == {"open": 1}
    bench.do("answer", 0, True).show(("close", 8))
    assert bench.report() == [("open", "SEEN"), ("grease", "TOLD"), ("close", "SEEN")]


def test_going_on_past_an_unseeable_step_is_a_question_and_never_an_alarm():
    assert Bench(task()).show(("open", 8), ("close", 8)).alarms == [("close", ("grease",))]
    bench = Bench(task(grease="word")).show(("open", 8), ("close", 8))
    assert not bench.alarms and asked(bench) == ["grease"]
    assert bench.do("answer", 0, True).report()[1] == ("grease", "TOLD")


def test_a_no_takes_back_a_step_that_was_only_guessed():
    bench = Bench(task(grease="word")).show(("open", 8), ("close", 8)).do("answer", 0, False)
    assert "grease" not in bench.counts and [event.missing for event in bench.of(Kind.MISTAKE)] == [("grease",)]


def test_an_alarm_names_only_the_steps_that_could_have_been_seen():
    assert Bench(task(grease="word")).show(("", 2), ("close", 12)).alarms == [("close", ("open",))]


def test_nor_is_there_an_alarm_from_the_vote_or_after_a_correction():
    assert not Bench(task(grease="word"), "vote").show(("open", 8), ("close", 8)).alarms
    bench = Bench(task(grease="word")).show(("open", 8)).do("correct", "close", 1)
    assert not bench.alarms and asked(bench.show(("", 20))) == ["grease"]


def test_a_word_that_is_undone_is_asked_for_again():
    bench = Bench(task(grease="word")).show(("open", 8), ("close", 8)).do("answer", 0, True).show(("close", 1))
    assert asked(bench.do("undo").show(("close", 1))) == ["grease", "grease"]


@pytest.mark.parametrize("seed", range(3))
def test_scores_that_say_nothing_count_nothing_however_long_the_steps_usually_take(seed):
    rows = {name: {other: 0.7 if other == name else 0.1 for other in STEPS} for name in STEPS}
    steps = {name: StepConfusions(onset=row, body=row) for name, row in rows.items()}
    fit = task().fit.model_copy(update={"confusions": {"proposer": Confusions(steps=steps, graded=True)}})
    bench, random = Bench(replace(task(), fit=fit)), np.random.default_rng(seed)
    for t_s in np.arange(0, 120, 1 / 3):
        bench.events += bench.run.observe(Observation(t_s, tuple(random.dirichlet((30, 30, 30, 10)))))
    assert not bench.of(Kind.STEP_BEGUN)


def test_steps_that_are_named_only_as_their_results_appear_stay_counted_through_the_long_work_between():
    bench = Bench(replace(task(), fit=task().fit.model_copy(update={"by_results": True})))
    bench.show(*(part for name in STEPS for part in (("", 16), (name, 4))), ("", 10))
    assert [event.step for event in bench.of(Kind.STEP_BEGUN, Kind.STEP_WITHDRAWN, Kind.ALARM)] == list(STEPS)


def test_it_does_not_nag_an_empty_bench():
    bench = Bench(task(open="word")).show(("", 900))
    assert asked(bench) == ["open", "open"] and not bench.counts


def test_a_strange_scene_is_said_once_and_each_step_is_asked():
    bench = Bench(task())
    bench.run.set_scene(False)
    for _ in STEPS:
        bench.show(("", 14)).do("answer", 0, True)
    assert len(bench.of(Kind.UNFAMILIAR)) == 1 and asked(bench) == list(STEPS)
    assert bench.report() == [(name, "TOLD") for name in STEPS]


def test_a_hand_over_the_lens_is_not_a_strange_scene():
    bench = Bench(task())
    bench.run.set_scene(False)
    bench.show(("", 3)).run.set_scene(True)
    assert not bench.show(("open", 8), ("", 15)).of(Kind.UNFAMILIAR, Kind.CONFIRM)


def test_the_agent_says_why_it_asks_and_takes_i_did_for_a_yes():
    talk = Talk(task())
    talk.bench.run.set_scene(False)
    notice, question = (said.text for said in talk.show(("", 14)))
    assert "ask you instead of counting" in notice and question == "I cannot see this step: do open. Have you done it?"
    assert talk.say("I did") == [Reply(1, True)]


def test_next_gives_the_word_that_was_asked_for():
    talk = Talk(task(open="word"))
    talk.show(("", 14))
    assert talk.say("next", Intent.NEXT) == [Reply(1, True)]
