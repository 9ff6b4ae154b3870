"""The blocks of a document: what a reader sees of it, whatever file it was saved as."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from procagent_runtime.io.text import printable
from procagent_runtime.language import word_pattern

Kind = Literal["heading", "paragraph", "item", "row", "picture"]
UNSTYLED = 7  # the level of a heading that is only known by its look
SCANNED = "scanned page"  # begins the place of what was recognised in a picture
HEADING_WORDS = 8
BULLET = re.compile(
    r"(?:[-*+>o\u2013] |[\u2022\u00b7\u25aa\u25e6\u25cf\u25cb\u25a0\u25a1\u2610\u2023\uf000-\uf8ff] ?)(?=\S)"
)
INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u202a-\u202e\u2060\ufeff\ufffe]")


@dataclass(frozen=True)
class Block:
    """A heading, a paragraph, an item of a list, a row of a table or a picture."""

    kind: Kind
    text: str
    place: str  # where it is in the file: "line 12", "page 2" or "paragraph 14"
    level: int = 0  # of a heading, from 1; otherwise how many items it lies within
    number: str = ""  # of an item, as in "3", "b" or "2.1"; a bullet has none
    cells: tuple[str, ...] = ()  # of a row
    columns: tuple[str, ...] = ()  # their headings, if the table has them
    image: bytes = b""  # of a picture; empty if it is not in the file or beside it


def tidy(text: str) -> str:
    return " ".join(printable(INVISIBLE.sub("", text)).split())


def marker_of(text: str) -> tuple[str, str] | None:
    """The number and the rest of a text that begins with a typed number or bullet."""
    if match := word_pattern("manuals.numbering").match(text):
        return next(filter(None, match.groups())), text[match.end() :]
    return ("", text[match.end() :]) if (match := BULLET.match(text)) else None


def rows_of(table: Sequence[tuple[str, Sequence[str]]], has_header: bool | None = None) -> Iterator[Block]:
    """The blocks of a table, given each row's place and cells. Unless told, it judges whether the first is a header."""
    table = [(place, cells) for place, cells in table if any(cells)]
    while table and len(set(filter(None, table[0][1]))) == 1 and len(table) > 2:
        place, cells = table.pop(0)  # a title across the table
        yield Block("paragraph", next(filter(None, cells)), place)
    first = table[0][1] if table else ()
    if has_header is None:
        is_known = sum(bool(word_pattern("manuals.column").fullmatch(cell.lower())) for cell in first) * 2 > len(first)
        is_plain = all(len(cell.split()) <= 4 and not re.match(r"[^(]*\d|.*[:.]$", cell) for cell in first if cell)
        has_header = len(table) > 1 and (is_known or is_plain)
    columns = tuple(first) if has_header else ()
    for place, cells in table[len(columns) > 0 :]:
        if len(filled := set(filter(None, cells))) == 1 and word_pattern("manuals.warning").match(min(filled)):
            yield Block("paragraph", min(filled), place)
        elif tuple(cells) != columns:  # as it is again on each page
            yield Block("row", "; ".join(filter(None, cells)), place, cells=tuple(cells), columns=columns)


def with_structure(blocks: Iterable[Block]) -> list[Block]:
    """The blocks with the lists and headings that were only typed, and not marked up as such."""
    found = [one for block in blocks for one in _with_warning_apart(_as_item(block))]
    for i, block in enumerate(found):
        following = next((one for one in found[i + 1 : i + 4] if one.kind != "picture"), None)
        if following and _is_heading(block, following):
            text = f"{block.number} {block.text}".strip(" :")
            found[i] = replace(block, kind="heading", text=text, level=UNSTYLED, number="")
    return found


def is_section_heading(text: str) -> bool:
    """False for what only looks like a heading: a warning's label, or a picture's caption."""
    is_label = word_pattern("manuals.warning").match(text) and not word_pattern("manuals.safety").match(text)
    return not (is_label or word_pattern("manuals.caption").match(text))


def _as_item(block: Block) -> Block:
    if block.kind == "heading" and not is_section_heading(block.text):
        return replace(block, kind="paragraph", level=0)
    if block.kind == "paragraph" and (marked := marker_of(block.text)):
        return replace(block, kind="item", number=marked[0], text=marked[1])
    return block


def _with_warning_apart(block: Block) -> list[Block]:
    """A warning that follows an instruction in the same paragraph becomes one of its own."""
    match = word_pattern("manuals.later_warning").search(block.text) if block.kind in ("item", "paragraph") else None
    if not match:
        return [block]
    warning = Block("paragraph", block.text[match.end() :], block.place, block.level + (block.kind == "item"))
    return [replace(block, text=block.text[: match.start()]), warning]


def _is_heading(block: Block, following: Block) -> bool:
    text = word_pattern("manuals.section_number").sub("", block.text)
    if (
        not is_section_heading(text)
        or block.level
        or len(text.split()) > HEADING_WORDS
        or not text[:1].isupper()
        or text[-1] in ".!?,;"
    ):
        return False
    is_usual = bool(word_pattern("manuals.usual_heading").fullmatch(text.lower().rstrip(":")))
    if block.kind == "item":
        return bool(block.number) and (is_usual or following.number.startswith(f"{block.number.removesuffix('.0')}."))
    if block.kind != "paragraph":
        return False
    begins_list = following.kind == "row" or following.number == "1"
    return is_usual or (following.kind != "heading" and (text.isupper() or (begins_list and ": " not in text)))
