"""What a question asks for: its subject, and the kind of fact that would answer it."""

import re
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

from procagent_agent.routing.clauses import clauses_of, is_question
from procagent_agent.wording.words import is_function_word, plain, stem, words_in
from procagent_runtime.language import word_list, word_pattern, word_table, word_tables

ROOT_LETTERS = 5  # so that "tight" finds "tightening"


@dataclass(frozen=True)
class Question:
    """A question, taken apart. "How long do I boil the eggs?" has the subject "boil eggs", and asks for a time."""

    text: str
    subject: frozenset[str]  # the roots of its words
    kinds: frozenset[str]
    holds: re.Pattern[str] | None  # what an answer must hold
    context: frozenset[str] = frozenset()  # the roots of what was said before it, in the same breath

    @classmethod
    def of(cls, text: str) -> "Question":
        clauses = clauses_of(text)
        first = next((i for i, clause in enumerate(clauses) if is_question(clause)), 0)
        rest, kinds = " ".join(clauses[first:]), set()
        holds = next((answered for asked, answered in _aspects() if asked.search(rest)), None)
        for kind, asked_by in word_table("retrieval.kinds").items():
            if re.search(asked_by, plain(text)):
                kinds.add(kind)
        for pattern in (*(asked for asked, _ in _aspects()), *word_table("retrieval.kinds").values()):
            rest = re.sub(pattern, " ", rest)
        subject, context = _subject_of(rest), _subject_of(" ".join(clauses[:first]))
        if kinds & {"how", "done_when"} and word_pattern("retrieval.of_it").search(plain(text)):
            subject = frozenset()  # "how do they come out?" is about the step that they are at
        if not (subject or holds or kinds):
            subject = context  # as in "I touched the disc, is that bad?"
        return cls(text, subject, frozenset(kinds), holds, context)

    @property
    def compounds(self) -> list[tuple[str, str]]:
        """The roots of each two words of its subject that stand together, as "spark plug" does."""
        each = [next(iter(roots(word) & self.subject), "") for word in words_in(self.text)]
        return [(first, second) for first, second in pairwise(each) if first and second]

    def is_beside_the_fact(self, text: str) -> bool:
        """Whether a passage has the subject next to the fact that is asked for, as "2 cups of flour" has."""
        text = plain(text)
        spans = (match.span() for match in self.holds.finditer(text)) if self.holds else ()
        return any(self.subject & roots(word_pattern("retrieval.next_thing").split(text[end:])[0]) for _, end in spans)


def roots(text: str) -> frozenset[str]:
    words = words_in(word_pattern("retrieval.can").sub(word_list("retrieval.tin")[0], plain(text)))
    return frozenset(stem(word)[:ROOT_LETTERS] for word in words if not is_function_word(word))


def _subject_of(text: str) -> frozenset[str]:
    frame = word_pattern("retrieval.frame")
    return roots(" ".join(word for word in words_in(text) if not frame.fullmatch(word)))


@cache
def _aspects() -> list[tuple[re.Pattern[str], re.Pattern[str]]]:
    number = word_pattern("retrieval.number").pattern
    pairs = word_tables("retrieval.aspects")
    return [(re.compile(pair["asked"]), re.compile(pair["holds"].replace("{n}", number))) for pair in pairs]
