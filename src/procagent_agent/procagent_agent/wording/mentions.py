"""Finding the steps that a sentence names."""

from functools import lru_cache

from procagent_fsm.model.procedure import Procedure, Step
from procagent_runtime.language import word_list

from .words import content_stems, number

NAMED, DESCRIBED, HINTED = 1.0, 0.45, 0.2  # the weight of a word from a title, from a description, or a vague one
ENOUGH = 0.8
MOST_ALIKE = 2


def mentioned(text: str, procedure: Procedure) -> list[Step]:
    """The steps that a text names, in its order.

    "The legs" means the major step that is about legs, or both if there are two.
    """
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
