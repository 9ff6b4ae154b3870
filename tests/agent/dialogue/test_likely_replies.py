"""The sentences that are synthesized ahead are those that the answers then begin with."""

from procagent_agent.dialogue.likely_replies import likely_openings
from procagent_runtime.io.sentence_splitter import sentences
from tests.helpers.desk import WORD, Desk, task_of


def test_the_common_questions_are_foreseen_at_each_step():
    desk = Desk(task_of(*({"id": name, "evidence": WORD} for name in ("open_the_lid", "pour_water", "close_the_lid"))))
    for _ in range(2):
        openings = likely_openings(desk.dialogue.context)
        for question in ("What is next?", "Which step am I on?", "How many steps are left?", "status"):
            assert next(sentences([desk.say(question)])) in openings
        desk.say("next")
    assert likely_openings(desk.dialogue.context) != openings
