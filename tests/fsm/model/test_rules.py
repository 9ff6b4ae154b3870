from procagent_fsm.formats.task_lookup import load_task
from procagent_fsm.model.hypothesis import hypothesis_of
from procagent_fsm.model.rules import Order, allowed, judge, phase_of, prerequisites
from tests.helpers.support import chain, make_task

PICK, SPIN, FLIP, LIFT, SHELF = range(5)


def test_the_coffee_table_is_the_papers_machine():
    table = load_task("lack_coffee_table").procedure
    path = (PICK, SPIN) * 4 + (FLIP, LIFT, SHELF)
    stages = [hypothesis_of(table, path[:n]).progress for n in range(len(path) + 1)]
    assert [allowed(table, progress) for progress in stages] == [(step,) for step in path] + [()]
    assert [phase_of(table, progress) for progress in stages] == [0] * 9 + [1, 1, 2]
    assert judge(table, stages[8], PICK).order is Order.SPENT


def test_an_early_step_names_what_is_missing_and_is_one_violation():
    table = load_task("lack_coffee_table").procedure
    two_legs = hypothesis_of(table, (PICK, SPIN) * 2)
    assert judge(table, two_legs.progress, FLIP).missing == (PICK, SPIN, PICK, SPIN)
    after = two_legs.then(table, FLIP, LIFT, SHELF)
    assert after.faults == {(FLIP, 1)}
    assert judge(table, after.progress, PICK).order is Order.LATE


def test_a_step_can_be_too_late():
    procedure = make_task({"id": "fill", "guard": "seal == 0"}, {"id": "seal"}).procedure
    ruling = judge(procedure, hypothesis_of(procedure, (1,)).progress, 0)
    assert (ruling.order, ruling.missing) == (Order.EARLY, ())


def test_prerequisites_leave_out_alternatives_and_optional_steps():
    steps = chain("boil", "warm", "pour")
    steps[1]["optional"] = True
    procedure = make_task(
        *steps, {"id": "milk"}, {"id": "lemon"}, {"id": "stir", "guard": "milk + lemon > 0"}
    ).procedure
    assert prerequisites(procedure, 2) == (0,)
    assert prerequisites(procedure, 5) == ()
