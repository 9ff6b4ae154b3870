"""Procedures that are too long for the belief to weigh every step at every turn. Work is counted, not timed."""

import random

from procagent_fsm.model import rules
from procagent_fsm.model.procedure import MAX_STEPS
from procagent_fsm.trackers.belief.state_graph import FEW_STEPS
from tests.helpers.support import Bench, chain, make_task

NAMES = [f"s{i}" for i in range(MAX_STEPS)]
LONG = NAMES[: FEW_STEPS + 10]


def rulings_for(names):
    bench = Bench(make_task(*chain(*names)))
    before = rules.judge.cache_info()
    bench.show(*((name, 5) for name in names[:3]))
    after = rules.judge.cache_info()
    assert list(bench.counts) == names[:3]
    return after.hits + after.misses - before.hits - before.misses


def test_the_longest_task_takes_no_more_rulings_for_a_frame_than_a_short_one():
    assert rulings_for(NAMES) <= rulings_for(NAMES[:20])


def test_a_step_far_ahead_raises_an_alarm():
    bench = Bench(make_task(*chain(*LONG))).show(("s0", 6), ("s1", 6), ("s30", 5), ("s2", 6))
    assert bench.alarms == [("s30", tuple(LONG[2:30]))]


def test_steps_in_any_order_are_followed_however_many_are_open():
    order = random.Random(0).sample(LONG, 6)
    bench = Bench(make_task(*({"id": name} for name in LONG))).show(*((name, 6) for name in order))
    assert list(bench.run.state().begun) == order and not bench.alarms


def test_doing_a_far_step_again_raises_an_alarm_and_loses_no_other():
    script = [(f"s{i}", 6) for i in (7, 31, 28, 7, 30)]
    bench = Bench(make_task(*({"id": name} for name in LONG))).show(*script)
    assert set(bench.run.state().begun) == {"s7", "s31", "s28", "s30"} and len(bench.alarms) == 1


def test_the_prerequisites_in_a_chain_take_one_search(monkeypatch):
    procedure, searches, way_to = make_task(*chain(*LONG)).procedure, [], rules.way_to
    monkeypatch.setattr(rules, "way_to", lambda *given: searches.append(given) or way_to(*given))
    assert rules.prerequisites(procedure, len(LONG) - 1) == tuple(range(len(LONG) - 1))
    assert len(searches) == 1
