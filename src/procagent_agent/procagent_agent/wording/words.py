"""Splitting text into words, stems and numbers, by the language's word lists."""

import re
from functools import cache, lru_cache

from procagent_runtime.language import word_list, word_pattern, word_table


def plain(text: str) -> str:
    """The form in which text is matched: lower case, with single spaces, and straight apostrophes where they belong."""
    text = " ".join(text.casefold().replace("\N{RIGHT SINGLE QUOTATION MARK}", "'").split())
    return word_pattern("grammar.lost_apostrophe").sub(lambda match: f"{match[0]}'", text)


def words_in(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", plain(text))


def stem(word: str) -> str:
    for ending in word_list("grammar.endings"):
        word = re.sub(ending, "", word)
    return word


def is_function_word(word: str) -> bool:
    return bool(word_pattern("grammar.function_words").fullmatch(word))


def is_negated(text: str) -> bool:
    return bool(word_pattern("grammar.negation").search(plain(text)))


@lru_cache(maxsize=256)
def content_stems(text: str) -> tuple[str, ...]:
    """The stems of all but the function words, in order."""
    return tuple(stem(word) for word in words_in(text) if not is_function_word(word))


def number(word: str) -> int | None:
    """The value of a number in digits or in a word. None for any other word."""
    if re.fullmatch(r"[0-9]{1,6}", word):
        return int(word)
    value = word_table("numbers.values").get(word)
    return None if value is None else int(value)


def ordinal_value(word: str) -> int | None:
    """The place that a word such as "third" or "12th" stands for. None for any other word."""
    ordinals, endings = word_list("numbers.ordinals"), "|".join(word_table("numbers.ordinal_endings").values())
    if match := re.fullmatch(rf"([0-9]{{1,6}})(?:{endings})", word):
        return int(match[1])
    return ordinals.index(word) + 1 if word in ordinals else None


@cache
def filled(template: re.Pattern[str], **parts: re.Pattern[str]) -> re.Pattern[str]:
    """A pattern with other patterns in its `{slots}`."""
    pattern = template.pattern
    for name, part in parts.items():
        pattern = pattern.replace(f"{{{name}}}", f"(?:{part.pattern})")
    return re.compile(pattern)
