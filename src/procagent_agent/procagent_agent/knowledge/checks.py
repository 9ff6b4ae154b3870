"""The checks that a model's sentence must pass before it is spoken."""

import re
from collections.abc import Sequence

from procagent_agent.dialogue.task_progress import TaskProgress
from procagent_agent.wording.mentions import mentioned
from procagent_agent.wording.words import content_stems, is_negated, number, plain, words_in
from procagent_fsm.model.procedure import Step
from procagent_runtime.io.sentence_splitter import sentences
from procagent_runtime.language import word_pattern

GROUNDED = 0.7


def without_verdict(sentence: str) -> str:
    """A sentence without its opening yes or no, which from a small model is little better than chance."""
    rest = word_pattern("answer_checks.leading_verdict").sub("", sentence)
    return rest[:1].upper() + rest[1:]


def is_grounded(sentence: str, sources: Sequence[str], question: str) -> bool:
    """Whether it keeps to the words and numbers of the sources, and does not turn a warning into advice."""
    opposing = word_pattern("answer_checks.opposing_prefix").pattern
    sentence = re.sub(rf"\b({opposing})[- ]", r"\1", plain(sentence))
    sources = [re.sub(rf"\b({opposing})[- ]", r"\1", plain(source)) for source in sources]
    said, known = set(content_stems(sentence)), {word for source in sources for word in content_stems(source)}
    asked = set(content_stems(question)) & said - known
    # "You can use a drill" only hands the question back.
    if not said or len(said & known) < GROUNDED * len(said) or len(asked) > len(said & known) / 4:
        return False
    if any(re.fullmatch(f"(?:{opposing}){known_word}", word) for word in said - known for known_word in known):
        return False
    if _numbers(sentence) - {1} - {value for source in sources for value in _numbers(source)}:
        return False
    lines = [line for source in sources for line in sentences([source])]
    closest = max(lines, key=lambda line: len(said & set(content_stems(line))))
    return is_negated(sentence) == is_negated(closest)


def speaks_of_progress(sentence: str, progress: TaskProgress, sources: Sequence[str] = ()) -> bool:
    """Whether it states an order or a count. Those are for code; a model may only quote the task's author."""
    text = plain(sentence)
    if any(text.rstrip(".") in plain(source) for source in sources):
        return False
    steps = mentioned(sentence, progress.procedure)
    orders_steps = len(steps) > 1 and word_pattern("answer_checks.ordering").search(text)
    return bool(orders_steps or word_pattern("answer_checks.progress").search(text))


def is_premature(step: Step, progress: TaskProgress) -> bool:
    """Whether a major step must come before this one, or it is too late for it."""
    lacking = progress.lacking(step)
    return step != progress.in_hand and (lacking is None or any(not other.minor for other in lacking))


def urges_a_step_too_soon(sentence: str, progress: TaskProgress) -> bool:
    """Whether it names a premature step."""
    return any(is_premature(step, progress) for step in mentioned(sentence, progress.procedure))


def misreads_progress(sentence: str, progress: TaskProgress) -> bool:
    """Whether a sentence about a picture contradicts the run's state.

    Four legs may lie about, but only those that were counted can be fitted.
    """
    text, numbers = plain(sentence), _numbers(sentence)
    verbs = {tuple(words_in(step.title)[:1]) for step in progress.procedure.steps}
    advises = word_pattern("answer_checks.advice").search(text) or tuple(words_in(text)[:1]) in verbs
    if speaks_of_progress(sentence, progress) or (advises and urges_a_step_too_soon(sentence, progress)):
        return True
    if progress.ahead and word_pattern("answer_checks.whole").search(text) and not is_negated(text):
        return True
    every, fitted = word_pattern("answer_checks.every").search(text), word_pattern("answer_checks.fitted")
    if not fitted.search(text):
        return False
    # "The legs are attached" is about the legs, even if another step's title has "attach".
    steps = mentioned(fitted.sub("", text), progress.procedure) or mentioned(text, progress.procedure)
    for step in steps:
        row = progress.state.of(step.id)
        counts = {row.done, row.begun}
        if word_pattern("answer_checks.missing").search(text) or is_negated(text):
            true = numbers <= {step.count - count for count in counts} and row.done < step.count
        else:
            true = numbers <= counts and row.begun >= (step.count if every and not numbers else 1)
        if not true:
            return True
    return False


def _numbers(text: str) -> set[int]:
    return {value for word in words_in(text) if (value := number(word)) is not None}
