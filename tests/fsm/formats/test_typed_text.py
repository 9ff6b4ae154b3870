"""Tasks and guides as people really type and save them."""

import pytest

from procagent_fsm.formats.parsing import parse_procedure
from procagent_fsm.formats.task_lookup import load_task
from procagent_runtime.errors import InputError
from tests.helpers.guides import guide_text
from tests.helpers.support import procagent, task_text


def test_curly_quotes_work_like_straight_ones_or_are_named():
    text = guide_text().replace("pattern: RED", "pattern: \u201cRED\u201d").replace("'true'", "\u2018true\u2019")
    assert [step.evidence.pattern for step in parse_procedure(text).steps] == ["RED", "true"]
    for typed in ("title: \u201cMind: hot\u201d", "title: a\n    aliases: [\u201cb, c\u201d]"):
        with pytest.raises(InputError, match=r"line \d+: YAML does not know curly quotes"):
            parse_procedure(task_text({"id": "a"}).replace("title: do a", typed))
    said = "Say \u201cl\u2019\u00e9t\u00e9\u201d \u7d44\u7acb"
    assert parse_procedure(task_text({"id": "a"}).replace("do a", said)).steps[0].title == said


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_little_chinese_among_english_is_read_as_it_was_written(tmp_path, encoding):
    title = "\u5175\u895f\u8bb2\u72c8" * 10
    (tmp_path / "task.yaml").write_text(task_text({"id": "a", "title": "TITLE"}).replace("TITLE", title), encoding)
    assert load_task(str(tmp_path)).procedure.steps[0].title == title


def test_a_cyrillic_task_in_its_windows_encoding_is_read_and_approved_unharmed(tmp_path):
    text = task_text({"id": "leg", "title": "X"}, name="Y", status="draft")
    text = text.replace("X", "прикрутить ножку к столешнице").replace("Y", "Сборка журнального столика")
    (path := tmp_path / "task.yaml").write_bytes(text.encode("cp1251"))
    assert "Сборка журнального столика" in procagent("check", path).stdout
    procagent("approve", path)
    assert path.read_bytes() == text.replace("draft", "approved").encode("cp1251")
