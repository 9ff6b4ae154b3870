"""Grammar that rules a command out, however much the words sound like one: denial, reported speech and questions."""

import re
from functools import cache

from procagent_agent.wording.words import filled, plain
from procagent_runtime.language import word_pattern


def last_request(text: str) -> str | None:
    """The last clause of several, if it could be a command. In "she said to skip, so do that", it is the skip."""
    *earlier, last = word_pattern("vetoes.clause_end").split(plain(text))
    if not earlier:
        return None
    before = earlier[-1]
    if word_pattern("vetoes.do_that").fullmatch(last) and _reported().search(before) and not _denied().search(before):
        named = _command().search(before)
        return before[named.start() :] if named else None
    framed = word_pattern("vetoes.framing").search(" ".join(earlier))
    return last if _command().search(last) and not framed and asserted(last) is None else None


def asserted(text: str) -> str | None:
    """What is left without the clauses that deny, report or ask about a command. None if there are no such clauses."""
    rest, count = _vetoed_clause().subn("", plain(text))
    return rest.strip(" ,.;!?") if count else None


@cache
def _command() -> re.Pattern[str]:
    return re.compile(rf"\b(?:{word_pattern('vetoes.command').pattern})\b")


def _denied() -> re.Pattern[str]:
    return filled(word_pattern("vetoes.denied"), denial=word_pattern("vetoes.denial"), command=_command())


def _reported() -> re.Pattern[str]:
    return filled(word_pattern("vetoes.reported"), saying=word_pattern("vetoes.saying"), command=_command())


@cache
def _vetoed_clause() -> re.Pattern[str]:
    asked = filled(word_pattern("vetoes.asked_about"), question=word_pattern("vetoes.question"), command=_command())
    return re.compile(rf"(?:[^,.;!?]*(?:{_denied().pattern}|{_reported().pattern})|{asked.pattern})[^,.;!?]*")
