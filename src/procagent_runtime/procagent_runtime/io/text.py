"""Reads the text files that people write, and formats lists and hints for messages."""

import difflib
import logging
import unicodedata
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

import chardet

from procagent_runtime.errors import InputError

LARGEST_FILE = 100_000_000
ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "cp1252", "cp1251")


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


def encoding_of(data: bytes, path: Path) -> str:
    """The encoding of a text file. With more to choose from, short files in Western languages are misjudged."""
    found = chardet.detect(data, max_bytes=len(data) or 1, include_encodings=ENCODINGS, no_match_encoding=None)
    if found["encoding"] is None:
        raise InputError(f"{path}: this is not a text file; save it as UTF-8")
    return found["encoding"]


def decode(data: bytes, path: Path) -> str:
    """Text from the encodings that editors and spreadsheets save in."""
    encoding = encoding_of(data, path)
    if encoding.startswith("Windows") and not data.isascii():
        _warn(f"{path} is read as {encoding}; if any of its letters come out wrong, save it as UTF-8")
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError:
        raise InputError(f"{path}: this is not whole {encoding} text; save it as UTF-8") from None
    if "\0" in text:
        raise InputError(f"{path}: this is not a text file, since it holds a NUL; save it as UTF-8")
    return text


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
