"""Reads the text files that people write, and formats lists and hints for messages."""

import codecs
import difflib
import unicodedata
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from procagent_runtime.errors import InputError

LARGEST_FILE = 100_000_000
UTF_16 = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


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
    # By rule, not by guessing: a detector takes some Chinese in UTF-8 for Windows-1252.
    for encoding in ("utf-16",) if data.startswith(UTF_16) else ("utf-8-sig", "cp1252"):
        with suppress(UnicodeDecodeError):
            if "\0" not in (text := data.decode(encoding)):
                return text
    raise InputError(f"{path}: this is not a text file; save it as UTF-8")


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
