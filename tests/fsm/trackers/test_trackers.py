"""What both trackers do, then what sets each apart."""

import random
import time

import pytest

from procagent_fsm.formats.fit import Duration, Fit
from procagent_fsm.model.events import Basis, Kind
from tests.helpers.support import FLIP, LEG, ROOT, Bench, chain, make_task, observations

both = pytest.mark.parametrize("tracker", ["belief", "vote"])
DONE = {"pick_up_leg": 4, "align_and_spin": 4, "flip_table": 1}
ABCD = make_task(*chain("a", "b", "c", "d", repeatable=True))


@both
def test_a_correct_build_is_committed_in_silence_and_ends_by_itself(tracker):
    bench = Bench("lack_side_table", tracker).show(*LEG * 4, *FLIP, ("", 25))
    assert (bench.counts, bench.alarms) == (DONE, [])
    assert bench.run.outcome.missed == bench.run.outcome.out_of_order == ()
    assert [event.state.phase for event in bench.of(Kind.PHASE_ENTERED)] == [""]


@both
def test_a_step_is_begun_before_it_is_done(tracker):
    bench = Bench("lack_side_table", tracker).show(*LEG * 4)
    assert (bench.run.state().in_hand, bench.run.state().of("align_and_spin").done) == ("align_and_spin", 3)
    bench.show(("", 12))
    assert (bench.run.state().in_hand, bench.run.state().of("align_and_spin").done) == ("", 4)


@both
def test_an_early_flip_is_one_alarm_and_still_counts(tracker):
    bench = Bench("lack_side_table", tracker).show(*LEG * 2, *FLIP, ("", 3), *FLIP)
    assert bench.alarms == [("flip_table", ("pick_up_leg", "align_and_spin") * 2)]
    assert bench.report()[4:] == [("flip_table", "SEEN")] + [
        (s, "SKIPPED") for s in sorted(DONE, reverse=True)[::2] for _ in "ab"
    ]
    assert bench.run.outcome.out_of_order == ("flip_table",)


@both
def test_skipped_is_told_from_never_reached(tracker):
    bench = Bench(ABCD, tracker).show(("a", 8), ("c", 8))
    assert bench.report() == [("a", "SEEN"), ("c", "SEEN"), ("b", "SKIPPED"), ("d", "MISSING")]


@both
def test_free_steps_come_in_any_order_and_may_alternate(tracker):
    task = make_task({"id": "a"}, {"id": "b"}, {"id": "c", "optional": True}, {"id": "d", "after": ["a", "b", "c"]})
    bench = Bench(task, tracker).show(("b", 6), ("a", 5), ("b", 4), ("a", 4), ("d", 8))
    assert bench.alarms == []
    assert [step for step, _ in bench.report()] == ["b", "a", "d"]


@both
def test_a_clock_that_jumps_back_does_not_stall_it(tracker):
    bench = Bench(ABCD, tracker).show(("a", 8), ("b", 8))
    bench.t_s = 0
    assert bench.show(("c", 8)).counts == {"a": 1, "b": 1, "c": 1}


def test_the_vote_verifies_only_possible_changes():
    bench = Bench("lack_coffee_table", "vote", trust=1, verifier=lambda step: 0.9)
    bench.show(("attach_shelf", 5), *LEG, ("", 4), ("align_and_spin", 5))
    assert [bench.procedure.ids[check.step] for check in bench.checks] == ["pick_up_leg", "align_and_spin"]
    assert [event.basis for event in bench.of(Kind.STEP_BEGUN)] == [Basis.VERIFIED] * 2


@pytest.mark.parametrize(("trust", "verdict", "counted"), [(0.9, 0.0, False), (0.3, 0.0, True), (0.9, None, True)])
def test_a_veto_counts_as_far_as_the_verifier_is_trusted(trust, verdict, counted):
    bench = Bench(ABCD, "vote", trust=trust, verifier=lambda step: verdict).show(("a", 5))
    assert (bool(bench.counts), bool(bench.checks)) == (counted, trust > 0.5)


def test_votes_wait_behind_a_slow_verdict():
    bench = Bench(ABCD, "vote", trust=1).show(("a", 4), ("b", 4))
    assert bench.counts == {}
    assert bench.do("verdict", 1.0).do("verdict", 1.0).counts == {"a": 1, "b": 1}


def test_one_unseen_pick_up_derails_the_vote_but_not_the_belief():
    script = (*LEG, ("", 2), ("align_and_spin", 17), *LEG * 2, *FLIP)
    assert Bench("lack_side_table", "vote").show(*script).alarms
    bench = Bench("lack_side_table").show(*script)
    assert (bench.counts, bench.alarms) == (DONE, [])
    assert [basis for step, basis in bench.report() if step == "pick_up_leg"] == ["SEEN", "INFERRED", "SEEN", "SEEN"]


