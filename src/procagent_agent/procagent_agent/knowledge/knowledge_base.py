"""The knowledge base of one task, and retrieval from it."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from procagent_agent.models.embedding import Embedder
from procagent_agent.wording.words import plain
from procagent_fsm.model.procedure import Procedure, Step
from procagent_runtime.errors import InputError

from .notes import read_notes
from .passages import Passage, passages_of
from .questions import Question, roots

# What counts towards a passage's score, beside the share of the question's subject that it covers.
MEANING, KIND, FOCUS, BREVITY, FAINT = 0.8, 0.8, 0.3, 0.004, 0.3
BY_HEADING = 0.7  # of a word that stands only in the heading
COVERED, ALIKE = 0.35, 0.6  # a passage is about the subject if it covers this much of it, or means this nearly the same
ALIKE_IF_RARE = 0.33  # or this nearly, if it alone has one of the subject's words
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
        self._passages = list(passages_of(procedure))
        self.problems: list[str] = []
        for path in notes:
            try:
                self._passages += read_notes(path)
            except InputError as error:
                self.problems.append(str(error).replace(str(path), path.name))
        self._vectors = embedder.embed([f"{one.heading}. {one.text}".lstrip(". ") for one in self._passages])
        self._roots = [(roots(one.text), roots(one.heading)) for one in self._passages]
        self._spread = Counter(root for own, heading in self._roots for root in own | heading)

    def find(
        self, question: Question, steps: Sequence[Step], wanted: Callable[[Passage], bool] = lambda _: True
    ) -> list[Found]:
        """The passages that answer a question, best first. `steps` are those that "it" may mean, likeliest first."""
        meanings = self._vectors @ self._embedder.embed([question.text])[0]
        # Embeddings blur rare words such as "drill", which are often what the question is about.
        rarity = {root: math.log(1 + len(self._roots) / (1 + self._spread[root])) for root in question.subject}
        rarity |= {root: rarity[root] / 2 for root in question.subject & self._name}
        found = []
        for passage, (own, heading), meaning in zip(self._passages, self._roots, map(float, meanings), strict=True):
            if not wanted(passage) or (question.holds and not question.holds.search(plain(passage.text))):
                continue
            shared = sum(x if root in own else BY_HEADING * x * (root in heading) for root, x in rarity.items())
            coverage, is_kind = shared / (sum(rarity.values()) or 1), passage.kind in question.kinds
            nearness = 1 / (1 + steps.index(passage.step)) if passage.step in steps else 0.0
            if question.subject:
                is_about_it = bool(question.holds) and coverage > 0 and meaning >= ALIKE_IF_HELD
                is_about_it |= meaning >= ALIKE_IF_RARE and any(
                    self._spread[root] == 1 for root in own & question.subject
                )
                is_answer = coverage >= COVERED or meaning >= ALIKE or is_about_it
            else:
                is_answer = bool(question.holds) or (is_kind and (passage.step is None or nearness > 0))
            if is_answer:
                score = coverage + MEANING * meaning + KIND * is_kind + FOCUS * nearness - FAINT * passage.is_faint
                found.append(Found(passage, score - BREVITY * len(passage.text.split()), coverage))
        return sorted(found, key=lambda one: -one.score)
