"""A task's notes and manuals, cut into passages."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from procagent_agent.dialogue.briefings import needs_of
from procagent_runtime.errors import InputError
from procagent_runtime.io.sentence_splitter import stopped
from procagent_runtime.language import word_pattern
from procagent_runtime.manuals.blocks import Block
from procagent_runtime.manuals.reading import read_manual
from procagent_runtime.manuals.sections import (
    Section,
    cell_of,
    column_of,
    facts_in,
    is_revision_record,
    name_in,
    sections_of,
)

from .passages import Passage, statements

MOST_PASSAGES, MOST_LISTED = 20_000, 15


def read_notes(path: Path) -> list[Passage]:
    """The passages of a document: a sentence, an item of a list or a cell of a table at a time, under its heading."""
    passages: list[Passage] = []
    for section in sections_of(read_manual(path)):
        blocks = [one for one in section.blocks if one.kind != "picture" and not is_revision_record(section, one)]
        if (
            section.heading
            and section.role != "history"
            and word_pattern("manuals.states_a_number").search(section.title)
        ):
            blocks.insert(0, replace(section.heading, text=section.title))  # as "MAX PRESSURE 6 BAR" is no mere title
        for block in blocks:
            source = ", ".join(filter(None, [path.name, section.title[:60], block.place]))
            found = _of_row(block, section) if block.kind == "row" else _of_text(block.text, section.title)
            passages += [replace(one, source=source) for one in found]
        things = [name_in(one) for one in blocks if one.kind in ("item", "row")]
        if section.role in ("parts", "tools") and 0 < len(things) <= MOST_LISTED:
            text = needs_of(things)
            passages.append(Passage(text, None, section.role, source=f"{path.name}, {section.title[:60]}"))
    if len(passages) > MOST_PASSAGES:
        raise InputError(f"{path}: this is too long; keep the {MOST_PASSAGES:,} sentences that matter most")
    return passages


def _of_text(text: str, heading: str) -> Iterator[Passage]:
    if re.search(r"\w", text):
        yield from (Passage(one, heading=heading) for one in statements(stopped(text)))


def _of_row(row: Block, section: Section) -> Iterator[Passage]:
    """A cell is said with its row's name and its column's heading, so that it is a fact by itself."""
    if not row.columns:
        first, *rest = filter(None, row.cells)
        yield Passage(f"{first.rstrip(':')}: {', '.join(rest)}".rstrip(".: ") + ".", heading=section.title)
        return
    symptom = column_of(row.columns, "trouble")
    if symptom is not None and symptom < len(row.cells):
        advice = " ".join(f"{cell.rstrip('.')}." for i, cell in enumerate(row.cells) if i > symptom and cell)
        yield Passage(advice or row.text, None, "recovery", row.cells[symptom])
        return
    name = cell_of(row, "action") or name_in(row)
    yield from _of_text(name, section.title) if cell_of(row, "action") else ()
    for label, value in facts_in(row):
        if value != name:
            label = label if label[1:2].isupper() else label.lower()
            others = " ".join(other for other in row.cells if other != name and other not in value and len(other) < 30)
            text = f"{name.rstrip('.')}: {' '.join([*label.split(), value]).rstrip('.')}."
            yield Passage(text, heading=f"{section.title} {others}", fact=f"{label} {value}")
