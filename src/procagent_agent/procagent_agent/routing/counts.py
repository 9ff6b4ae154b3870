"""How many repetitions a report of progress speaks of: "three", "two more", "the rest", "one to go"."""

from dataclasses import dataclass

from procagent_agent.wording.words import number, ordinal_value, plain, words_in
from procagent_runtime.language import word_pattern, word_table


@dataclass(frozen=True)
class Count:
    """The words of quantity in a text. What they come to depends on the step, and on how often it is done already."""

    amount: int | None = None
    is_ordinal: bool = False  # "the third one"
    is_all: bool = False
    is_more: bool = False
    is_to_go: bool = False
    is_half: bool = False

    @property
    def is_given(self) -> bool:
        return self.amount is not None or self.is_all or self.is_more or self.is_half

    def total(self, done: int, needed: int) -> int | None:
        """How many repetitions are done by this account; None if it does not say."""
        if self.is_to_go and self.amount is not None:
            return max(0, needed - self.amount)
        if self.is_more and not self.is_all:
            return done + (self.amount or 1)
        if self.is_all:
            return max(needed, self.amount or 0)
        return needed // 2 if self.is_half else self.amount


def count_in(text: str) -> Count:
    text = word_pattern("reports.step_number").sub("", plain(text))
    text = word_pattern("reports.pronoun_one").sub(r"\1", text)
    words, others = words_in(text), word_table("reports.words_for_numbers")
    amounts = [int(others[word]) if word in others else number(word) for word in words]
    amount = next((one for one in amounts if one is not None), None)
    place = next(filter(None, map(ordinal_value, words)), None)
    return Count(
        place or amount,
        is_ordinal=place is not None,
        is_all=bool(word_pattern("reports.all").search(text)),
        is_more=bool(word_pattern("reports.more").search(text)),
        # In "one down, three to go", the first number is the one that is done.
        is_to_go=bool(word_pattern("reports.to_go").search(text)) and sum(one is not None for one in amounts) == 1,
        is_half=bool(word_pattern("reports.half").search(text)),
    )
