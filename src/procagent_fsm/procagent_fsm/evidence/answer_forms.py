"""The form of answer that a visual question asks for, so that a small model can be held to it."""

import re
from collections.abc import Callable

from procagent_runtime.language import word_pattern

SLOT = r"[A-Z_]{2,}(?: [A-Z_]{2,})*"
TEMPLATE = re.compile(rf"\b{SLOT}(?: \| {SLOT})+\b")


def choices_in(question: str, accepts: Callable[[str], bool]) -> tuple[str, ...]:
    """The answers that a question lists, as in "Answer only YES or NO", if the step accepts some but not all."""
    for match in word_pattern("answer_forms.listed").finditer(question):
        words = word_pattern("answer_forms.separator").split(word_pattern("answer_forms.trailer").sub("", match[1]))
        options = tuple(word.strip("\"'`") for word in words)
        if len(set(map(accepts, options))) == 2:
            return options
    return ()


def slots_in(question: str) -> tuple[str, ...]:
    """The slots of a question's template, as in "Answer as NAME | NUMBER UNIT"."""
    match = TEMPLATE.search(question)
    return tuple(dict.fromkeys(match[0].split(" | "))) if match else ()
