"""Cutting an utterance into clauses, so that "done, what's next, and how tight?" is three requests."""

import re

from procagent_agent.wording.words import filled, plain
from procagent_runtime.language import word_pattern

MOST_CLAUSES = 6


def clauses_of(text: str) -> list[str]:
    """The clauses that can stand alone, in lower case. A text with more than `MOST_CLAUSES` is one."""
    boundary = filled(word_pattern("clauses.boundary"), opener=word_pattern("clauses.opener"))
    clauses: list[str] = []
    is_open = False
    pieces = filter(None, map(str.strip, boundary.split(plain(text))))
    for piece in (clause for part in pieces for clause in _run_together(part)):
        clauses.append(f"{clauses.pop()}, {piece}" if is_open else piece)
        is_open = bool(word_pattern("clauses.dependent").search(piece))
    if is_open and len(clauses) > 1:
        clauses[-2:] = [", ".join(clauses[-2:])]
    return clauses if len(clauses) <= MOST_CLAUSES else [plain(text)]


def _run_together(text: str) -> list[str]:
    """The clauses in "wheel's off what now". A question is taken to run to the end."""
    clauses, start = [], 0
    for space in re.finditer(" ", text):
        before = text[start : space.start()]
        begins = word_pattern("clauses.run_on").match(text, space.end())
        is_apart = not word_pattern("clauses.leads_on").fullmatch(before.rpartition(" ")[2])
        if begins and is_apart and not word_pattern("clauses.question").search(before):
            clauses.append(before)
            start = space.end()
    return [*clauses, text[start:]]


def without_conjunction(clause: str) -> str:
    return word_pattern("clauses.conjunction").sub("", clause)


def is_question(text: str) -> bool:
    """Whether a text asks something. "Could you skip it?" does not: it is a request."""
    text = plain(text)
    return bool(word_pattern("clauses.question").search(text) and not word_pattern("clauses.polite").search(text))
