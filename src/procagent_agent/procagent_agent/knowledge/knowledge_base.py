"""The knowledge base of one task, and retrieval from it."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from procagent_agent.dialogue import briefings, values
from procagent_agent.models.embedding import Embedder
from procagent_agent.wording.phrases import lowered
from procagent_agent.wording.words import content_stems, plain
from procagent_fsm.model.procedure import Procedure, Step
from procagent_fsm.model.values import Bounds
from procagent_runtime.errors import InputError
from procagent_runtime.language import sentence, word_pattern

from .notes import read_notes

MOST_FOUND = 3
RELEVANT, NEARLY_AS_GOOD = 0.3, 0.4
WORDS_WEIGHT = 0.35
FOCUS_BONUS, KIND_BONUS = 0.12, 0.4
ROOT_LETTERS = 5  # so that "tight" finds "tightening"


@dataclass(frozen=True)
class Passage:
    """A piece of a step's knowledge, or of the task's notes."""

    text: str  # fit to be read aloud
    step: Step | None = None
    asked_by: re.Pattern[str] | None = None  # the kind of question that it answers


@dataclass(frozen=True)
class Found:
    """A passage, and how well it answers the question."""

    passage: Passage
    score: float


class KnowledgeBase:
    """The passages of one task, searched by meaning and by shared words. `problems` names the unreadable notes."""

    def __init__(self, embedder: Embedder, procedure: Procedure, notes: Iterable[Path] = ()) -> None:
        self._embedder, self._procedure = embedder, procedure
        self._passages = [passage for step in procedure.steps for passage in _passages_of(step)]
        self.problems: list[str] = []
        for path in notes:
            try:
                self._passages += map(Passage, read_notes(path))
            except InputError as error:
                self.problems.append(str(error).replace(str(path), path.name))
        texts = [f"{p.step.title}. {p.text}" if p.step else p.text for p in self._passages]
        self._vectors = embedder.embed(texts or [""])
        self._roots = [_roots(text) for text in texts]
        self._spread = Counter(root for roots in self._roots for root in roots)

    def find(self, question: str, steps: Sequence[Step]) -> list[Found]:
        """The best passages, best first, from the notes, these steps and those beside the first. There may be none."""
        near = {None, *steps, *(self._beside(steps[0]) if steps else ())}
        meanings = self._vectors @ self._embedder.embed([question])[0]
        # Embeddings blur rare words such as "drill", which are often what the question is about.
        rarity = {root: math.log(1 + len(self._roots) / (1 + self._spread[root])) for root in _roots(question)}
        found = []
        for passage, roots, meaning in zip(self._passages, self._roots, meanings, strict=False):
            shared = sum(x for root, x in rarity.items() if root in roots) / (sum(rarity.values()) or 1)
            # Without a word that points elsewhere, "it" is the first of the steps.
            if passage.step in (None, *steps[:1]) or (passage.step in near and shared):
                score = (1 - WORDS_WEIGHT) * float(meaning) + WORDS_WEIGHT * shared
                score += FOCUS_BONUS * (passage.step in steps[:1] or passage.step is None)
                score += KIND_BONUS * self._asks_for(passage.asked_by, plain(question))
                found.append(Found(passage, score))
        found.sort(key=lambda one: -one.score)
        # Given two steps' knowledge, a small model blends them.
        found = [one for one in found if one.passage.step in (None, found[0].passage.step)]
        return [one for one in found[:MOST_FOUND] if one.score >= max(RELEVANT, found[0].score - NEARLY_AS_GOOD)]

    def _asks_for(self, asked_by: re.Pattern[str] | None, question: str) -> float:
        """How surely a question is of this kind. "How do I do it?" is; "How do I cook rice?" only sounds so."""
        if not (asked_by and asked_by.search(question)):
            return 0.0
        rest = _roots(asked_by.sub(" ", question))
        return sum(root in self._spread for root in rest) / len(rest) if rest else 1.0

    def _beside(self, step: Step) -> list[Step]:
        steps = self._procedure.steps
        at = steps.index(step)
        return list(steps[max(0, at - 1) : at + 2])


def _roots(text: str) -> set[str]:
    return {word[:ROOT_LETTERS] for word in content_stems(text)}


def _passages_of(step: Step) -> Iterator[Passage]:
    known = step.knowledge
    if known.how:
        yield Passage(known.how, step, word_pattern("retrieval.how"))
    if known.done_when:
        text = sentence("knowledge.done_when", text=lowered(known.done_when))
        yield Passage(text, step, word_pattern("retrieval.done_when"))
    if text := " ".join(sentence("knowledge.avoid", text=lowered(mistake)) for mistake in known.mistakes if mistake):
        yield Passage(text, step, word_pattern("retrieval.mistakes"))
    if text := briefings.all_warnings(step):
        yield Passage(text, step, word_pattern("retrieval.warnings"))
    if text := briefings.needs(step):
        yield Passage(text, step, word_pattern("retrieval.needs"))
    if step.evidence and isinstance(bounds := step.evidence.value, Bounds) and bounds.can_fail:
        yield Passage(sentence("values.limits", limits=values.limits(bounds)), step, word_pattern("retrieval.limits"))
    if known.recovery:
        text = sentence("knowledge.put_right", text=lowered(known.recovery))
        yield Passage(text, step, word_pattern("retrieval.recovery"))
