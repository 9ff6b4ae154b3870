"""English, as far as matching words needs it."""

import re
from functools import lru_cache

NUMBERS = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"]
OTHER_NUMBERS = {"once": 1, "twice": 2, "both": 2}
FUNCTION_WORDS = re.compile(
    r"an?|the|my|your|its?|this|that|these|those|there|here|i|you|we|me|they|them|their|one|each|any|some|all|"
    r"in|on|up|out|of|to|at|by|for|from|with|into|as|so|and|or|but|if|then|than|when|while|until|"
    r"is|are|am|be|was|were|been|do|does|did|have|has|had|can|could|should|would|will|may|must|need|needs|"
    r"what|which|how|why|where|who|now|yet|just|only|very|too|also|please|make|sure|s|t|ve|ll|re|m|d"
)
NEGATION = re.compile(r"\b(?:not|no|never|avoid|without|cannot|dont)\b|n't\b")


def plain(text: str) -> str:
    return " ".join(text.casefold().replace("\N{RIGHT SINGLE QUOTATION MARK}", "'").split())


def words_in(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", plain(text))


def stem(word: str) -> str:
    word = re.sub(r"(?<=\w{3})(?:ed|ing|s)$", "", word).removesuffix("e")
    return re.sub(r"(\w)\1$", r"\1", word)


@lru_cache(maxsize=256)
def content_stems(text: str) -> tuple[str, ...]:
    return tuple(stem(word) for word in words_in(text) if not FUNCTION_WORDS.fullmatch(word))


def number(word: str) -> int | None:
    if re.fullmatch(r"[0-9]{1,6}", word):
        return int(word)
    return NUMBERS.index(word) if word in NUMBERS else OTHER_NUMBERS.get(word)
