"""Means and intervals over trials."""

from procagent.evaluation.scoring.estimates import estimate


def test_intervals_are_over_takes_and_not_over_their_values():
    assert estimate([("a", [0, 1] * 50)]) == {"mean": 0.5, "low": None, "high": None, "n": 100}
    found = estimate([("a", [0] * 50), ("b", [1] * 50), ("c", [])])
    assert (found["low"], found["mean"], found["high"]) == (0, 0.5, 1) and estimate([("a", [])]) is None
