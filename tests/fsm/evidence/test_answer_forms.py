"""The form of answer that a question asks for, and how the verifier holds a model to it."""

import pytest

from procagent_fsm.evidence.answer_forms import choices_in, slots_in
from procagent_fsm.evidence.checker import acceptor
from procagent_fsm.model.evidence_spec import EvidenceSpec, View
from procagent_perception.verifier import answers


@pytest.mark.parametrize(
    ("question", "pattern", "choices"),
    [
        ("Is it on? Answer only YES or NO.", "(?i)^yes$", ("YES", "NO")),
        ("Answer YES only for contact, NO if dry. Output only YES, NO, or UNKNOWN.", "YES", ("YES", "NO", "UNKNOWN")),
        ("Reply with exactly one of: ready / not ready / unclear", "ready", ("ready", "not ready", "unclear")),
        ("Answer 'open' or 'shut' only.", "shut", ("open", "shut")),
        ("Return NUMBER or UNKNOWN.", r"\d+", ()),
        ("Is it red or blue?", "red", ()),
    ],
)
def test_a_closed_question_is_known_by_its_own_list_of_answers(question, pattern, choices):
    assert choices_in(question, acceptor(EvidenceSpec(View(question), pattern=pattern))) == choices


@pytest.mark.parametrize(
    ("raw", "tidied"),
    [(" Yes.", "YES"), ('**"no"**', "NO"), ("Yes, it is lit.", "YES"), ("No, it is not.", "NO")]
    + [
        (hedge, hedge)
        for hedge in (
            "Yes, but it is dry",
            "I cannot tell",
            "YES or NO",
            "Yes?",
            "Unclear",
            "Yes, possibly",
            "Yes, nothing is in it",
        )
    ],
)
def test_an_answer_is_tidied_into_a_choice_unless_it_hedges(raw, tidied):
    assert answers.as_choice(None, None, answers.tidy(raw), ("YES", "NO")) == tidied


def test_slots_get_their_bars_and_no_new_word():
    slots = slots_in("Copy it as LABEL | NUMBER UNIT. Never guess.")
    assert answers.in_slots(None, None, "TARGET: 100 C", slots) == "TARGET | 100 C"
    assert answers.in_slots(None, None, "UNKNOWN", slots) == "UNKNOWN"
