"""The phase machine."""

from procagent_fsm.formats.task_lookup import load_task
from procagent_fsm.history.run_state import RunState
from procagent_fsm.model.events import Basis, Kind
from procagent_fsm.model.rules import plan

TABLE = load_task("lack_coffee_table").procedure
PHASES = [phase.id for phase in TABLE.phases]


def entered(run_state):
    return [event.state.phase for event in run_state.events.take() if event.kind is Kind.PHASE_ENTERED]


def test_it_enters_each_phase_in_turn_and_goes_back_the_same_way():
    run_state, other = RunState(TABLE), RunState(TABLE)
    history = run_state.history
    history.rewrite(history.along(plan(TABLE, history.progress.counts), Basis.TOLD))
    assert entered(run_state) == [*PHASES[1:], ""] and run_state.phases.finished
    assert other.state().phase == PHASES[0] and not other.phases.finished
    history.rewrite(())
    assert entered(run_state) == PHASES[::-1] and not run_state.phases.finished
