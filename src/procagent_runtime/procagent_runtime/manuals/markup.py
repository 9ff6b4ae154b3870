"""Blocks from HTML. Markdown and Word files are turned into HTML first."""

import base64
import binascii
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import lxml.html
from markdown_it import MarkdownIt

from procagent_runtime.errors import InputError
from procagent_runtime.io.text import read_bytes

from .blocks import HEADING_WORDS, UNSTYLED, Block, is_section_heading, marker_of, rows_of, tidy
from .hidden_markup import drop_hidden

Element = Any
HEADINGS = {f"h{level}": level for level in range(1, 7)}
CONTAINERS = "p div section article main aside blockquote figure figcaption details summary pre dl dt dd hr center"
BLOCKS = {*HEADINGS, *CONTAINERS.split(), "ol", "ul", "li", "table", "img", "body", "header", "form", "caption"}
LARGEST_PICTURE, WIDEST_SPAN = 20_000_000, 50
CONTROL = re.compile(
    r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]|&#(?:x0*1?[0-9a-fA-F]|0*(?:[12]?\d|3[01]));"
)  # lxml refuses these
FRONT_MATTER = re.compile(r"\A---\n(?:[\w-]+:.*\n)(?:.*\n){0,60}?---\n")
# GitBuilding's and kramdown's attributes, and Obsidian's comments
ANNOTATION = re.compile(r"(?<=[\])])\{[^{}\n]{0,300}\}|\{:[^{}\n]{0,300}\}|%%[^%\n]{0,300}%%")

# MkDocs' and Docusaurus' boxes
ADMONITION = re.compile(r"^([ \t]*)(?:!!!|\?\?\?\+?|:::) ?([a-z]+)?(?: \".*\")?[ \t]*$", re.MULTILINE)


def markdown_blocks(text: str, folder: Path) -> list[Block]:
    text = FRONT_MATTER.sub(_title_alone, "\n".join(text.replace("\N{NO-BREAK SPACE}", " ").splitlines()))
    text = ADMONITION.sub(lambda match: f"{match[1]}{match[2].capitalize()}:" if match[2] else "", text)
    text = re.sub(r"\[([^\[\]\n]{1,200})\](?=\{)", r"[\1]()", text)
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    tokens = parser.parse(ANNOTATION.sub("", text))
    for token in tokens:
        if token.map and token.type == "html_block":
            token.content = re.sub(r"\A\s*<\w+", rf'\g<0> data-line="{token.map[0] + 1}"', token.content)
        elif token.map:
            token.attrSet("data-line", token.map[0] + 1)
    return _Reader(folder, _markdown_line).read(parser.renderer.render(tokens, parser.options, {}))


def html_blocks(html: str, folder: Path) -> list[Block]:
    return _Reader(folder, lambda element: f"line {element.sourceline}").read(html)


def converted_blocks(html: str) -> list[Block]:
    """The blocks of HTML that was made from a file with no lines. Their places count paragraphs."""
    numbers: dict[Element, int] = {}
    blocks = _Reader(None, lambda element: f"paragraph {numbers.setdefault(element, len(numbers) + 1)}").read(html)
    # Mammoth begins a new list after any other paragraph, where Word counts on.
    count = 0
    for i, block in enumerate(blocks):
        count *= block.kind != "heading" or not is_section_heading(block.text)
        if block.number and not block.level:
            count += 1
            blocks[i] = replace(block, number=str(count))
    return blocks


def _title_alone(front_matter: re.Match[str]) -> str:
    title = re.search(r"(?m)^title: *[\"']?(.*?)[\"']? *$", front_matter[0])
    return (f"# {title[1]}" if title else "") + "\n" * front_matter[0].count("\n")


def _markdown_line(element: Element) -> str:
    marked = next((one for one in (element, *element.iterancestors()) if one.get("data-line")), None)
    return f"line {marked.get('data-line') if marked is not None else 1}"


