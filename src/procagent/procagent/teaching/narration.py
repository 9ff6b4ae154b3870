"""Narration as sentences, each of which announces a step, gives advice on one, or is neither."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from procagent_agent.wording.words import FUNCTION_WORDS, content_stems, number, plain, words_in
from procagent_runtime.models.chat.model import sentences

from .findings import Remark

RUNS_ON_S, LONGEST_SENTENCE_S = 1.0, 15.0
SLOWEST_PACE_S = 0.13  # for each character; a cue that is slower has pauses in it
NOISE = re.compile(r"\[[^\]]*\]|\([^)]*\)|\N{EIGHTH NOTE}|^\W*(?:[A-Z]{2,}: |\d+[.)] )?|\b(?:u[mh]+|er)\b,? ")
FILLER = (
    r"(?:and|so|ok|okay|alright|all right|well|good|great|perfect|nice|yes|yeah|oh|oops|hm+|there we go|right(?=[,.]))"
)
ORDER = (
    r"(?:(?:the )?(?:first|next|last) (?:step|thing)(?: is(?: to)?)?|first(?: of all|ly)?|(?:second|third)(?:ly)?(?=,)|"
    r"next(?: up| is| comes)?|now(?: for)?|then|after that|afterwards|finally|last(?:ly)?|to (?:start|finish|begin)|"
    r"step (?:\d+|one|two|three|four|five|six|seven|eight|nine|ten))"
)
OPENING = re.compile(rf"(?:(?:{FILLER}|(?P<order>{ORDER}))\b\W*)*")
SUBJECT = re.compile(
    r"(?:(?:i|we|you)(?:'m|'re|'ll|'ve| am| are| will| can| should)?\b\W*)?"
    r"(?:(?:just|also|now|going to|gonna|need to|have to|want to|let'?s|let us|let me(?: show you how to)?|please|"
    r"(?:it'?s )?time to|go ahead and|(?:start|begin|finish) (?:by|with)|mov(?:e|ing) on to|go on to)\b\W*)*"
)
TAIL = re.compile(r"(?:[, ]+(?:is next|comes next|now|first|too|as well|like (?:this|so|that)|here))*\W*$")
NEW_CLAUSE = re.compile(r"(?:,| and|, and) (?=(?:then|finally|after that)\b)", re.IGNORECASE)
CHATTER = re.compile(
    r"^(?:hello|hi|hey|welcome|today|thanks|thank you|bye|my name|in this video|(?:you|we)(?: will|'ll) need an?)\b|"
    r"\b(?:subscribe|for watching)\b|\?$"
)
FINISHED = re.compile(r"(?:that'?s|that is|we'?re|we are|i'?m|you'?re|it'?s)? ?(?:all )?(?:it|all|done|finished)\W*")
ADVICE = re.compile(
    r"(?:(?:you )?don'?t|do not|never|always|avoid|be|careful|watch out|make sure|remember|keep|try (?:to|not)|note|"
    r"use(?!.* to )|if|because|until|it(?!'?s time)|its|this|that|these|they|there|you should|"
    r"you(?:'ll| will) (?:see|feel|hear|know)|the \w+(?: \w+)? (?:should|must|will|is(?! next)|are))\b"
)
SAME_AGAIN = {
    *content_stems("same thing again other another side hand way more time repeat second third fourth next last")
}
SIDES = [("left", "right"), ("upper", "lower"), ("front", "rear")]
# Words of one set exclude one another, and embeddings hardly tell them apart.
CONTRASTS = [
    *map(set, SIDES),
    *(
        set(words.split())
        for words in ("top bottom", "inside outside", "open close", "hot cold", "on off", "in out", "up down")
    ),
    {"red", "green", "blue", "yellow", "black", "white", "brown", "orange", "grey"},
]


@dataclass
class Announcement:
    said: Remark
    phrase: str  # without "now I am going to", and with "the other one" spelt out
    advice: list[Remark] = field(default_factory=list)
    ended_s: float | None = None  # when they said that they had finished


def announcements(narration: Sequence[Remark]) -> tuple[list[Announcement], list[Remark]]:
    """And the sentences that were passed over."""
    found: list[Announcement] = []
    unused = []
    for sentence, runs_on in split(narration):
        text = plain(sentence.text)
        opening = OPENING.match(text)
        assert opening is not None
        bare = text[opening.end() :]
        phrase = TAIL.sub("", SUBJECT.sub("", bare, 1))
        if not words_in(phrase):
            continue
        if FINISHED.fullmatch(bare) and found:
            found[-1].ended_s = sentence.start_s
        elif CHATTER.search(bare) or (ADVICE.match(bare) and not found):
            unused.append(sentence)
        elif found and (ADVICE.match(bare) or (runs_on and not opening["order"])):
            found[-1].advice.append(sentence)
        else:
            found.append(Announcement(sentence, _spelt_out(phrase, found[-1].phrase) if found else phrase))
    return found, unused


def split(narration: Sequence[Remark]) -> Iterator[tuple[Remark, bool]]:
    """Each sentence, and whether it came in one breath with the last. Subtitles that break a sentence are joined."""
    remarks = [Remark(r.start_s, r.end_s, text) for r in narration if (text := " ".join(NOISE.sub("", r.text).split()))]
    punctuated = any(remark.text[-1] in ".!?" for remark in remarks)
    joined: list[Remark] = []
    for remark in remarks:
        if joined and _goes_on(joined[-1], remark, punctuated):
            joined[-1] = Remark(joined[-1].start_s, remark.end_s, f"{joined[-1].text} {remark.text}")
        else:
            joined.append(remark)
    for remark in joined:
        pace_s, before = (remark.end_s - remark.start_s) / len(remark.text), 0
        for text in sentences([NEW_CLAUSE.sub("\n", remark.text), "\n"]):
            start_s = remark.start_s + before * pace_s
            yield Remark(start_s, start_s + len(text) * pace_s, text), before > 0 and pace_s < SLOWEST_PACE_S
            before += len(text) + 1


def contradict(first: str, second: str) -> bool:
    a, b = set(words_in(first)), set(words_in(second))
    numbers = [{value for word in words - {"one"} if (value := number(word)) is not None} for words in (a, b)]
    undone = any(
        f"{prefix}{word}" in other - own for own, other in ((a, b), (b, a)) for word in own for prefix in ("un", "dis")
    )
    opposed = any(a & words and b & words and not a & b & words for words in CONTRASTS)
    return undone or opposed or (all(numbers) and numbers[0] != numbers[1])


def _goes_on(last: Remark, remark: Remark, punctuated: bool) -> bool:
    unfinished = last.text[-1] not in ".!?" and (punctuated or bool(FUNCTION_WORDS.fullmatch(last.text.split()[-1])))
    soon = remark.start_s - last.end_s < RUNS_ON_S and remark.end_s - last.start_s < LONGEST_SENTENCE_S
    return unfinished and soon and remark.text[0].islower()


def _spelt_out(phrase: str, previous: str) -> str:
    """After "rub the left thumb", that is what "the right one", "the other thumb" and "again" mean too."""
    words, before = set(words_in(phrase)), set(words_in(previous))
    refers_back = words & {"same", "other", "again", "another", "repeat", "one"} or phrase.startswith("the ")
    named = words & {side for pair in SIDES for side in pair}
    if not refers_back or set(content_stems(phrase)) - SAME_AGAIN - set(content_stems(" ".join([previous, *named]))):
        return phrase
    for this, other in (sides for pair in SIDES for sides in (pair, pair[::-1])):
        if this in before and words & {other, "other"}:
            return re.sub(rf"\b{this}\b", other, previous)
    return f"{previous} on the {min(named)}" if named - before else previous
