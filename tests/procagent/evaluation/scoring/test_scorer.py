"""The scorer's rules, on scripted events and on whole trials."""

from dataclasses import replace

import pytest

from procagent.evaluation.scoring.scorer import catches, figures
from procagent.evaluation.scoring.trial import Trial
from procagent.evaluation.scoring.truth import Truth
from procagent.evaluation.study.cases import with_left_out_steps
from procagent_fsm.formats.task_lookup import load_task
from procagent_fsm.model.events import Event, Kind, State, StepState
from tests.helpers.support import FLIP, LEG
from tests.procagent.evaluation.builds import BUILD, case_of, scores, spans

pytestmark = pytest.mark.patient
THREE_LEGS = [*LEG * 3, *FLIP, ("idle", 10)]  # the flip begins at 57 s


def truth_of(script, task="lack_side_table"):
    return Truth(load_task(task).procedure, spans(script))


def event(truth, kind, t_s, step="", missing=(), **counts):
    steps = tuple(StepState(one.id, one.count, counts.get(one.id, 0), 0, 0) for one in truth.procedure.steps)
    return Event(kind, State(t_s, 0, "", "", steps, (), 0, False), step, 1, missing=missing)


def scored(truth, *events):
    return figures(Trial(list(events), length_s=truth.spans[-1].end_s), truth)


@pytest.mark.parametrize(
    ("t_s", "step", "missing", "caught"),
    [
        (60, "flip_table", ("pick_up_leg", "align_and_spin"), True),
        (55, "flip_table", ("align_and_spin",), True),
        (67, "attach_shelf", ("align_and_spin", "flip_table"), True),
        (60, "attach_shelf", ("flip_table",), False),  # another step
        (60, "flip_table", ("pick_up_leg",), False),  # only the minor step that goes with it
        (60, "flip_table", (), False),
        (54, "flip_table", ("align_and_spin",), False),  # before the mistake
        (68, "flip_table", ("align_and_spin",), False),  # too late
    ],
)
def test_an_alarm_is_a_catch_only_if_it_names_the_left_out_step_in_time(t_s, step, missing, caught):
    truth = truth_of(THREE_LEGS, "lack_coffee_table")
    found = scored(truth, event(truth, Kind.ALARM, t_s, step, missing))
    assert (found["mistakes_caught"], found["false_alarms"]) == ([caught], [int(not caught)])


def test_a_mistake_with_nothing_left_out_is_caught_by_an_alarm_about_its_own_step():
    truth = truth_of(THREE_LEGS)
    too_late = replace(truth.mistakes[0], left_out=())
    alarms = (event(truth, Kind.ALARM, 60, step) for step in ("flip_table", "align_and_spin"))
    assert [catches(alarm, too_late, truth) for alarm in alarms] == [True, False]


def test_a_mistake_is_caught_once_and_a_wrong_alarm_beside_the_catch_is_false():
    truth = truth_of(THREE_LEGS)
    right, wrong = (event(truth, Kind.ALARM, 60, "flip_table", (step,)) for step in ("align_and_spin", "pick_up_leg"))
    found = scored(truth, wrong, right, right)
    assert (found["mistakes_caught"], found["false_alarms"]) == ([True], [1])


def test_a_silent_rejection_is_neither_a_catch_nor_a_false_alarm():
    truth = truth_of(THREE_LEGS)
    found = scored(truth, event(truth, Kind.STEP_REJECTED, 60, "flip_table", ("align_and_spin",)))
    assert (found["mistakes_caught"], found["false_alarms"], found["sequence_adherence"]) == ([False], [0], [1])


def test_in_a_correct_build_every_alarm_is_false_and_a_check_in_is_only_a_question():
    truth = truth_of(BUILD)
    alarm = event(truth, Kind.ALARM, 77, "flip_table", ("align_and_spin",))
    found = scored(truth, event(truth, Kind.CHECK_IN, 30), alarm)
    assert [found[name] for name in ("mistakes_caught", "false_alarms", "questions", "check_ins")] == [
        [],
        [1],
        [2],
        [1],
    ]


def test_a_minor_step_that_the_labels_lack_is_no_mistake():
    assert not truth_of([("align_and_spin", 17), *LEG * 3, *FLIP]).mistakes


def test_a_step_counted_too_early_passes_adherence_but_is_a_wrong_decision():
    truth = truth_of([("pick_up_leg", 2), ("idle", 10), ("align_and_spin", 17)])
    found = scored(truth, event(truth, Kind.STEP_BEGUN, 5, "align_and_spin", align_and_spin=1))
    assert (found["sequence_adherence"], found["decisions_right"]) == ([1], [0])


def test_progress_needs_every_count_and_the_furthest_step_only_its_own():
    truth = truth_of([*LEG * 4, ("flip_table", 24)])
    found = scored(truth, event(truth, Kind.STEP_BEGUN, 76, "flip_table", align_and_spin=3, flip_table=1))
    # Both are right until 2 s after the first leg begins, at 2 s.
    assert (found["progress"], found["furthest_step"]) == ([0.04], [0.28])


@pytest.mark.parametrize("configuration", ["ours", "paper", "A", "C"])
def test_a_flawless_recognizer_scores_full_marks(configuration):
    found = scores(configuration, case_of(BUILD))
    assert (found["sequence_adherence"], found["decisions_right"], found["false_alarms"]) == (1, 1, 0)
    assert found["state_accuracy"] > 0.9 and found["progress"] > 0.95 and 0 < found["delay_s"] < 3


def test_a_real_mistake_is_caught_and_is_no_false_alarm():
    [cut] = with_left_out_steps(case_of(BUILD))
    assert (cut.cut, [(repetition.start_s, repetition.number) for repetition in cut.truth.mistakes]) == (
        "align_and_spin",
        [(57, 1)],
    )
    ours, alone = scores("ours", cut), scores("A", cut)
    assert (ours["mistakes_caught"], ours["false_alarms"], ours["sequence_adherence"]) == (1, 0, 1)
    assert (alone["mistakes_caught"], alone["sequence_adherence"]) == (0, pytest.approx(6 / 7))


def test_an_input_that_stops_early_is_scored_for_the_whole_take():
    assert scores("ours", case_of(LEG))["progress"] < 0.3
