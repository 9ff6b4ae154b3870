"""Pausing, resuming, restarting and ending a run."""

import pytest

from procagent_fsm.model.events import Kind
from procagent_fsm.model.refusal import Refused
from tests.helpers.support import Bench, chain, make_task

TASK = make_task(*chain("a", "b"))


def after(*controls):
    bench = Bench(TASK)
    for control in controls:
        bench.do(control)
    return bench


@pytest.mark.parametrize(
    ("before", "control", "refusal"),
    [(["pause"], "pause", "It is already paused."), ([], "resume", "It is not paused.")]
    + [
        (before, control, "The run is over.")
        for before in (["end"], ["pause", "end"])
        for control in ("pause", "resume", "restart", "undo", "next", "skip", "correct")
    ],
)
def test_a_control_that_the_state_does_not_allow_is_refused_and_changes_nothing(before, control, refusal):
    run = after(*before).run
    state = run.state()
    with pytest.raises(Refused, match=refusal):
        getattr(run, control)()
    assert run.state() == state


def test_each_transition_emits_one_event_with_the_state_after_it():
    events = after("pause", "resume", "pause", "restart", "pause", "end", "end").events
    assert [(event.kind, event.state.paused) for event in events] == [
        (Kind.PAUSED, True),
        (Kind.RESUMED, False),
        (Kind.PAUSED, True),
        (Kind.RESTARTED, False),
        (Kind.PAUSED, True),
        (Kind.ENDED, True),
    ]


def test_runs_share_the_machine_but_not_their_state():
    paused, ended, running = after("pause").run, after("end").run, after().run
    assert paused.state().paused and ended.outcome and not (running.state().paused or running.outcome)
