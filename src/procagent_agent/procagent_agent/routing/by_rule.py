"""The utterances that are read by rule, ahead of the router: yes and no, and claims of progress."""

import re
from dataclasses import dataclass
from enum import Enum, auto

from procagent_agent.wording.words import number, plain, stem, words_in
from procagent_fsm.model.procedure import Procedure, Step

YES = (
    r"y|yes|yeah|yep|yup|sure|indeed|exactly|definitely|please do|(?:that'?s |that is |you'?re )?(?:right|correct|true)"
)
NO = r"n|no|nope|nah|not at all|(?:that'?s |that is |you'?re )?(?:wrong|incorrect|not right)"
FILLER = r"(?:(?:oh|oops|ah|um|uh|hm+|well|sorry)\W+)*"
# "No, I did them all" is an answer; "no idea" and "right leg first" are not.
REST = r"(?P<rest>\s*[,.!].*|\s+(?:i|it|that|you|thanks|thank|sorry|please|yes|no|do|don'?t|skip|stop|end|start)\b.*)?"
DEEDS = {
    True: r"i (?:have|did)|(?:it'?s |it is |that'?s |all )?done",
    False: r"not yet|i (?:haven'?t|have not|didn'?t|did not)(?: yet)?",
}
UNSURE = r"\?|\b(?:not sure|don'?t know|no idea|maybe|what|how|which|why|where)\b"
CONTRADICTS = {
    True: r"\b(?:no|that'?s wrong|you'?re wrong|not right|but|don'?t|never mind|wait|hold on|hang on|pause)\b",
    False: r"\b(?:yes|(?:that'?s|you'?re) right|forgot|missed|skipped|my mistake|but)\b",
}


class Reading(Enum):
    YES = auto()
    NO = auto()
    BOTH = auto()  # as in "no, you're right"


def yes_or_no(text: str, about_a_deed: bool = False) -> Reading | None:
    text = plain(text)
    if not re.search(UNSURE, text):
        for agreed, words in ((True, YES), (False, NO)):
            if about_a_deed and re.fullmatch(rf"{FILLER}(?:{DEEDS[agreed]})\W*", text):
                return Reading.YES if agreed else Reading.NO
            if match := re.fullmatch(f"{FILLER}(?:{words}){REST}", text):
                if re.search(CONTRADICTS[agreed], match["rest"] or ""):
                    return Reading.BOTH
                return Reading.YES if agreed else Reading.NO
    return None


@dataclass(frozen=True)
class Claim:
    """The person says how often they have done a step."""

    step: str
    count: int


CLAIM = (
    r"(?:(?:no|actually|but|wait|that'?s wrong)\W+)*i(?:'ve| have)? (?:(?:only|already|just) )*"
    r"(?P<done>(?:haven'?t|have not|not|didn'?t|did not) \w+|done|did|put|finished|\w+ed)\b(?P<what>[^?]*)"
)
SMALL_WORDS = re.compile(r"an?|the|my|your|it|in|on|up|of|to|all|so|far|yet|now|only|already|times?")


def claim_in(text: str, procedure: Procedure) -> Claim | None:
    """From "I've done three legs", "I flipped the table" or "I haven't flipped it". None unless it is clear."""
    match = re.fullmatch(CLAIM, plain(text))
    if not match:
        return None
    negated = bool(re.search(r"\bnot\b|n'?t\b", match["done"]))
    verb = match["done"].split()[-1]
    words = re.findall(r"\w+", match["what"])
    numbers = [n for word in words if (n := _number(word)) is not None]
    said = {stem(word) for word in words if _number(word) is None and not SMALL_WORDS.fullmatch(word)}
    # Every word must belong to the step, or "I dropped the table" and "I fitted a leg wrongly" would count.
    said |= set() if verb in ("done", "did", "do", "put", "finished", "fitted") else {stem(verb)}
    steps = [step for step in procedure.steps if said and said <= _words_of(step)]
    steps = [step for step in steps if not step.minor] or steps
    if len(steps) != 1 or len(numbers) > 1 or (negated and (numbers or steps[0].most > 1)):
        return None
    # "I put the table on" and "I screwed in one leg" tell of a moment, not of a total.
    if (verb == "put" and not numbers) or (numbers == [1] and not re.search(r"\b(?:only|so far|done)\b", match[0])):
        return None
    if numbers and not re.search(r"\b(?:only|so far)\b", match[0]) and (steps[0].minor or "just" in match[0].split()):
        return None
    if negated or numbers:
        return Claim(steps[0].id, 0 if negated else numbers[0])
    if steps[0].recurring:
        return None  # they may have done more than its count
    return Claim(steps[0].id, steps[0].count) if steps[0].count == 1 or "all" in words else None


def _number(word: str) -> int | None:
    return 0 if word == "no" else number(word)


def _words_of(step: Step) -> set[str]:
    return {stem(word) for word in words_in(f"{step.title} {step.id}")}
