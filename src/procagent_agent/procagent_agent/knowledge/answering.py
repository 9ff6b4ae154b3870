"""A model's answer, a sentence at a time, less whatever may not be spoken."""

import itertools
import logging
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from procagent_agent.dialogue import state_answers
from procagent_agent.dialogue.session_summary import SessionSummary
from procagent_agent.wording.mentions import mentioned
from procagent_runtime.errors import ModelError
from procagent_runtime.language import prompt
from procagent_runtime.models.chat.model import ChatModel, Turn, Wanted, always, sentences

from . import checks
from .library import Library, lowered

log = logging.getLogger(__name__)
UNKNOWN = "I do not know. My notes do not cover that."
MOST_SENTENCES = 3
WORTH_READING = 0.5
TRUSTED_EYES = 0.5
FOR_THE_MODEL = re.compile(r"\w_\w|\bthe user\b|\bverified\b", re.IGNORECASE)


@dataclass(frozen=True)
class Sentence:
    text: str
    of_step: bool  # it holds only while the person keeps to the step that they asked at
    failure: bool = False  # it only says that a model failed


def warm_up(model: ChatModel) -> None:
    """Read the fixed part of the prompt now, not when the person is waiting."""
    model.prime(_turns(""))


def from_notes(
    question: str,
    session_summary: SessionSummary,
    library: Library,
    model: ChatModel,
    max_tokens: int,
    wanted: Wanted = always,
) -> Iterator[Sentence]:
    allowed_steps = session_summary.allowed_steps
    named = mentioned(question, allowed_steps.procedure)
    found = library.find(question, [*named, *filter(None, (session_summary.focus, *allowed_steps.next_steps[:3]))])
    topic = found[0].passage.step if found else None
    if not found or (topic and topic != session_summary.focus and found[0].score < WORTH_READING):
        yield Sentence(UNKNOWN, False)
        return
    sources = [one.passage.text for one in found]
    of_step = topic is not None and topic not in named
    # How to do a later step is only told together with what must come first.
    early = [step for step in (topic, *named[:1]) if step and checks.is_premature(step, allowed_steps)][:1]
    for step in early:
        yield Sentence(state_answers.permission(allowed_steps, step), True)
    excused = [step.id for step in early]
    spoken = False
    for sentence in _fit_to_say(question, session_summary, sources, excused, model, max_tokens, wanted):
        spoken = True
        yield Sentence(sentence, of_step)
    if not spoken:
        readable = found[0].score >= WORTH_READING and (
            topic is not None or not checks.urges_a_step_too_soon(sources[0], allowed_steps, excused)
        )
        yield Sentence(f"My notes say: {sources[0]}", of_step) if readable else Sentence(UNKNOWN, False)


def from_guide(
    question: str, session_summary: SessionSummary, model: ChatModel, max_tokens: int, wanted: Wanted = always
) -> Iterator[Sentence]:
    """A guide's prompts are written for a model, so they are never read out."""
    procedure, step = session_summary.allowed_steps.procedure, session_summary.focus
    assert procedure.guide is not None and step is not None and step.evidence is not None
    values, scope = dict(session_summary.allowed_steps.state.values), (*step.evidence.reads, *step.evidence.writes)
    known = [
        f"{field.description.rstrip('.')}: {values[field.name]}."
        for field in procedure.fields
        if field.name in scope and field.name in values and field.type != "boolean"
    ]
    sources = [procedure.guide.foreground_prompt, step.evidence.voice.prompt, step.evidence.enter, *known]
    written = _fit_to_say(question, session_summary, sources, (), model, max_tokens, wanted)
    spoken = False
    for sentence in itertools.takewhile(lambda sentence: not FOR_THE_MODEL.search(sentence), written):
        spoken = True
        yield Sentence(sentence, True)
    if not spoken:
        yield Sentence("I do not know. The guide does not cover that.", False)


def from_picture(
    question: str, seen: str, session_summary: SessionSummary, inspecting: bool, trust: float
) -> Iterator[Sentence]:
    kept = [
        sentence
        for sentence in sentences([seen])
        if not checks.misreads_progress(sentence, session_summary.allowed_steps)
    ]
    # A yes states whatever the question supposed.
    if re.match(r"\W*yes\b", seen, re.IGNORECASE) and checks.misreads_progress(question, session_summary.allowed_steps):
        kept = []
    if not inspecting:
        yield Sentence(" ".join(kept) or "I cannot tell that from the picture.", False)
        return
    doubt = "I cannot be sure from the picture." * (trust < TRUSTED_EYES or not kept)
    done_when = session_summary.focus.knowledge.done_when if session_summary.focus else ""
    yield Sentence(" ".join(filter(None, (*kept, doubt))), True)
    if done_when and doubt:
        yield Sentence(f"Check that {lowered(done_when)}", True)


def _fit_to_say(
    question: str,
    session_summary: SessionSummary,
    sources: Sequence[str],
    excused: Sequence[str],
    model: ChatModel,
    max_tokens: int,
    wanted: Wanted,
) -> Iterator[str]:
    request = "\n".join(
        [session_summary.history, session_summary.situation, "Notes:", *sources, f"Question: {question}"]
    )
    spoken: list[str] = []
    for sentence in itertools.islice(_written(model, request, max_tokens, wanted), MOST_SENTENCES):
        # What follows a sentence that was held back may lean on it.
        if (
            sentence in spoken
            or not checks.is_grounded(sentence, sources, question)
            or checks.speaks_of_progress(sentence, session_summary.allowed_steps, sources)
            or checks.urges_a_step_too_soon(sentence, session_summary.allowed_steps, excused)
        ):
            return
        spoken.append(sentence)
        yield sentence


def _written(model: ChatModel, request: str, max_tokens: int, wanted: Wanted) -> Iterator[str]:
    """If the model fails, the notes can still be read out."""
    try:
        yield from filter(
            None, map(checks.without_verdict, sentences(model.stream(_turns(request), max_tokens, wanted)))
        )
    except ModelError as error:
        if wanted():
            log.warning("answering without the language model: %s", error)


def _turns(request: str) -> list[Turn]:
    return [Turn("system", prompt("answer")), Turn("user", request)]
