"""Answers from the task's knowledge and notes. They are quoted, so no model can put a word or a number into them."""

import re
from collections.abc import Iterator
from dataclasses import replace

from procagent_agent.dialogue import state_answers
from procagent_agent.dialogue.effects import Query
from procagent_agent.routing.intents import SNAGS, Intent
from procagent_agent.wording.mentions import likeness, mentioned, step_number, telling_stems
from procagent_agent.wording.phrases import major
from procagent_agent.wording.words import plain
from procagent_fsm.model.procedure import Step
from procagent_runtime.language import sentence, word_list, word_pattern

from . import checks
from .answering import Sentence, unknown
from .knowledge_base import KnowledgeBase
from .passages import Passage
from .questions import Question, roots

LONGEST_ANSWER = 26  # words
PARTLY = 0.5  # of a remark that may not be about trouble at all
EXACT = 0.75  # the share of their words that advice on a broken part, or against a plan, must cover


def from_notes(query: Query, knowledge: KnowledgeBase) -> Iterator[Sentence]:
    """The answer to a query. There is none to a snag, a plan or an injury of which the notes say nothing."""
    progress = query.summary.progress
    question, doing = Question.of(query.text), progress.in_hand
    named = [
        step
        for step in mentioned(query.text, progress.procedure)
        if roots(step.title) & (question.subject | question.context) or step_number(query.text)
    ]
    # "How much sugar?" means this step's sugar, whichever step has the word in its title.
    is_of_this_step = doing and question.subject and question.subject <= roots(f"{doing.title} {doing.knowledge.how}")
    near = (doing if is_of_this_step else None, *named, query.about, doing, *_between_steps(query))
    steps = list(dict.fromkeys(step for step in near if step))
    if query.intent in SNAGS:
        yield from _advice(query, question, steps, knowledge)
    elif query.intent is Intent.FIRST_AID:
        yield from _first_aid(query, knowledge)
    elif query.intent is Intent.PLAN:
        yield from _caution(query, question, steps, knowledge)
    elif query.intent is Intent.ASIDE:
        advice = [one.passage for one in knowledge.find(question, steps, _is_advice) if one.coverage >= PARTLY]
        yield _quoted(advice[0]) if advice else Sentence(query.otherwise or "", False)
    elif query.intent is Intent.WHY:
        yield _reason(query, steps, knowledge)
    elif found := knowledge.find(question, steps, lambda passage: _may_answer(passage, query.text)):
        passage = found[0].passage
        # It cannot tell whether a passage means yes or no, so it does not let one pass for either.
        is_polar = word_pattern("retrieval.yes_or_no").search(plain(query.text))
        text = _shortened(passage.text, question)
        text = sentence("knowledge.quotation", passage=text) if is_polar else text
        yield Sentence(text, passage.step is not None and passage.step not in named, source=passage.source)
        # How to do a later step is only told together with what must come first.
        if passage.step and "how" in question.kinds and checks.is_premature(passage.step, progress):
            yield Sentence(state_answers.permission(progress, passage.step), True)
    elif not query.is_optional:
        yield Sentence(query.otherwise, False) if query.otherwise else unknown()


def _quoted(passage: Passage) -> Sentence:
    return Sentence(passage.text, False, source=passage.source)


def _may_answer(passage: Passage, text: str) -> bool:
    """First aid is no answer to "how much water?"."""
    is_first_aid = word_pattern("retrieval.first_aid").search(plain(passage.heading)) and passage.step is None
    return not is_first_aid or any(
        word_pattern(key).search(plain(text)) for key in ("retrieval.injuries", "retrieval.first_aid")
    )


def _shortened(text: str, question: Question) -> str:
    """The sentence or clause of a long passage that holds the fact, unless the rest could change its sense."""
    if (
        len(text.split()) <= LONGEST_ANSWER
        or not question.holds
        or word_pattern("retrieval.qualifies").search(plain(text))
    ):
        return text
    for boundary in ("retrieval.long_boundary", "retrieval.short_boundary"):
        parts = [part for part in word_pattern(boundary).split(text) if question.holds.search(plain(part))]
        best = max(parts, key=lambda part: len(question.subject & roots(part)), default=text).rstrip(".,; ")
        if len(best.split()) <= LONGEST_ANSWER:
            return f"{best[0].upper()}{best[1:]}."
    return text


