"""Finding the steps that a sentence names."""

import pytest

from procagent_agent.wording.mentions import mentioned
from procagent_fsm.formats.task_lookup import load_task


@pytest.mark.parametrize(
    ("task", "text", "steps"),
    [
        ("lack_coffee_table", "How many legs are left?", ["align_and_spin"]),
        ("lack_coffee_table", "Can I pick up the shelf?", ["pick_up_shelf"]),
        ("lack_coffee_table", "Can I turn the table over with three legs on?", ["flip_table", "align_and_spin"]),
        ("lack_coffee_table", "When will the table be finished?", []),
        ("handwash", "Did I do my thumbs?", ["thumb_left", "thumb_right"]),
        ("handwash", "Is the left wrist next?", ["wrist_left"]),
        ("handwash", "How many steps are left?", []),
    ],
)
def test_which_steps_a_question_names(task, text, steps):
    assert [step.id for step in mentioned(text, load_task(task).procedure)] == steps
