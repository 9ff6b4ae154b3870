"""Tasks and guides as people really type and save them."""

import pytest

from procagent_fsm.formats.parsing import parse_procedure
from procagent_fsm.formats.task_lookup import load_task
from procagent_runtime.errors import InputError
from procagent_runtime.io.text import read_text, saved_like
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


@pytest.mark.parametrize(
    ("title", "encoding"),
    [
        *((title, "cp1252") for title in ("visser à fond", "il piede è fissato", "\xd8 8 \xd7 40", "10 \xb5m", "€5")),
        ("ножка", "cp1251"),
        ("拧紧桌腿的螺丝", "gbk"),
        ("tür", "utf-8-sig"),
        ("tür", "utf-16"),
    ],
)
def test_a_few_letters_of_an_encoding_are_read_rightly_and_saved_as_they_were(tmp_path, title, encoding):
    text = task_text({"id": "a", "title": "TITLE"}).replace("TITLE", title)
    (path := tmp_path / "task.yaml").write_bytes(text.encode(encoding))
    assert read_text(path) == text and saved_like(f"{text}# more", path) == f"{text}# more".encode(encoding)


def test_a_task_whose_encoding_is_misjudged_keeps_its_bytes_when_it_is_trained(tmp_path):
    data = task_text({"id": "a", "title": "TITLE"}).replace("TITLE", "przykręć nogę").encode("cp1250")
    (tmp_path / "task.yaml").write_bytes(data)
    (tmp_path / "a.csv").write_text("start_s,end_s,step\n0,9,a\n")
    assert procagent("train", tmp_path, tmp_path / "a.csv", "--out", tmp_path / "out").returncode == 0
    assert (tmp_path / "out/task.yaml").read_bytes() == data
