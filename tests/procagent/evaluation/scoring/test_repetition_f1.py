"""The F1 over repetitions."""

from pathlib import Path

from procagent.evaluation.scoring.repetition_f1 import count_matches, f1_scores
from procagent.training.demonstrations import demonstration
from procagent_fsm.formats.task_lookup import load_task
from procagent_fsm.model.events import Event, Kind, State
from tests.helpers.support import FLIP, LEG
from tests.procagent.evaluation.builds import spans


def event(kind, t_s, step=""):
    return Event(kind, State(t_s, 0, "", "", (), (), 0, False), step)


def test_each_repetition_needs_a_timely_report_of_its_own_and_only_steps_that_every_take_taught_count():
    procedure = load_task("lack_side_table").procedure
    scripts = ([*LEG * 2, *FLIP], LEG * 2, [("idle", 9), *LEG * 2, *FLIP])
    *taught, take = (demonstration(procedure, Path(), spans(script), None) for script in scripts)
    events = [
        event(Kind.STEP_BEGUN, 14, "pick_up_leg"),  # 3 s after its end
        event(Kind.STEP_BEGUN, 15, "align_and_spin"),
        event(Kind.STEP_WITHDRAWN, 16, "align_and_spin"),
        event(Kind.STEP_BEGUN, 17, "align_and_spin"),  # the same repetition again
        event(Kind.STEP_BEGUN, 34, "pick_up_leg"),  # 4 s after its end
        event(Kind.STEP_BEGUN, 48, "flip_table"),
        event(Kind.ALARM, 48, "flip_table"),
        event(Kind.ENDED, 54),
    ]
    counts = count_matches(procedure, taught, take, events)
    assert [counts[name] for name in ("repetitions", "reports", "found", "alarms", "complete")] == [4, 4, 2, 1, 1]
    assert f1_scores(counts) == {"f1": 0.5, "clock_f1": 0.25}
