import itertools

import pytest

from procagent_fsm.model.guards import holds, parse_guard

IDS = ("a", "b", "pass")


@pytest.mark.parametrize(
    ("text", "truth"),
    [
        ("a == b", lambda a, b, c: a == b),
        ("a != b + 1", lambda a, b, c: a != b + 1),
        ("0 < a <= 2", lambda a, b, c: 0 < a <= 2),
        ("not 0 < a <= 2", lambda a, b, c: not 0 < a <= 2),
        ("a - (b - pass) >= 2", lambda a, b, c: a - (b - c) >= 2),
        ("a > 1 or b > 1 AND pass == 0", lambda a, b, c: a > 1 or (b > 1 and c == 0)),
        ("not (a == 1 or not\n b < a + a)", lambda a, b, c: a != 1 and b < 2 * a),
    ],
)
def test_a_guard_means_what_it_says(text, truth):
    guard = parse_guard(text, IDS)
    for counts in itertools.product(range(4), repeat=3):
        assert holds(guard, counts) == truth(*counts)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("__import__('os').getpid() > 0", "no meaning"),
        ("a(b) > 0", "a guard compares"),
        ("a", "a guard compares"),
        ("a * 2 > 1", "no meaning"),
        ("a = 1", "write =="),
        ("pas > 1", "did you mean 'pass'"),
        ("_0 > 1", "no step is called"),
        ("(" * 900 + "a > 1" + ")" * 900, "a guard compares"),
        ("a + " * 600 + "a > 1", "at most"),
    ],
)
def test_anything_else_is_refused_with_its_cause(text, cause):
    with pytest.raises(ValueError, match=cause):
        parse_guard(text, IDS)
