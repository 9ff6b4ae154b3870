"""A task's notes and manuals, cut into passages."""

import io
import logging
import re
from collections.abc import Iterator
from pathlib import Path

from procagent_runtime.errors import InputError
from procagent_runtime.io.text import decode, printable, read_bytes

from .passages import Passage, statements

MOST_PASSAGES = 2000


def read_notes(path: Path) -> list[Passage]:
    """The passages of a text, Markdown or PDF file."""
    data = read_bytes(path)
    text = _pdf_text(data, path) if path.suffix.lower() == ".pdf" else decode(data, path)
    passages = []
    for passage in _passages(text):
        passages.append(passage)
        if len(passages) > MOST_PASSAGES:
            raise InputError(f"{path}: this is too long; keep the {MOST_PASSAGES} paragraphs that matter most")
    return passages


def _pdf_text(data: bytes, path: Path) -> str:
    import pypdf

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)
    try:
        text = "\n\n".join(page.extract_text() for page in pypdf.PdfReader(io.BytesIO(data)).pages)
    except pypdf.errors.FileNotDecryptedError:
        raise InputError(f"{path}: this PDF needs a password; save a copy without one") from None
    except Exception as error:  # a damaged file fails anywhere in the parser
        raise InputError(f"{path}: not readable as a PDF ({error})") from None
    if not text.strip():
        raise InputError(f"{path}: this PDF has pictures but no text; run OCR on it")
    return re.sub(r"(?<=[a-z])-\n(?=[a-z])", "", text)


def _passages(text: str) -> Iterator[Passage]:
    """A sentence, list item or table row at a time, under its heading."""
    text = re.sub(r"!?\[([^\]\n]{0,200})\]\([^)\n]{0,500}\)", r"\1", "\n".join(text.replace("\xa0", " ").splitlines()))
    heading = ""
    for block in re.split(r"\n[ \t]*\n|\n(?=[ \t]{0,12}(?:[-*+•|]|#+|\d+[.)]) )|(?<=\n)(#.*)\n", f"\n{text}\n"):
        unmarked = re.sub(r"^\s*(?:[-*+•>]|#+|\d+[.)]) |\*+|`+|\b_+|_+\b", "", block or "")
        words = " ".join(printable(unmarked.replace("|", " ")).split())
        if (block or "").lstrip().startswith("#") and "\n" not in block.strip():
            heading = words[:80]
        elif re.search(r"\w", words):
            for statement in statements(words if words[-1] in ".!?" else f"{words}."):
                yield Passage(statement, heading=heading)
