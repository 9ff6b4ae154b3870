"""The warnings of `procagent check`."""

from tests.helpers.support import procagent, task_text


def test_check_finds_a_count_that_cannot_be_reached_and_a_phase_that_cannot_end(tmp_path):
    (tmp_path / "a.yaml").write_text(task_text({"id": "a", "count": 3, "guard": "a < 2"}))
    (tmp_path / "b.yaml").write_text(task_text({"id": "a"}).replace("- id: all", "- id: all\n  until: a >= 2"))
    assert "never let 'a' reach its count of 3" in procagent("check", tmp_path / "a.yaml").stderr
    assert "'all' does not end" in procagent("check", tmp_path / "b.yaml").stderr
