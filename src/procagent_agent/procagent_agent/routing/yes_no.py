"""Answers of yes and no. They are read by rule, ahead of the router."""

import re
from enum import Enum, auto

from procagent_agent.wording.words import plain
from procagent_runtime.language import word_pattern


class YesOrNo(Enum):
    """What an answer comes to."""

    YES = auto()
    NO = auto()
    BOTH = auto()  # as in "no, you're right"


def bare_answer(text: str, about_a_deed: bool = False, to_a_warning: bool = False) -> YesOrNo | None:
    """The answer in a text that is nothing more. "No?" is a no, since recognizers add the mark; "yes?" is no yes."""
    text = plain(text)
    ignored = f"{word_pattern('yes_no.filler').pattern}|{word_pattern('yes_no.courtesy').pattern}"
    yes = ["yes_no.yes", *(["yes_no.did"] if about_a_deed else []), *(["yes_no.understood"] if to_a_warning else [])]
    no = ["yes_no.no", *(["yes_no.did_not"] if about_a_deed else [])]
    for answer, keys, marks in ((YesOrNo.YES, yes, ",.! "), (YesOrNo.NO, no, ",.!? ")):
        words = "|".join(word_pattern(key).pattern for key in keys)
        if re.fullmatch(rf"(?:(?:{ignored})\W+)*(?:(?:{words})\b[{marks}]*){{1,3}}(?:(?:{ignored})[{marks}]*)*", text):
            return answer
    return None


def yes_or_no(text: str, about_a_deed: bool = False) -> YesOrNo | None:
    """The answer in a text, if it is one. To a question `about_a_deed`, "I did" and "not yet" are answers too."""
    text = plain(text)
    if word_pattern("yes_no.unsure").search(text):
        return None
    filler = rf"(?:(?:{word_pattern('yes_no.filler').pattern})\W+)*"
    rest = rf"(?P<rest>\s*[,.!].*|\s+(?:{word_pattern('yes_no.continuation').pattern})\b.*)?"
    for answer, words, deeds, contradiction in (
        (YesOrNo.YES, "yes_no.yes", "yes_no.did", "yes_no.contradicts_yes"),
        (YesOrNo.NO, "yes_no.no", "yes_no.did_not", "yes_no.contradicts_no"),
    ):
        if about_a_deed and re.fullmatch(rf"{filler}(?:{word_pattern(deeds).pattern})\W*", text):
            return answer
        if match := re.fullmatch(f"{filler}(?:{word_pattern(words).pattern}){rest}", text):
            return YesOrNo.BOTH if word_pattern(contradiction).search(match["rest"] or "") else answer
    return None
