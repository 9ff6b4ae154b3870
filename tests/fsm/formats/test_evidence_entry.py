"""The `evidence` of a step in task.yaml."""

import pytest

from procagent_runtime.errors import InputError
from tests.helpers.support import make_task


@pytest.mark.parametrize(
    ("step", "cause"),
    [
        ({"evidence": {}}, "give one of ask, choice, number, read, serial, timer_s, topic or word"),
        ({"evidence": {"ask": "On?"}}, "needs a 'pattern'"),
        ({"evidence": {"ask": "On?", "pattern": True}}, "put it in quotes"),
        ({"evidence": {"read": "it"}}, "needs 'at_least' or 'at_most'"),
        ({"evidence": {"read": "it", "at_least": "hot"}}, "not a number and its unit"),
        ({"evidence": {"read": "it", "at_least": "9 g", "at_most": "9 C"}}, "measure different things"),
        ({"evidence": {"read": "it", "at_least": "95 C", "at_most": "100 F"}}, "is above"),
        ({"evidence": {"timer_s": 5, "consecutive": 2}}, "does not go with 'timer_s'"),
        ({"evidence": {"timer": 5}}, "did you mean 'timer_s'"),
        ({"evidence": {"word": True}, "optional": True}, "cannot be optional"),
    ],
)
def test_bad_evidence_is_refused(step, cause):
    with pytest.raises(InputError, match=rf"line \d+: .*{cause}"):
        make_task({"id": "a", **step})
