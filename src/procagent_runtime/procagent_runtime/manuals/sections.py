"""A document's sections, and what each is for."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from procagent_runtime.language import sentence, word_pattern, word_table

from .blocks import UNSTYLED, Block


@dataclass
class Section:
    """The blocks from one heading to the next."""

    heading: Block | None
    role: str  # a key of `sections` in words/manuals.yaml, from its heading or one above it; empty if none fits
    parent: "Section | None" = None
    blocks: list[Block] = field(default_factory=list)

    @property
    def title(self) -> str:
        return word_pattern("manuals.section_number").sub("", self.heading.text) if self.heading else ""


def sections_of(blocks: Iterable[Block]) -> list[Section]:
    """The sections in order. The first holds what comes before any heading."""
    sections = [Section(None, "")]
    for block in blocks:
        if block.kind != "heading":
            sections[-1].blocks.append(block)
            continue
        parent = sections[-1]
        while parent.parent and parent.heading and parent.heading.level >= block.level:
            parent = parent.parent
        section = Section(block, "", parent)
        section.role = _role_of(section.title.lower())
        # The first heading is the document's title, whatever its words.
        if parent.role and parent is not sections[min(1, len(sections) - 1)]:
            is_plain = block.level == UNSTYLED and not word_pattern("manuals.a_revision").match(section.title.lower())
            if parent.role != "history":
                section.role = section.role or parent.role
            elif not is_plain:
                section.role = "history"
        sections.append(section)
    return sections


def column_of(columns: Sequence[str], kind: str) -> int | None:
    """The first column that holds this kind of thing, which is a key of `columns` in words/manuals.yaml."""
    pattern, numbering = (word_table("manuals.columns")[name] for name in (kind, "number"))
    found = [i for i, heading in enumerate(columns) if re.search(pattern, heading.lower())]
    found = found or [i for i, heading in enumerate(columns) if re.fullmatch(pattern, heading.lower().replace(" ", ""))]
    others = [i for i in found if not re.search(numbering, columns[i].lower())]
    return next(iter(found if kind == "number" else others), None)


def cell_of(row: Block, kind: str) -> str:
    column = column_of(row.columns, kind)
    return row.cells[column] if column is not None and column < len(row.cells) else ""


def name_in(entry: Block) -> str:
    """What an item of a list or a row of a table is about."""
    if entry.kind != "row":
        return entry.text.rstrip(".")
    named = (cell_of(entry, "name"), cell_of(entry, "description"))
    has_words = (cell for cell in named if re.search(r"[^\W\d]{3}", cell))
    is_counted = column_of(entry.columns, "number") == 0 or column_of(entry.columns, "quantity") == 0
    return next(has_words, "") or next(filter(None, entry.cells[is_counted:]), entry.text)


def thing_in(entry: str) -> str:
    """The bare name in an entry such as "2 (15 ounce) cans black beans, drained"."""
    return word_pattern("manuals.after_the_name").split(word_pattern("manuals.amount").sub("", entry.lower()))[0]


def is_revision_record(section: Section, block: Block) -> bool:
    """Whether a block tells of earlier versions, or is a list of contents. Its numbers are not today's."""
    is_dated = all(column_of(block.columns, kind) is not None for kind in ("revision", "revised"))
    return section.role == "history" or is_dated or bool(word_pattern("manuals.contents_line").search(block.text))


def facts_in(row: Block) -> Iterator[tuple[str, str]]:
    """Each cell's heading and text, with a unit from that heading. A least and a greatest value make one range."""
    least, most, unit = (cell_of(row, kind) for kind in ("least", "most", "unit"))
    for column, cell in zip(row.columns, row.cells, strict=False):
        is_limit = any(column_of([column], kind) is not None for kind in ("least", "most", "unit"))
        if not re.search(r"\w", cell) or column_of([column], "number") is not None or (is_limit and least and most):
            continue
        own = word_pattern("manuals.column_unit").search(column)
        if column_of([column], "unit") is not None and (least or most):
            continue
        is_bare = re.fullmatch(r"[^a-zA-Z]+", cell)
        if own and is_bare:
            yield column[: own.start()], f"{cell} {own[1]}"
        else:
            yield column, f"{cell} {unit}".strip() if is_limit and is_bare else cell
    if least and most:
        own = word_pattern("manuals.column_unit").search(row.columns[column_of(row.columns, "most") or 0])
        yield (
            sentence("step_titles.limits"),
            sentence("step_titles.range", least=least, most=f"{most} {unit or (own[1] if own else '')}".strip()),
        )


def _role_of(title: str) -> str:
    """A heading such as "Clean the parts" or "Step 2: Tools" names work, and no list."""
    first, *rest = title.split() or [""]
    is_work = (
        rest and word_pattern("manuals.verbs").fullmatch(first) and word_pattern("manuals.an_object").match(rest[0])
    )
    if word_pattern("manuals.superseded").search(title):
        return "history"
    if is_work or word_pattern("manuals.step_heading").match(title):
        return "method"
    roles = word_table("manuals.sections")
    return next((str(role) for role, pattern in roles.items() if re.search(pattern, title)), "")
