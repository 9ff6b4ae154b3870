"""Standard input, a line at a time."""

import codecs
import io
from collections.abc import Iterator

UTF_16 = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


def input_lines() -> Iterator[str]:
    """The lines as they come, so that a command can be used by hand. UTF-16 is known by its byte-order mark."""
    buffered = io.BufferedReader(io.FileIO(0, closefd=False))
    encoding = "utf-16" if buffered.peek(2)[:2] in UTF_16 else "utf-8-sig"
    for line in io.TextIOWrapper(buffered, encoding, errors="replace"):
        yield line.removesuffix("\n")
