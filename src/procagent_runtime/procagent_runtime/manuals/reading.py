"""Reading a document by its kind, within limits. Nothing that it links to is fetched."""

import base64
import hashlib
import json
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from procagent_runtime.errors import InputError
from procagent_runtime.host.paths import cache_dir
from procagent_runtime.io.files import write_cache
from procagent_runtime.io.text import decode, listed, read_bytes

from .blocks import Block, with_structure

if TYPE_CHECKING:
    from .pdf import Progress

MARKDOWN, HTML = (".md", ".markdown"), (".html", ".htm", ".xhtml")
SUFFIXES = (*MARKDOWN, ".txt", ".docx", *HTML, ".pdf")
# Documents too, but of kinds that are not read
OTHER_SUFFIXES = (".doc", ".docm", ".odt", ".rtf", ".pages", ".xls", ".xlsx", ".ods", ".ppt", ".pptx", ".odp", ".mht")
LARGEST_TEXT, MOST_BLOCKS = 2_000_000, 20_000


def is_document(path: Path) -> bool:
    """Whether a file is a written document, if only of a kind that `read_manual` will ask to have converted."""
    return path.suffix.lower() in (*SUFFIXES, *OTHER_SUFFIXES) and path.is_file()


def _unshown(items: Iterable[int], title: str, total: int) -> Iterable[int]:
    return items


def read_manual(path: Path, progress: "Progress" = _unshown) -> list[Block]:
    """A document's blocks, in reading order. Raises InputError, with the cause, if it has none that can be read."""
    suffix = path.suffix.lower()
    if suffix not in SUFFIXES:
        kinds = listed(["DOCX", "PDF", "HTML", "Markdown", "plain text"], "or")
        raise InputError(f"{path}: a {suffix} file cannot be read; save it as {kinds}")
    if not (data := read_bytes(path)).strip():
        raise InputError(f"{path}: this file is empty")
    blocks = _pdf_blocks(data, path, progress) if suffix == ".pdf" else _blocks(data, path)
    if len(blocks) > MOST_BLOCKS:
        raise InputError(f"{path}: this has more than {MOST_BLOCKS:,} paragraphs; keep those that matter")
    if all(block.kind == "picture" for block in blocks):
        raise InputError(f"{path}: this file has no text that can be read")
    return with_structure(blocks)


def _blocks(data: bytes, path: Path) -> list[Block]:
    from .markup import html_blocks, markdown_blocks
    from .plain_text import text_blocks
    from .word import word_blocks

    suffix, folder = path.suffix.lower(), path.resolve().parent
    if suffix == ".docx":
        return word_blocks(data, path)
    text = decode(data, path)
    if suffix in HTML:
        return html_blocks(text, folder)
    if len(text) > LARGEST_TEXT:
        raise InputError(f"{path}: this has more than {LARGEST_TEXT:,} characters; keep those that matter")
    return markdown_blocks(text, folder) if suffix in MARKDOWN else text_blocks(text)


def _pdf_blocks(data: bytes, path: Path, progress: "Progress") -> list[Block]:
    """Cached by the file and by this folder's code, since a scan takes seconds a page and every run reads it."""
    code = b"".join(source.read_bytes() for source in sorted(Path(__file__).parent.glob("*.py")))
    cached = cache_dir() / "manuals" / f"{hashlib.sha256(code + data).hexdigest()[:32]}.json"
    with suppress(OSError, ValueError):
        return [
            Block(kind, text, place, level, number, tuple(cells), tuple(columns), base64.b64decode(image))
            for kind, text, place, level, number, cells, columns, image in json.loads(cached.read_bytes())
        ]
    from .pdf import pdf_blocks

    blocks = pdf_blocks(data, path, progress)
    rows = [list((vars(block) | {"image": base64.b64encode(block.image).decode()}).values()) for block in blocks]
    write_cache(cached, lambda file: file.write(json.dumps(rows).encode()))
    return blocks