def _between_steps(query: Query) -> list[Step | None]:
    """The steps on either side of them. They ask about the next, and have trouble with the last."""
    progress = query.summary.progress
    ahead = [*major(progress.ahead)[:1], *progress.next_steps[:1]]
    return [progress.last_begun, *ahead] if query.intent in SNAGS else [*ahead, progress.last_begun]


def _is_advice(passage: Passage) -> bool:
    is_under_trouble = word_pattern("retrieval.advice").search(plain(f"{passage.heading} {passage.text.split()[0]}"))
    return passage.kind == "recovery" or (passage.step is None and bool(is_under_trouble))


def _advice(query: Query, question: Question, steps: list[Step], knowledge: KnowledgeBase) -> Iterator[Sentence]:
    question = replace(question, holds=None)
    found = knowledge.find(question, steps, _is_advice)
    if word_pattern("retrieval.run_out").search(plain(query.text)):
        advice = [one.passage for one in found if one.passage.step is None and one.coverage >= EXACT]
    elif query.intent is Intent.DAMAGE:
        advice = [one.passage for one in found if one.coverage >= EXACT or (one.score > 1 and not one.passage.step)]
    else:
        # Of a step's own advice, only what is about the same trouble is worth more than that of the step they are at.
        advice = [one.passage for one in found if one.coverage >= EXACT or one.passage.step is None]
        advice = advice or _causes(question, steps, knowledge) or _recovery(query, steps, knowledge)
    if advice:
        yield _quoted(advice[0])
        yield Sentence(sentence("trouble.or_call"), False)


def _causes(question: Question, steps: list[Step], knowledge: KnowledgeBase) -> list[Passage]:
    """The known mistakes that may have led to the trouble."""
    found = knowledge.find(question, steps, lambda passage: passage.kind.startswith("mistake"))
    return [one.passage for one in found if one.coverage >= PARTLY]


def _recovery(query: Query, steps: list[Step], knowledge: KnowledgeBase) -> list[Passage]:
    """How to put right the step that they most likely mean."""
    stems = telling_stems(query.text)
    begun = [step for step in steps if not checks.is_premature(step, query.summary.progress)]
    likeliest = sorted(major(begun), key=lambda step: -likeness(stems, step))[:1]
    return [one for step in likeliest for one in knowledge.of_step(step) if one.kind == "recovery"]


def _first_aid(query: Query, knowledge: KnowledgeBase) -> Iterator[Sentence]:
    def is_first_aid(passage: Passage) -> bool:
        is_safety = passage.step is None or passage.kind == "warnings"
        return bool(
            is_safety and word_pattern("retrieval.first_aid").search(plain(f"{passage.heading} {passage.text}"))
        )

    # Advice for another kind of injury would do harm, so both must name the same kind.
    kinds = [pattern for pattern in word_list("retrieval.injuries") if re.search(pattern, plain(query.text))]
    question = Question(query.text, frozenset(), frozenset(), re.compile("|".join(kinds)))
    found = knowledge.find(question, (), is_first_aid) if kinds else []
    for one in sorted(found, key=lambda one: one.passage.kind == "warnings")[:1]:
        yield Sentence(sentence("knowledge.quotation", passage=one.passage.text), False, source=one.passage.source)


def _reason(query: Query, steps: list[Step], knowledge: KnowledgeBase) -> Sentence:
    """A reason from the notes, for the step that they mean."""

    def gives_reason(passage: Passage) -> bool:
        return passage.step is None and bool(
            word_pattern("retrieval.reason").search(plain(f"{passage.heading} {passage.text}"))
        )

    title = steps[0].title if steps else ""
    question = Question(f"{query.text} {title}", roots(title), frozenset(), None)
    found = knowledge.find(question, steps, gives_reason)
    return _quoted(found[0].passage) if found else Sentence(query.otherwise or "", False)


def _caution(query: Query, question: Question, steps: list[Step], knowledge: KnowledgeBase) -> Iterator[Sentence]:
    """What the notes say against what they are about to do."""

    def forbids(passage: Passage) -> bool:
        return bool(word_pattern("retrieval.forbids").search(plain(passage.text)))

    own = {root for step in steps for root in roots(step.title)}
    question = replace(question, subject=question.subject - own, kinds=frozenset(), holds=None)
    if found := [one for one in knowledge.find(question, steps, forbids) if one.coverage]:
        yield _quoted(found[0].passage)
    elif not query.is_optional:
        is_as_written = not question.subject or any(likeness(telling_stems(query.text), step) for step in steps[:1])
        yield Sentence(sentence("conversation.acknowledged"), False) if is_as_written else unknown()
