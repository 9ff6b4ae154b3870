"""Seeded random runs: any mix of steps seen, verdicts, answers and controls."""

from contextlib import suppress
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from procagent_fsm.formats.task_lookup import load_task
from procagent_fsm.model.events import Kind
from procagent_fsm.model.guards import holds
from procagent_fsm.model.refusal import Refused
from tests.helpers.support import Bench, chain, make_task, observations

TASKS = [
    load_task("lack_coffee_table"),
    make_task(*chain("a", "b", "c", "d", "e")),
    make_task(
        {"id": "a", "count": 2},
        {"id": "b", "optional": True, "guard": "d == 0"},
        {"id": "c", "guard": "a >= 1 or b == 1", "minor": True},
        {"id": "d", "after": ["a", "c"]},
        {"id": "e", "after": ["d"], "count": 2, "repeatable": True},
    ),
]
sight = st.tuples(st.just("show"), st.integers(0, 5), st.sampled_from([1, 3, 8]))
moves = st.one_of(
    sight,
    sight,
    sight,
    st.tuples(st.just("answer"), st.just(0), st.booleans()),
    st.tuples(st.just("claim"), st.integers(0, 4), st.integers(0, 4)),
    st.sampled_from([("undo",), ("correct",), ("pause",), ("resume",), ("next",), ("skip",), ("restart",)]),
)
benches = st.builds(
    Bench,
    st.sampled_from(TASKS),
    st.sampled_from(["belief", "vote"]),
    st.sampled_from([0, 0.5, 1]),
    st.sampled_from([0, 0.9]),
    st.sampled_from([lambda step: 1.0, lambda step: float(step < "d"), lambda step: None]),
)
pytestmark = pytest.mark.patient
seeded = settings(max_examples=80, derandomize=True, deadline=None, database=None)


def play(bench, move):
    ids = (*bench.procedure.ids, "")
    with suppress(Refused):
        if move[0] == "show":
            bench.show((ids[move[1]], move[2]))
        elif move[0] == "claim":
            bench.do("correct", ids[move[1]], move[2])
        else:
            bench.do(*move)


def progress(bench):
    return replace(bench.run.state(), t_s=0, revision=0, question_id=0)


@seeded
@given(benches, st.lists(moves, min_size=4, max_size=16))
def test_no_guard_is_broken_unnoticed(bench, script):
    for move in script:
        play(bench, move)
    bench.do("end")
    procedure, outcome = bench.procedure, bench.run.outcome
    noticed = {step for event in bench.of(Kind.ALARM) for step in (event.step, *event.missing)}
    counts, broken = [0] * len(procedure.steps), []
    left_out = {step.id: step.left_out for step in bench.run.state().steps}
    chosen = sum(left_out.values())
    # What the person chose to skip stands in its place in the report, and the guards take it as done.
    for record in outcome.report[: sum(step.begun for step in bench.run.state().steps) + chosen]:
        index = procedure.ids.index(record.step)
        if counts[index] >= procedure.steps[index].count or not holds(procedure.steps[index].guard, tuple(counts)):
            broken.append(record)
        counts[index] += 1
    # Later ones follow from the first, which must be in the result and have been put to the person, or be their word.
    if broken:
        assert broken[0].step in outcome.out_of_order
        assert broken[0].step in noticed or bench.of(Kind.CORRECTED)
    required = [(step, count) for step, count in zip(procedure.steps, counts, strict=True) if not step.optional]
    short = {step.id for step, count in required if count - left_out[step.id] < step.count}
    lacking = {r.step for r in outcome.report if r.done_s is None and not procedure.step(r.step).optional}
    assert set(outcome.missed) == short <= lacking <= short | {step for step, n in left_out.items() if n}
    tally = dict.fromkeys(procedure.ids, 0)
    for event in bench.events:
        if event.kind in (Kind.STEP_BEGUN, Kind.STEP_WITHDRAWN):
            tally[event.step] += 1 if event.kind is Kind.STEP_BEGUN else -1
        assert tally == {step.id: step.begun for step in event.state.steps}


@seeded
@given(
    benches,
    st.lists(moves, max_size=10),
    st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4)), min_size=1, max_size=4),
)
def test_undo_is_the_exact_inverse_of_corrections(bench, script, claims):
    for move in script:
        play(bench, move)
    before = []
    for claim in claims:
        state, mark = progress(bench), len(bench.events)
        play(bench, ("claim", *claim))
        if any(event.kind in (Kind.STEP_BEGUN, Kind.STEP_WITHDRAWN, Kind.MISTAKE) for event in bench.events[mark:]):
            before.append(state)
    for state in reversed(before):
        assert progress(bench.do("undo")) == state


@seeded
@given(benches, st.lists(moves, max_size=10), st.sampled_from(["skip", "restart"]))
def test_undo_is_the_exact_inverse_of_skip_and_restart(bench, script, control):
    for move in script:
        play(bench, move)
    state = replace(progress(bench), paused=False)
    play(bench, (control,))
    if replace(progress(bench), paused=False) != state:
        assert replace(progress(bench.do("undo")), paused=False) == state


@seeded
@given(benches, st.lists(moves, max_size=10), st.integers(0, 4))
def test_undo_is_the_exact_inverse_of_a_tracked_step(bench, script, step):
    for move in script:
        play(bench, move)
    for observation in observations(bench.procedure, [(bench.procedure.ids[step], 10)], bench.t_s):
        state = progress(bench)
        for act in (
            lambda o=observation: bench.run.observe(o),
            lambda: bench.run.verdict(None) if bench.run.check else [],
        ):
            kinds = {event.kind for event in act()}
            same_skips = [step.left_out for step in state.steps] == [step.left_out for step in progress(bench).steps]
            if Kind.STEP_BEGUN in kinds and Kind.STEP_WITHDRAWN not in kinds and same_skips:
                assert progress(bench.do("undo")) == state
                return
            state = progress(bench)
