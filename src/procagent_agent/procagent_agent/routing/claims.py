"""Claims of progress, such as "I've done three legs". They are read by rule, ahead of the router."""

import re
from dataclasses import dataclass

from procagent_agent.wording.words import filled, number, plain, stem, words_in
from procagent_fsm.model.procedure import Procedure, Step
from procagent_runtime.language import word_list, word_pattern


@dataclass(frozen=True)
class Claim:
    """The person's statement of how often they have done a step."""

    step: str
    count: int


def claim_in(text: str, procedure: Procedure) -> Claim | None:
    """The claim in "I've done three legs" or "I haven't flipped the table". None unless it is clear."""
    match = filled(word_pattern("claims.claim"), verb=word_pattern("claims.verb")).fullmatch(plain(text))
    if not match:
        return None
    negated = bool(word_pattern("claims.negated").search(match["done"]))
    verb = match["done"].split()[-1]
    words = re.findall(r"\w+", match["what"])
    numbers = [n for word in words if (n := _number(word)) is not None]
    ignored = word_pattern("claims.ignored")
    said = {stem(word) for word in words if _number(word) is None and not ignored.fullmatch(word)}
    # Every word must belong to the step, or "I dropped the table" and "I fitted a leg wrongly" would count.
    if verb not in word_list("claims.general_verbs"):
        said.add(stem(verb))
    steps = [step for step in procedure.steps if said and said <= _words_of(step) and not step.is_removal]
    steps = [step for step in steps if not step.minor] or steps
    if len(steps) != 1 or len(numbers) > 1 or (negated and (numbers or steps[0].most > 1)):
        return None
    step = steps[0]
    if _tells_of_a_moment(match[0], verb, numbers, step):
        return None
    if negated or numbers:
        return Claim(step.id, 0 if negated else numbers[0])
    if step.recurring:
        return None  # they may have done more than its count
    says_all = any(word in words for word in word_list("claims.all"))
    return Claim(step.id, step.count) if step.count == 1 or says_all else None


def _tells_of_a_moment(text: str, verb: str, numbers: list[int], step: Step) -> bool:
    """Whether it tells of one deed, as "I put the table on" and "I screwed in one leg" do, and not of a total."""
    if not numbers:
        return verb in word_list("claims.momentary_verbs")
    if numbers == [1] and not word_pattern("claims.total_of_one").search(text):
        return True
    is_recent = any(word in text.split() for word in word_list("claims.a_moment_ago"))
    return (step.minor or is_recent) and not word_pattern("claims.total").search(text)


def _number(word: str) -> int | None:
    return 0 if word in word_list("claims.none") else number(word)


def _words_of(step: Step) -> set[str]:
    return {stem(word) for word in words_in(f"{step.title} {step.id}")}
