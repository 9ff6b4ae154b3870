"""The knowledge base of one task, and retrieval from it."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np

from procagent_agent.models.embedding import Embedder
from procagent_agent.wording.words import plain
from procagent_fsm.model.procedure import Procedure, Step
from procagent_runtime.errors import InputError
from procagent_runtime.language import word_pattern
from procagent_runtime.manuals.sections import thing_in

from .index import index_notes, index_passages
from .notes import MOST_PASSAGES
from .passages import Passage, passages_of
from .questions import Question, roots

# What counts towards a passage's score, beside the share of the question's subject that it covers.
MEANING, KIND, FOCUS, BREVITY, FAINT = 0.8, 0.8, 0.3, 0.004, 0.3
FOCUS_ALONE, CONTEXT, BESIDE = 1.0, 0.15, 0.4  # for a question with no subject; for its lead-in; for "2 cups of flour"
WHOLE_LIST = 1.5  # as a nearness: "what tools do I need?" wants the document's list, and not this step's
ENTRY_WORDS = 15  # a longer passage is no entry in a list of parts
BY_HEADING = 0.7  # of a word that stands only in the heading
COVERED, ALIKE = 0.35, 0.6  # a passage is about the subject if it covers this much of it, or means this nearly the same
ALIKE_IF_THEIRS = 0.2  # or this nearly, if it is the step that they are at and holds that kind of fact
ALIKE_IF_RARE = 0.27  # or this nearly, if it alone has one of the subject's words
ALIKE_IF_HELD = 0.42  # or this nearly, if it names some of the subject and holds the kind of fact that is asked for


@dataclass(frozen=True)
class Found:
    """A passage, and how well it answers the question."""

    passage: Passage
    score: float
    coverage: float


class KnowledgeBase:
    """The passages of one task, searched by meaning and by shared words. `problems` names the unreadable notes."""

    def __init__(self, embedder: Embedder, procedure: Procedure, notes: Iterable[Path] = ()) -> None:
        self._embedder, self._name = embedder, roots(procedure.name)
        entries = index_passages(embedder, list(passages_of(procedure)))
        of_steps = {one.passage.text for one in entries}
        self._of_document = bool(procedure.document)
        self.problems: list[str] = []
        for path in notes:
            try:
                # What a step says is answered from the step, which knows its place in the work.
                entries += [one for one in index_notes(embedder, path) if one.passage.text not in of_steps]
            except InputError as error:
                self.problems.append(str(error).replace(str(path), path.name))
        self._passages = [one.passage for one in entries]
        self._vectors = np.stack([one.vector for one in entries])
        self._roots = [(one.own, one.heading) for one in entries]
        self._spread = Counter(root for own, heading in self._roots for root in own | heading)

    def of_step(self, step: Step) -> list[Passage]:
        return [one for one in self._passages if one.step == step]

    def find(
        self, question: Question, steps: Sequence[Step], wanted: Callable[[Passage], bool] = lambda _: True
    ) -> list[Found]:
        """The passages that answer a question, best first. `steps` are those that "it" may mean, likeliest first."""
        meanings = self._vectors @ self._embedder.embed([question.text])[0]
        # Embeddings blur rare words such as "drill", which are often what the question is about.
        rarity = {root: math.log(1 + len(self._roots) / (1 + self._spread[root])) for root in question.subject}
        rarity |= {root: rarity[root] / 2 for root in question.subject & self._name}
        asked = plain(question.text)
        is_exact = question.holds and not word_pattern("retrieval.loose").search(asked)
        distinctions = [pair for pair in question.compounds if question.holds and (is_exact or self._spread[pair[0]])]
        distinctions = [pair for pair in distinctions if not word_pattern("manuals.verbs").fullmatch(pair[0])]
        is_of_one_step = word_pattern("retrieval.for_this_step").search(asked) or not self._of_document
        is_of_these_steps = steps and word_pattern("retrieval.of_these_steps").search(asked)
        near = [(step, roots(f"{step.title} {step.knowledge.how}")) for step in steps]
        found = []
        for passage, (own, heading), meaning in zip(self._passages, self._roots, map(float, meanings), strict=True):
            if question.subject and meaning < ALIKE_IF_THEIRS and question.subject.isdisjoint(own | heading):
                continue  # no rule below would take it, and most of a long manual ends here
            if not wanted(passage) or (
                question.holds and not question.holds.search(plain(passage.fact or passage.text))
            ):
                continue
            if self._of_document and passage.kind in ("parts", "tools") and passage.kind not in question.kinds:
                continue  # each thing in such a list is a passage of its own
            if any(noun in own | heading and kind not in own | heading for kind, noun in distinctions):
                continue  # the drain plug's torque is not the spark plug's
            if passage.kind == "title" and (own <= question.subject or passage.is_faint) and not question.holds:
                continue  # it would only say their own words back
            shared = sum(x if root in own else BY_HEADING * x * (root in heading) for root, x in rarity.items())
            coverage, is_kind = shared / (sum(rarity.values()) or 1), passage.kind in question.kinds
            nearness = _nearness(passage, near)
            if passage.kind in ("parts", "tools") and not (passage.step or question.subject or is_of_one_step):
                nearness = WHOLE_LIST
            if question.subject:
                is_answer = coverage >= COVERED or meaning >= ALIKE or self._may_do(question, own, meaning, nearness)
            else:
                is_far = is_of_these_steps and not nearness
                is_answer = bool(question.holds and not is_far) or (is_kind and (passage.step is None or nearness > 0))
            if is_answer:
                score = coverage + MEANING * meaning + KIND * is_kind - FAINT * passage.is_faint
                score += (FOCUS if question.subject else FOCUS_ALONE) * nearness + CONTEXT * bool(
                    own & question.context
                )
                score += BESIDE * question.is_beside_the_fact(passage.text) - BREVITY * len(passage.text.split())
                found.append(Found(passage, score, coverage))
        return sorted(found, key=lambda one: -one.score)

    def _may_do(self, question: Question, own: frozenset[str], meaning: float, nearness: float) -> bool:
        """Whether a passage that covers too little of the subject has something else for it."""
        is_only_one = any(self._spread[root] == 1 for root in own & question.subject)
        if question.holds and (own & question.subject) - self._name and meaning >= ALIKE_IF_HELD:
            return True
        # "How hot is the oven?" is answered by "Bake at 180 C", if that is the step. No amount is guessed at so.
        is_their_step = (
            nearness == 1 and bool(question.holds) and not word_pattern("retrieval.amount").search(plain(question.text))
        )
        return (is_only_one and meaning >= ALIKE_IF_RARE) or (is_their_step and meaning >= ALIKE_IF_THEIRS)


def _nearness(passage: Passage, steps: Sequence[tuple[Step, frozenset[str]]]) -> float:
    """1 for a passage of the likeliest step, or about a part that it uses, and less for each later step.

    Each step comes with the roots of its words.
    """
    name = frozenset() if passage.step else _entry_name(passage.text)
    for place, (step, used) in enumerate(steps):
        if passage.step == step:
            return 1 / (1 + place)
        if shared := name & used:
            return (1 + len(shared) / len(name)) / 2 / (1 + place)
    return 0.0


@lru_cache(MOST_PASSAGES)
def _entry_name(text: str) -> frozenset[str]:
    """The roots of the thing that a passage names, if it may be an entry in a list of parts."""
    return roots(thing_in(text)) if len(text.split()) <= ENTRY_WORDS else frozenset()