def test_a_short_break_is_the_same_leg():
    bench = Bench("lack_side_table").show(*LEG, LEG[0], ("align_and_spin", 6), ("", 3), ("align_and_spin", 9))
    assert bench.counts["align_and_spin"] == 2


def test_a_step_that_later_evidence_refutes_is_taken_back():
    task = make_task(*chain("a", "b"), fit=Fit(durations={s: Duration(median_s=20, spread=0.3) for s in "ab"}))
    bench = Bench(task).show(("a", 14), ("b", 2), ("a", 10))
    assert [(e.kind, e.step) for e in bench.of(Kind.STEP_BEGUN, Kind.STEP_WITHDRAWN)][1:] == [
        (Kind.STEP_BEGUN, "b"),
        (Kind.STEP_WITHDRAWN, "b"),
    ]


@pytest.mark.parametrize("repeatable", [False, True])
def test_once_too_often_matters_unless_the_step_is_repeatable(repeatable):
    steps = chain("salt", "stir", "heat", "serve")
    steps[0]["repeatable"] = repeatable
    bench = Bench(make_task(*steps)).show(("salt", 8), ("stir", 8), ("heat", 8), ("salt", 12))
    assert bench.alarms == ([] if repeatable else [("salt", ())])


def test_a_minor_step_out_of_turn_is_not_worth_an_interruption():
    assert Bench("lack_coffee_table").show(*LEG, ("pick_up_shelf", 6), *LEG).alarms == []


def test_strictness_moves_the_moment_of_asking():
    def asked_s(strictness):
        alarms = Bench(ABCD, strictness=strictness).show(("a", 8), ("c", 8)).of(Kind.ALARM)
        return alarms[0].state.t_s if alarms else float("inf")

    assert asked_s(1) < asked_s(0.5) < asked_s(0)


def test_the_belief_asks_a_verifier_only_in_doubt_and_heeds_it():
    script = (*LEG, ("pick_up_leg", 1), ("flip_table", 3), ("", 2))
    assert Bench("lack_side_table", trust=0, verifier=lambda step: 0.0).show(*script).checks == []
    for flipping in (True, False):
        bench = Bench("lack_side_table", trust=0.9, verifier=lambda s, f=flipping: float(s != "flip_table" or f))
        bench.show(*script)
        assert bool(bench.alarms) == flipping
        assert 0 < len(bench.checks) <= 6


@pytest.mark.long
def test_time_per_frame_is_bounded_on_a_large_task_over_an_hour():
    names = [f"s{i}" for i in range(60)]
    steps = chain(*names[:20]) + [{"id": name, "after": ["s19"]} for name in names[20:40]] + chain(*names[40:])
    steps[40]["after"] = names[20:40]
    dice = random.Random(1)
    order = names[:20] + dice.sample(names[20:40], 20) + names[40:]
    task = make_task(*steps, fit=Fit(durations={name: Duration(median_s=55, spread=0.4) for name in names}))
    script = [(name if dice.random() < 0.75 else dice.choice(names), 0.5) for name in order for _ in range(120)]
    bench, costs = Bench(task), []
    for observation in list(observations(task.procedure, script))[::5]:
        started = time.process_time()
        bench.events += bench.run.observe(observation)
        costs.append(time.process_time() - started)
    assert [step for step, _ in bench.report()] == order and not bench.alarms
    # A frame at 5 fps has 200 ms. These bounds are loose, to catch growth and not a slow machine.
    assert max(sum(costs[i : i + 1500]) / 1500 for i in range(0, len(costs), 1500)) < 0.04


@pytest.mark.parametrize("name", ["lack_side_table", "lack_coffee_table", str(ROOT / "config/demo/task")])
@pytest.mark.parametrize("legs", range(5))
def test_nothing_gets_done_while_nobody_is_there_and_it_picks_up_afterwards(name, legs):
    bench = Bench(name).show(*LEG * legs, ("", 600))
    assert bench.counts == ({"pick_up_leg": legs, "align_and_spin": legs} if legs else {})
    assert len(bench.of(Kind.CHECK_IN)) == 1
    assert bench.show(*LEG * (4 - legs), *FLIP).counts == DONE and not bench.alarms


def test_a_repetition_is_not_vouched_for_by_the_sight_of_the_one_before():
    steps = chain("fit", "finish")
    steps[0]["count"] = 2
    task = make_task(*steps, fit=Fit(durations={"fit": Duration(median_s=8, spread=0.2)}))
    bench = Bench(task, strictness=0).show(("fit", 8), ("", 8), ("finish", 6))
    assert [basis for step, basis in bench.report() if step == "fit"] in (["SEEN", "INFERRED"], ["SEEN", "SKIPPED"])
