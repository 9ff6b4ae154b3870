"""The regular expressions of guides and tasks. They are written for Python's `re`, and none can hang a node."""

import logging
import math
import re

import regex

log = logging.getLogger(__name__)
LONGEST, MOST_REPEATS = 2000, 100_000
MATCH_S = 0.1
COUNTED = re.compile(r"(\)?)\s*\{(\d+)")


def compiling(pattern: str) -> str:
    """The pattern itself, if it compiles and is of a safe size. Otherwise it raises ValueError."""
    if len(pattern) > LONGEST:
        raise ValueError(f"a pattern has at most {LONGEST} characters")
    # `regex` writes counted repeats out, and those of groups multiply.
    counts = [(bool(group), max(1, int(count))) for group, count in COUNTED.findall(pattern)]
    if max(1, sum(n for group, n in counts if not group)) * math.prod(n for group, n in counts if group) > MOST_REPEATS:
        raise ValueError(f"its counted repeats come to more than {MOST_REPEATS:,}")
    try:
        re.compile(pattern)
        regex.compile(pattern)
    except (re.error, regex.error, RecursionError, OverflowError) as error:
        raise ValueError(f"this is not a regular expression: {error}") from None
    return pattern


def matches(pattern: str, text: str, anywhere: bool = False) -> bool:
    """Whether the whole text matches, or with `anywhere` a part of it. A match that takes too long fails."""
    try:
        return (regex.search if anywhere else regex.fullmatch)(pattern, text, timeout=MATCH_S) is not None
    except TimeoutError:
        log.warning("the pattern %.60r takes too long on %.60r, so it does not match", pattern, text)
        return False
