"""What a question asks for: its subject, and the kind of fact that would answer it."""

import re
from dataclasses import dataclass
from functools import cache

from procagent_agent.wording.words import is_function_word, plain, stem, words_in
from procagent_runtime.language import word_pattern, word_table, word_tables

ROOT_LETTERS = 5  # so that "tight" finds "tightening"


@dataclass(frozen=True)
class Question:
    """A question, taken apart. "How long do I boil the eggs?" has the subject "boil eggs", and asks for a time."""

    text: str
    subject: frozenset[str]  # the roots of its words
    kinds: frozenset[str]
    holds: re.Pattern[str] | None  # what an answer must hold

    @classmethod
    def of(cls, text: str) -> "Question":
        rest, holds, kinds = plain(text), None, set()
        for asked, answered in _aspects():
            if asked.search(rest):
                rest, holds = asked.sub(" ", rest), answered
                break
        for kind, asked_by in word_table("retrieval.kinds").items():
            if re.search(asked_by, plain(text)):
                rest = re.sub(asked_by, " ", rest)
                kinds.add(kind)
        frame = word_pattern("retrieval.frame")
        subject = roots(" ".join(word for word in words_in(rest) if not frame.fullmatch(word)))
        if kinds & {"how", "done_when"} and word_pattern("retrieval.of_it").search(plain(text)):
            subject = frozenset()  # "how do they come out?" is about the step that they are at
        return cls(text, subject, frozenset(kinds), holds)


def roots(text: str) -> frozenset[str]:
    return frozenset(stem(word)[:ROOT_LETTERS] for word in words_in(text) if not is_function_word(word))


@cache
def _aspects() -> list[tuple[re.Pattern[str], re.Pattern[str]]]:
    number = word_pattern("retrieval.number").pattern
    pairs = word_tables("retrieval.aspects")
    return [(re.compile(pair["asked"]), re.compile(pair["holds"].replace("{n}", number))) for pair in pairs]
