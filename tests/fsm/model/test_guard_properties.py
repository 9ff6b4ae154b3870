"""Guards on generated text: each agrees with Python, or is refused."""

import itertools
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from procagent_fsm.model.guards import holds, parse_guard

pytestmark = pytest.mark.patient
seeded = settings(max_examples=120, derandomize=True, deadline=None, database=None)
terms = st.sampled_from(["a", "b", "0", "1", "2"])
sums = st.recursive(
    terms, lambda inner: st.builds("({} {} {})".format, inner, st.sampled_from("+-"), inner), max_leaves=4
)
comparisons = st.builds("{} {} {}".format, sums, st.sampled_from(["<", "<=", "==", "!=", ">", ">="]), sums)
conditions = st.recursive(
    comparisons,
    lambda inner: st.builds("({} {} {})".format, inner, st.sampled_from(["and", "or", "and not", "or not"]), inner),
    max_leaves=5,
)


@seeded
@given(conditions)
def test_a_guard_holds_exactly_where_python_says_so(text):
    guard = parse_guard(text, ["a", "b"])
    for a, b in itertools.product(range(3), repeat=2):
        assert holds(guard, (a, b)) == eval(text, {"a": a, "b": b})


@seeded
@given(st.text("ab019 ()<>=!+-_.notdr\n\u00b2\u0663", max_size=20))
def test_any_other_text_is_a_guard_or_a_value_error(text):
    with suppress(ValueError):
        assert holds(parse_guard(text, ["a", "b"]), (1, 0)) in (True, False)
