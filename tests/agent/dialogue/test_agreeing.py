"""Someone who goes on saying "done" although the camera follows them."""

from tests.helpers.desk import WORD, Desk, task_of


def test_a_done_just_after_the_cameras_own_is_not_taken_for_the_next_step():
    steps = [{"id": "sand"}, {"id": "buff", "after": ["sand"], "evidence": WORD}, {"id": "stamp", "after": ["buff"]}]
    desk = Desk(task_of(*steps))
    desk.do("sand")
    assert "buff" in desk.say("done") and desk.done == {"sand": 1}
    desk.say("done")
    assert desk.done == {"sand": 1, "buff": 1}
    patient = Desk(task_of(*steps))
    patient.do("sand")
    patient.wait(4)
    patient.say("done")
    assert patient.done == {"sand": 1, "buff": 1}
