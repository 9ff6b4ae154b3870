"""Brings a small model's answer into the form that its question asks for.

Nothing here knows which answers a step accepts, so nothing can lean towards them.
"""

import itertools
import json
import re
from collections.abc import Sequence

from procagent_runtime.errors import ModelError
from procagent_runtime.language import word_pattern
from procagent_runtime.models.chat.model import ChatModel, Turn

ABSTAIN = "UNKNOWN"
MOST_SPLITS = 30
SPLIT_TOKENS = 96


def tidy(answer: str) -> str:
    """The answer without the quotes, emphasis and full stop round it."""
    text = " ".join(answer.split())
    while (inner := re.sub(r"""^(["'`]|\*\*?)(.*)\1$""", r"\2", re.sub(r"(?<!\.)[.!]$", "", text)).strip()) != text:
        text = inner
    return text


def as_choice(model: ChatModel, turn: Turn, answer: str, choices: Sequence[str]) -> str:
    """The one of `choices` that the answer means. An answer that hedges is left as it is."""
    for choice in sorted(choices, key=len, reverse=True):
        if match := re.fullmatch(rf"{re.escape(choice)}(?:[,.;:!] (.*))?", answer, re.IGNORECASE):
            rest = match[1] or ""
            return answer if _hedges(rest) and not _hedges(choice) else choice
    options = list(dict.fromkeys([*choices, ABSTAIN]))
    first_words = [option.split()[0] for option in options]
    if _hedges(answer) or len({word.casefold() for word in first_words}) < len(options):
        return answer
    odds = model.choose([turn], first_words)
    return options[odds.index(max(odds))]


def in_slots(model: ChatModel, turn: Turn, answer: str, slots: Sequence[str]) -> str:
    """The answer with bars between its slots, and no other change.

    Made to fill each slot, the model invents a label that the picture lacks.
    """
    words = answer.split()
    if "|" in answer or len(words) < len(slots):
        return answer
    cuts = list(itertools.accumulate(len(slot.split()) for slot in slots))
    if cuts[-1] == len(words):
        return " | ".join(_split(words, cuts[:-1]))
    ways = itertools.islice(itertools.combinations(range(1, len(words)), len(slots) - 1), MOST_SPLITS + 1)
    splits = [dict(zip(slots, _split(words, way), strict=True)) for way in ways]
    if len(splits) > MOST_SPLITS:
        return answer
    forms = [
        {"type": "object", "properties": {slot: {"const": text} for slot, text in split.items()}, "required": slots}
        for split in splits
    ]
    try:
        chosen = json.loads("".join(model.stream([turn], SPLIT_TOKENS, schema={"anyOf": forms})))
    except ValueError:
        raise ModelError("the answer was cut off") from None
    return next((" | ".join(split.values()) for split in splits if split == chosen), answer)


def _hedges(text: str) -> bool:
    return bool(word_pattern("visual_answers.hedge").search(text))


def _split(words: Sequence[str], cuts: Sequence[int]) -> list[str]:
    return [" ".join(words[a:b]).rstrip(":,") for a, b in itertools.pairwise([0, *cuts, len(words)])]
