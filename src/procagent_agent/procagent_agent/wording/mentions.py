"""Finding the steps that a sentence names."""

from functools import lru_cache

from procagent_fsm.model.procedure import Procedure, Step
from procagent_runtime.language import word_list, word_pattern

from .words import content_stems, is_function_word, number, ordinal_value, plain, stem, words_in

NAMED, DESCRIBED, HINTED = 1.0, 0.45, 0.2  # the weight of a word from a title, from a description, or a vague one
ENOUGH = 0.8
MOST_ALIKE = 2


def mentioned(text: str, procedure: Procedure) -> list[Step]:
    """The steps that a text names, in its order.

    "The legs" means the major step that is about legs, or both if there are two.
    """
    if step := numbered_step(text, procedure):
        return [step]
    said, vocabulary = content_stems(text), _vocabulary(procedure)
    unused = set(said)
    found: list[tuple[int, Step]] = []
    while True:
        scores = {step.id: sum(vocabulary[step.id].get(word, 0) for word in unused) for step in procedure.steps}
        best = max(scores.values())
        if best < ENOUGH:
            return list(dict.fromkeys(step for _, step in sorted(found, key=lambda pair: pair[0])))
        # A minor step must be named outright to win against the step that it leads to.
        rivals = [step for step in procedure.steps if scores[step.id] > best - NAMED / 2 and not step.minor]
        rivals = rivals or list(procedure.steps)
        top = max(scores[step.id] for step in rivals)
        steps = [step for step in rivals if scores[step.id] > top - 1e-6]
        matched = unused & {word for step in steps for word in vocabulary[step.id]}
        # Words that only describe this step may still name another.
        used = {word for word in matched if vocabulary[steps[0].id].get(word) == NAMED} or matched
        unused -= used | {word for word in matched if all(v.get(word) != NAMED for v in vocabulary.values())}
        if len(steps) <= MOST_ALIKE:
            found += [(min(said.index(word) for word in used), step) for step in steps]


def step_number(text: str) -> int | None:
    """The number in "step eight" or "the third step"."""
    found = (word for match in word_pattern("reports.step_number").finditer(plain(text)) for word in match.groups())
    return next(filter(None, (number(word) or ordinal_value(word) for word in found if word)), None)


def numbered_step(text: str, procedure: Procedure) -> Step | None:
    """The step that a text names by its place in the task's list."""
    steps, place = [step for step in procedure.steps if not step.is_removal], step_number(text)
    return steps[place - 1] if place and place <= len(steps) else None


def telling_stems(text: str) -> set[str]:
    """The stems of a report that could name a step: all but its numbers, and words that fit any step."""
    general = word_pattern("reports.general")
    words = (word for word in words_in(text) if number(word) is None and ordinal_value(word) is None)
    return {stem(word) for word in words if not (is_function_word(word) or general.fullmatch(word))}


def likeness(stems: set[str], step: Step) -> float:
    """How strongly some stems point to a step. A word of its title counts `NAMED`."""
    weights = words_of(step)
    return sum(weights.get(word, 0.0) for word in stems)


@lru_cache(maxsize=1024)
def words_of(step: Step) -> dict[str, float]:
    """The stem of each word that is written about a step, with its weight."""
    known, briefing = step.knowledge, step.briefing
    hints = (known.how, known.done_when, known.recovery, *known.mistakes, *briefing.tools, *briefing.warnings)
    descriptions = (step.looks_like, *step.aliases, *briefing.parts)
    sources = ((hints, HINTED), (descriptions, DESCRIBED), ((step.title, step.id), NAMED))
    return {word: weight for texts, weight in sources for word in content_stems(" ".join(texts))}


@lru_cache(maxsize=4)
def _vocabulary(procedure: Procedure) -> dict[str, dict[str, float]]:
    """For each step, the stems that point to it and their weights."""
    vague = set(content_stems(" ".join(word_list("grammar.vague"))))
    common = vague | set(content_stems(procedure.name))
    vocabulary = {}
    for step in procedure.steps:
        weights = dict.fromkeys(set(content_stems(" ".join((step.looks_like, *step.aliases)))) - vague, DESCRIBED)
        weights |= dict.fromkeys(content_stems(f"{step.title} {step.id}"), NAMED)
        if step.is_removal:
            weights = {}  # its words are those of the step that it undoes
        vocabulary[step.id] = {w: HINTED if w in common else x for w, x in weights.items() if number(w) is None}
    return vocabulary
