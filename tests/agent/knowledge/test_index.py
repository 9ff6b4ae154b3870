"""The index of a long document is made once, and never outlives what it was made from."""

import numpy as np
import pytest

from procagent_agent.knowledge import index
from procagent_agent.knowledge.index import index_file, index_notes


@pytest.fixture
def manual(embedder, tmp_path, monkeypatch):
    monkeypatch.setattr(index, "cache_dir", lambda: tmp_path / "cache")
    monkeypatch.setattr(index, "WORTH_KEEPING", 2)
    (path := tmp_path / "manual.md").write_text("# Pump\n\nTighten the bolt to 24 Nm. Drain the oil at 60 °C.\n")
    return path


def test_a_document_is_read_only_once(embedder, manual, monkeypatch):
    made = index_notes(embedder, manual)
    monkeypatch.setattr(index, "read_notes", None)
    kept = index_notes(embedder, manual)
    assert [(one.passage, one.own, one.heading) for one in kept] == [
        (one.passage, one.own, one.heading) for one in made
    ]
    assert np.array_equal([one.vector for one in kept], [one.vector for one in made])


def test_an_edited_or_renamed_document_is_read_again(embedder, manual):
    index_notes(embedder, manual)
    manual.write_text(manual.read_text().replace("24", "42"))
    assert "42 Nm" in index_notes(embedder, manual)[0].passage.text
    assert index_notes(embedder, manual.rename(manual.with_name("pump.md")))[0].passage.source.startswith("pump.md")


@pytest.mark.parametrize("kept_bytes", [0, 3, 500])
def test_a_damaged_index_is_made_again(embedder, manual, kept_bytes):
    made, file = index_notes(embedder, manual), index_file(embedder, manual)
    file.write_bytes(file.read_bytes()[:kept_bytes])
    assert [one.passage for one in index_notes(embedder, manual)] == [one.passage for one in made]
    assert file.stat().st_size > kept_bytes
