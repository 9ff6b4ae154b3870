"""Sorts narration into sentences that announce a step, give advice on one, or do neither.

The words that it goes by are in the language folder's words/narration.yaml.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from procagent_agent.wording.words import content_stems, is_function_word, number, plain, words_in
from procagent_runtime.io.sentence_splitter import sentences
from procagent_runtime.language import sentence, word_list, word_pattern

from .findings import Remark

RUNS_ON_S, LONGEST_SENTENCE_S = 1.0, 15.0
SLOWEST_PACE_S = 0.13  # for each character; a cue that is slower has pauses in it


@dataclass
class Announcement:
    """A sentence with which the narrator begins a step, and what they say until the next."""

    said: Remark
    phrase: str  # without "now I am going to", and with "the other one" spelt out
    advice: list[Remark] = field(default_factory=list)
    ended_s: float | None = None  # when they said that they had finished


def announcements(narration: Sequence[Remark]) -> tuple[list[Announcement], list[Remark]]:
    """The steps that are announced, and the sentences that were passed over."""
    found: list[Announcement] = []
    unused = []
    for said, runs_on in split(narration):
        text = plain(said.text)
        opening = _opening_pattern().match(text)
        assert opening is not None
        bare = text[opening.end() :]
        phrase = word_pattern("narration.tail").sub("", word_pattern("narration.subject").sub("", bare, 1))
        if not words_in(phrase):
            continue
        is_advice = word_pattern("narration.advice").match(bare)
        if word_pattern("narration.finished").fullmatch(bare) and found:
            found[-1].ended_s = said.start_s
        elif is_chatter(bare) or (is_advice and not found):
            unused.append(said)
        elif found and (is_advice or (runs_on and not opening["order"])):
            found[-1].advice.append(said)
        else:
            found.append(Announcement(said, _spelt_out(phrase, found[-1].phrase) if found else phrase))
    return found, unused


def is_chatter(text: str) -> bool:
    """Whether lower-case text is a greeting, a question or the like."""
    return bool(word_pattern("narration.chatter").search(text))


def split(narration: Sequence[Remark]) -> Iterator[tuple[Remark, bool]]:
    """Each sentence, and whether it came in one breath with the last. Subtitles that break a sentence are joined."""
    noise = word_pattern("narration.noise")
    remarks = [Remark(r.start_s, r.end_s, text) for r in narration if (text := " ".join(noise.sub("", r.text).split()))]
    punctuated = any(remark.text[-1] in ".!?" for remark in remarks)
    joined: list[Remark] = []
    for remark in remarks:
        if joined and _goes_on(joined[-1], remark, punctuated):
            joined[-1] = Remark(joined[-1].start_s, remark.end_s, f"{joined[-1].text} {remark.text}")
        else:
            joined.append(remark)
    for remark in joined:
        pace_s, before = (remark.end_s - remark.start_s) / len(remark.text), 0
        for text in sentences([word_pattern("narration.new_clause").sub("\n", remark.text), "\n"]):
            start_s = remark.start_s + before * pace_s
            yield Remark(start_s, start_s + len(text) * pace_s, text), before > 0 and pace_s < SLOWEST_PACE_S
            before += len(text) + 1


def contradict(first: str, second: str) -> bool:
    """Whether two phrases name different steps, however alike they sound: by opposites, undoing or numbers."""
    a, b = set(words_in(first)), set(words_in(second))
    pronouns, prefixes = set(word_list("narration.not_counting")), word_list("narration.undoing_prefixes")
    numbers = [{value for word in words - pronouns if (value := number(word)) is not None} for words in (a, b)]
    undone = any(
        f"{prefix}{word}" in other - own for own, other in ((a, b), (b, a)) for word in own for prefix in prefixes
    )
    contrasts = [set(item.split()) for item in (*word_list("narration.sides"), *word_list("narration.contrasts"))]
    opposed = any(a & words and b & words and not a & b & words for words in contrasts)
    return undone or opposed or (all(numbers) and numbers[0] != numbers[1])


def _opening_pattern() -> re.Pattern[str]:
    """Any run of fillers and order words. The group `order` tells whether it holds one of the latter."""
    filler, order = word_pattern("narration.filler").pattern, word_pattern("narration.order").pattern
    return re.compile(rf"(?:(?:{filler}|(?P<order>{order}))\b\W*)*")


def _goes_on(last: Remark, remark: Remark, punctuated: bool) -> bool:
    unfinished = last.text[-1] not in ".!?" and (punctuated or bool(is_function_word(last.text.split()[-1])))
    soon = remark.start_s - last.end_s < RUNS_ON_S and remark.end_s - last.start_s < LONGEST_SENTENCE_S
    return unfinished and soon and remark.text[0].islower()


def _spelt_out(phrase: str, previous: str) -> str:
    """After "rub the left thumb", that is what "the right one", "the other thumb" and "again" mean too."""
    words, before = set(words_in(phrase)), set(words_in(previous))
    pairs = [item.split() for item in word_list("narration.sides")]
    named = words & {side for pair in pairs for side in pair}
    refers_back = words & set(word_list("narration.refers_back")) or word_pattern(
        "narration.refers_back_opening"
    ).match(phrase)
    known = content_stems(" ".join([previous, *named])), content_stems(" ".join(word_list("narration.same_again")))
    if not refers_back or set(content_stems(phrase)).difference(*known):
        return phrase
    for this, other in (sides for pair in pairs for sides in (pair, pair[::-1])):
        if this in before and words & {other, *word_list("narration.other_side")}:
            return re.sub(rf"\b{this}\b", other, previous)
    return sentence("step_titles.on_side", step=previous, side=min(named)) if named - before else previous
