"""Reads the text files that people write, and formats lists and hints for messages."""

import difflib
import logging
import unicodedata
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

import chardetng_py
import webencodings

from procagent_runtime.errors import InputError

LARGEST_FILE = 100_000_000
WESTERN = b"fr"  # a hint, as a web address would be to a browser: what could be Windows-1252 is taken for that


def read_bytes(path: Path, most: int = LARGEST_FILE) -> bytes:
    """The file's content. One of more than `most` bytes is refused."""
    try:
        with path.open("rb") as file:
            data = file.read(most + 1)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    if len(data) > most:
        raise InputError(f"{path}: this file is larger than {most:,} bytes")
    return data


def decode(data: bytes, path: Path) -> str:
    """Text from the encodings that editors and spreadsheets save in."""
    text, encoding = _as_a_browser_reads(data, path)
    if "\0" in text:
        raise InputError(f"{path}: this is not a text file, since it holds a NUL; save it as UTF-8")
    if not encoding.startswith("utf"):
        _warn(f"{path} is read as {encoding}; if any of its letters come out wrong, save it as UTF-8")
    return text


def saved_like(text: str, path: Path) -> bytes:
    """New text for a file, in the encoding that it has. Even if that was misjudged, no letter of it is changed."""
    data = read_bytes(path)
    _, encoding = _as_a_browser_reads(data, path)
    mark = "\N{BYTE ORDER MARK}".encode(encoding, "ignore")
    try:
        return (mark if data.startswith(mark) else b"") + text.encode(encoding)
    except UnicodeEncodeError as error:
        raise InputError(f"{path} is in {encoding}, which has no {text[error.start]!r}; save it as UTF-8") from None


def _as_a_browser_reads(data: bytes, path: Path) -> tuple[str, str]:
    """The text, and Python's name for its encoding."""
    try:
        text, encoding = webencodings.decode(data, chardetng_py.detect(data, allow_utf8=True, tld=WESTERN), "strict")
    except (UnicodeDecodeError, LookupError):
        raise InputError(f"{path}: this is not a text file, or its encoding is damaged; save it as UTF-8") from None
    return text, encoding.codec_info.name


@cache
def _warn(text: str) -> None:
    """Logs a warning once, though a command reads a file several times."""
    logging.getLogger(__name__).warning(text)


def read_text(path: Path, most: int = LARGEST_FILE) -> str:
    return decode(read_bytes(path, most), path)


def listed(words: Sequence[str], last: str = "and") -> str:
    """The words joined as `a`, `a and b` or `a, b and c`."""
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)


def hint(word: str, choices: Iterable[str]) -> str:
    """The end of an error message: the choice that was probably meant, or else all of them."""
    choices = list(choices)
    close = difflib.get_close_matches(word.lower(), choices, n=1)
    return f"did you mean '{close[0]}'?" if close else f"the choices are {listed(choices, 'or')}"


def printable(text: str) -> str:
    """The text with its control characters blanked, so that it sends a terminal no escape sequence."""
    return "".join(" " if unicodedata.category(c) in ("Cc", "Cs") else c for c in text)