class _Reader:
    """Walks a page. Pictures are taken from the page itself or from within `folder`, and never fetched."""

    def __init__(self, folder: Path | None, place_of: Callable[[Element], str]) -> None:
        self._folder, self._place_of = folder, place_of

    def read(self, html: str) -> list[Block]:
        parser = lxml.html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=False)
        page = lxml.html.document_fromstring(f"{CONTROL.sub(' ', html)}<p>".encode(errors="replace"), parser)
        drop_hidden(page)
        main = next((one for tag in ("main", "body") for one in page.iter(tag)), page)
        return list(self._within(main, 0))

    def _within(self, parent: Element, level: int) -> Iterator[Block]:
        """The blocks of an element's content. Text between its child blocks makes paragraphs."""
        run = parent.text or ""
        for child in parent:
            if child.tag in BLOCKS or any(one.tag in BLOCKS - {"img"} for one in child.iterdescendants()):
                if child.tag != "img":
                    yield from self._paragraphs(run, parent, level)
                    run = ""
                    yield from self._block(child, level)
            else:
                run += _text_of(child)
            run += child.tail or ""
        yield from self._paragraphs(run, parent, level)
        for child in parent:
            if child.tag == "img" or not any(one.tag in BLOCKS - {"img"} for one in child.iter()):
                yield from (self._picture(image, level) for image in child.iter("img"))

    def _paragraphs(self, text: str, parent: Element, level: int) -> Iterator[Block]:
        """One paragraph, unless its lines begin with numbers or bullets of their own."""
        paragraphs = [""]
        for line in filter(None, map(tidy, text.split("\n"))):
            paragraphs.append(line if marker_of(line) else f"{paragraphs.pop()} {line}".strip())
        yield from (Block("paragraph", one, self._place_of(parent), level) for one in paragraphs if one)

    def _block(self, element: Element, level: int) -> Iterator[Block]:
        if element.tag in HEADINGS or (not level and _is_bold_line(element)):
            if text := tidy(_text_of(element)).rstrip(":\N{PILCROW SIGN}# "):
                yield Block("heading", text, self._place_of(element), HEADINGS.get(element.tag, UNSTYLED))
        elif element.tag in ("ol", "ul"):
            yield from self._items(element, level)
        elif element.tag == "table":
            yield from self._table(element, level)
        else:
            yield from self._within(element, level)

    def _items(self, element: Element, level: int) -> Iterator[Block]:
        start = element.get("start", "")
        number = int(start) if start.isdecimal() and len(start) < 6 else 1
        for child in element:
            blocks = list(self._within(child, level + 1) if child.tag == "li" else self._block(child, level + 1))
            first = next((one for one in blocks if one.kind != "picture"), None)
            if child.tag == "li" and first and first.kind in ("paragraph", "heading"):
                blocks.remove(first)
                text = re.sub(r"^\[[ xX]\] ", "", first.text)
                yield Block("item", text, self._place_of(child), level, str(number) if element.tag == "ol" else "")
            number += child.tag == "li"
            yield from blocks

    def _table(self, table: Element, level: int) -> Iterator[Block]:
        rows = table.xpath("tr|*/tr")
        cells = [row.xpath("td|th") for row in rows]
        # Such a table only lays the page out, or draws a box round a warning.
        if max(map(len, cells), default=0) < 2 or len(rows) < 2 or table.xpath(".//table|.//td//h1|.//td//h2"):
            for cell in (cell for row in cells for cell in row):
                yield from self._within(cell, level)
            return
        for caption in table.xpath("caption"):
            yield from self._within(caption, level)
        has_header = all(cell.tag == "th" for cell in cells[0]) and len(cells[0]) > 1
        places = [self._place_of(row) for row in rows]
        texts = _spread(cells)
        pictures = {tuple(text): row.xpath(".//img") for text, row in zip(texts, rows, strict=True)}
        for block in rows_of(list(zip(places, texts, strict=True)), (has_header and any(texts[0])) or None):
            yield replace(block, level=level)
            yield from (self._picture(image, level + 1) for image in pictures.get(block.cells, ()))

    def _picture(self, element: Element, level: int) -> Block:
        source, image = element.get("src", ""), b""
        with suppress(binascii.Error, InputError, OSError, ValueError):
            if source.startswith("data:"):
                image = base64.b64decode(source.partition(",")[2])
            elif self._folder and (path := (self._folder / unquote(source)).resolve()).is_relative_to(self._folder):
                image = read_bytes(path, LARGEST_PICTURE) if path.is_file() else b""
        name = "" if source.startswith("data:") else source
        return Block("picture", tidy(name)[:200], self._place_of(element), level, image=image)


def _text_of(element: Element) -> str:
    """An element's text. Blocks within it and line breaks begin new lines."""
    if element.tag == "br":
        return "\n"
    inner = (element.text or "") + "".join(_text_of(child) + (child.tail or "") for child in element)
    if element.tag == "sup" and inner.strip().isdecimal():
        return f"^{inner}"  # so that it does not lengthen the number before it
    return f"\n{inner}\n" if element.tag in BLOCKS else inner


def _is_bold_line(element: Element) -> bool:
    text, bold = tidy(element.text_content()), element.xpath("b|strong")
    is_bold = element.tag == "p" and bool(text) and tidy("".join(one.text_content() for one in bold)) == text
    return is_bold and len(text.split()) <= HEADING_WORDS and text[-1] not in ".!?"


def _spread(rows: list[list[Element]]) -> list[list[str]]:
    """The texts of a table's cells. One that spans rows stands in each, so that every row is whole."""
    texts: list[dict[int, str]] = [{} for _ in rows]
    for r, row in enumerate(rows):
        column = 0
        for cell in row:
            while column in texts[r]:
                column += 1
            text, width = tidy(_text_of(cell)), _span(cell, "colspan")
            for below in texts[r : r + _span(cell, "rowspan")]:
                below |= {column + i: "" if i else text for i in range(width)}
    return [[row.get(i, "") for i in range(max(row, default=-1) + 1)] for row in texts]


def _span(cell: Element, name: str) -> int:
    given = cell.get(name, "")
    return min(max(int(given), 1), WIDEST_SPAN) if given.isdecimal() and len(given) < 6 else 1
