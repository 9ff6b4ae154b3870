"""What a task of format 3 may not say. Each refusal names the line."""

import pytest

from procagent_runtime.errors import InputError
from tests.helpers.desk import WORD, task_of
from tests.helpers.support import make_task

KIND = {"id": "kind", "evidence": {"choice": ["red", "blue"]}}
TEST = {"id": "test", "evidence": {"choice": ["pass", "fail"], "accept": ["pass"]}}
TOOL = {"topic": "tool", "field": "data"}


@pytest.mark.parametrize(
    ("steps", "cause"),
    [
        ([TEST | {"retry": {"redo": []}}], "a loop needs a bound"),
        ([TEST | {"retry": {"tries": 0}}], "greater than or equal to 1"),
        ([KIND | {"retry": {"tries": 2}}], "would never retry"),
        ([{"id": "a", "retry": {"tries": 2}}], "needs a 'number'"),
        ([TEST | {"retry": {"tries": 1, "go_on": True}}], "needs an 'otherwise'"),
        ([KIND, {"id": "a", "when": {"kind": "red"}}, TEST | {"retry": {"tries": 2, "redo": ["kind"]}}], "decides"),
        (
            [
                TEST | {"retry": {"tries": 1, "otherwise": ["c"]}},
                {"id": "b", "after": ["test"]},
                {"id": "c", "after": ["b"]},
            ],
            "cannot be done once 'test' has failed",
        ),
        ([TEST | {"retry": {"tries": 2, "redo": ["b"]}}, {"id": "b", "after": ["test"]}], "comes later"),
        ([{"id": "a", "evidence": {"number": "Nm", "at_least": 11, "at_most": 9}}], "'at_least' is above"),
        ([{"id": "a", "evidence": {"number": "Nm", "at_least": "9 Nm", "at_most": "5 ft lb"}}], "'at_least' is above"),
        ([{"id": "a", "evidence": {"number": "newtonmetrez"}}], "not a known unit"),
        ([{"id": "a", "evidence": {"number": "9**9**9"}}], "not a known unit"),
        ([{"id": "a", "evidence": {"read": "it", "at_least": "9 zorks"}}], "not a known unit"),
        ([{"id": "a", "evidence": {"number": "Nm", "at_least": "9 kg"}}], "does not fit"),
        ([{"id": "a", "evidence": {"number": "g", "at_least": "1,250 kg"}}], "thousands or decimals"),
        ([{"id": "a", "evidence": {"choice": ["x", "y"], "accept": []}}], "no way through"),
        ([{"id": "a", "evidence": {"choice": [True, False]}}], "put it in quotes"),
        ([KIND, {"id": "a", "when": {"kind": "rde"}}], "did you mean 'red'"),
        (
            [KIND, {"id": "a", "when": {"kind": "red"}}, {"id": "b", "guard": "a == 1"}],
            "no way through when kind is blue",
        ),
        (
            [KIND, {"id": "a", "when": {"kind": "red"}}, {"id": "b", "when": {"a": "done", "kind": "blue"}}],
            "never applies",
        ),
        ([TEST, {"id": "a", "when": {"test": "fail"}}], "not accepted"),
        ([{"id": "a", "evidence": WORD}, {"id": "b", "when": {"a": "red"}}], "asks for no number or choice"),
        ([{"id": "a", "evidence": {"topic": "tool", "field": "data"}}], "needs one condition"),
        ([{"id": "a", "evidence": {"topic": "tool", "field": "data.__class__", "equals": 1}}], "not a field's name"),
        ([{"id": "a", "evidence": {"topic": "my tool"}}], "not a topic's name"),
        ([{"id": "a", "evidence": {"number": True, "by_hand": False}}], "nothing could give the value"),
        ([{"id": "a", "acknowledge": True}], "needs 'warnings'"),
        ([{"id": "a", "picture": "../a.png"}], "no folder before it"),
        ([{"id": "a", "undoes": "b"}], "no step is called 'b'"),
        (
            [
                {"id": "a"},
                {"id": "b", "after": ["a"], "evidence": {"timer_s": 60}},
                {"id": "c", "after": ["b"], "deadline": {"after": "a", "within_s": 30}},
            ],
            "deadline cannot be met",
        ),
    ],
)
def test_what_cannot_work_is_refused(steps, cause):
    with pytest.raises(InputError, match=rf"task.yaml, line \d+: .*{cause}"):
        task_of(*steps)


def test_a_way_of_a_choice_that_leads_nowhere_is_refused():
    with pytest.raises(InputError, match="no way through when 'b' is chosen"):
        task_of({"id": "a"}, {"id": "b"}, {"id": "c", "guard": "a == 1"}, one_of=["a", "b"])


@pytest.mark.parametrize("keys", [{"tools": ["saw"]}, {"evidence": {"number": "g"}}])
def test_an_earlier_format_does_not_take_the_new_keys(keys):
    with pytest.raises(InputError, match="needs `format: 3`"):
        make_task({"id": "a", **keys})


def test_an_earlier_format_keeps_a_unit_of_its_own():
    assert (
        make_task({"id": "a", "evidence": {"read": "it", "at_least": "9 zorks"}}).procedure.steps[0].evidence.value.unit
        == "zorks"
    )
