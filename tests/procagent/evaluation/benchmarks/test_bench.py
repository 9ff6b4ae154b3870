"""`procagent bench`, with real models."""

import pytest

from tests.helpers.support import json_lines


@pytest.mark.long
def test_bench_prints_its_rows():
    rows = json_lines("bench", "--only", "second,still_scene", "--repeats", 1)
    targets = {"second_question": 10, "second_verdict": 10, "still_scene": 0.2}
    assert {row["name"]: row["target"] for row in rows} == targets
    assert all(row.keys() == {"name", "ratio", "target", "met"} and row["ratio"] > 0 for row in rows)


@pytest.mark.long
def test_the_proposer_is_timed_beside_another_model_and_beside_its_own():
    rows = json_lines("bench", "--only", "proposer_frame", "--repeats", 1)
    assert [row["name"] for row in rows] == ["proposer_frame", "proposer_int8"]
    assert all(row["ratio"] > 0 for row in rows)
