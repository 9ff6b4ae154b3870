"""Whether a model's sentence may be spoken."""

import re
from collections.abc import Sequence

from procagent_agent.dialogue.allowed_steps import AllowedSteps
from procagent_agent.wording.mentions import mentioned
from procagent_agent.wording.words import NEGATION, content_stems, number, plain, words_in
from procagent_fsm.model.procedure import Step
from procagent_runtime.models.chat.model import sentences

GROUNDED = 0.7
OPPOSING = "(?:anti|counter|un|dis|non)"
PROGRESS = re.compile(
    r"\b(?:next|now|already|so far|remain\w*|(?:is|are|have|steps?|more) left|to go|ready (?:to|for)|go ahead|"
    r"move on|proceed|skip\w*|(?:first|second|third|last|final|previous|current) step|\w+ steps|more times?|"
    r"you(?:'ve| have|'re| are)(?: not| just| now)? (?:done|finished|\w+ed)|"
    r"(?:is|are) (?:all )?(?:done|finished|complete\w*))\b"
)
ORDERING = re.compile(r"\b(?:before|after\w*|first|then|once|last|finally)\b")
ADVICE = re.compile(r"\b(?:you|should|can|time to|needs? to)\b")
FITTED = re.compile(
    r"\b(?:attached|fitted|installed|assembled|screwed|mounted|done|missing|in place|flipped|added)\b|"
    r"\b(?:is|are) (?:on|in)\b(?! (?:the|a|your|their|his|her) (?:floor|ground|rug|carpet|bench|box|hands?|left|right))"
)
WHOLE = re.compile(r"\b(?:assembled|built|complete\w*|finished|ready)\b")


def without_verdict(sentence: str) -> str:
    """A small model's yes and no are little better than chance, whatever it goes on to say."""
    rest = re.sub(r"^(?:yes|no|sure|of course|absolutely)\s*(?:[,.!]\s*|$)", "", sentence, flags=re.IGNORECASE)
    return rest[:1].upper() + rest[1:]


def is_grounded(sentence: str, sources: Sequence[str], question: str) -> bool:
    """It keeps to the words and numbers of the sources, and does not turn a warning into advice."""
    sentence = re.sub(rf"\b({OPPOSING})[- ]", r"\1", plain(sentence))
    sources = [re.sub(rf"\b({OPPOSING})[- ]", r"\1", plain(source)) for source in sources]
    said, known = set(content_stems(sentence)), {word for source in sources for word in content_stems(source)}
    asked = set(content_stems(question)) & said - known
    # "You can use a drill" only hands the question back.
    if not said or len(said & known) < GROUNDED * len(said) or len(asked) > len(said & known) / 4:
        return False
    if any(re.fullmatch(OPPOSING + known_word, word) for word in said - known for known_word in known):
        return False
    if _numbers(sentence) - {1} - {value for source in sources for value in _numbers(source)}:
        return False
    lines = [line for source in sources for line in sentences([source])]
    closest = max(lines, key=lambda line: len(said & set(content_stems(line))))
    return bool(NEGATION.search(plain(sentence))) == bool(NEGATION.search(plain(closest)))


def speaks_of_progress(sentence: str, allowed_steps: AllowedSteps, sources: Sequence[str] = ()) -> bool:
    """Order and counts are for code to state. A model may at most quote what the task's author wrote of them."""
    text = plain(sentence)
    if any(text.rstrip(".") in plain(source) for source in sources):
        return False
    steps = mentioned(sentence, allowed_steps.procedure)
    return bool(PROGRESS.search(text) or (len(steps) > 1 and ORDERING.search(text)))


def is_premature(step: Step, allowed_steps: AllowedSteps) -> bool:
    lacking = allowed_steps.lacking(step)
    return step != allowed_steps.in_hand and (lacking is None or any(not other.minor for other in lacking))


def urges_a_step_too_soon(sentence: str, allowed_steps: AllowedSteps, excused: Sequence[str] = ()) -> bool:
    """`excused` are the ids of steps about which the person has just been told what must come first."""
    return any(
        s.id not in excused and is_premature(s, allowed_steps) for s in mentioned(sentence, allowed_steps.procedure)
    )


def misreads_progress(sentence: str, allowed_steps: AllowedSteps) -> bool:
    """For what is said of a picture. Four legs may lie about, but only those that were counted can be fitted."""
    text, numbers = plain(sentence), _numbers(sentence)
    verbs = {tuple(words_in(step.title)[:1]) for step in allowed_steps.procedure.steps}
    advises = ADVICE.search(text) or tuple(words_in(text)[:1]) in verbs
    if speaks_of_progress(sentence, allowed_steps) or (advises and urges_a_step_too_soon(sentence, allowed_steps)):
        return True
    if allowed_steps.ahead and WHOLE.search(text) and not NEGATION.search(text):
        return True
    every = re.search(r"\ball\b|s are\b", text)
    # "The legs are attached" is about the legs, even if another step's title has "attach".
    steps = mentioned(FITTED.sub("", text), allowed_steps.procedure) or mentioned(text, allowed_steps.procedure)
    for step in steps if FITTED.search(text) else ():
        row = allowed_steps.state.of(step.id)
        counts = {row.done, row.begun}
        if "missing" in text or NEGATION.search(text):
            true = numbers <= {step.count - count for count in counts} and row.done < step.count
        else:
            true = numbers <= counts and row.begun >= (step.count if every and not numbers else 1)
        if not true:
            return True
    return False


def _numbers(text: str) -> set[int]:
    return {value for word in words_in(text) if (value := number(word)) is not None}
