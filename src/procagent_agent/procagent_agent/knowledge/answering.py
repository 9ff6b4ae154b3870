"""Answers that a model writes, given a sentence at a time, less whatever fails the checks."""

import itertools
import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from procagent_agent.dialogue.session_summary import SessionSummary
from procagent_agent.wording.phrases import joined, lowered
from procagent_runtime.errors import ModelError
from procagent_runtime.io.sentence_splitter import sentences
from procagent_runtime.language import prompt, sentence, word_pattern
from procagent_runtime.models.chat.model import ChatModel, Turn, Wanted, always

from . import checks

log = logging.getLogger(__name__)
MOST_SENTENCES = 2
TRUSTED_VISION = 0.5


@dataclass(frozen=True)
class Sentence:
    """One sentence of an answer."""

    text: str
    of_step: bool  # it holds only while the person keeps to the step that they asked at
    failure: bool = False  # it only says that a model failed
    source: str = ""  # where it is written, if it is quoted


def unknown() -> Sentence:
    """The answer to a question that the notes do not cover."""
    return Sentence(sentence("knowledge.not_in_notes"), False)


def cannot_look(cause: str | None) -> Sentence:
    """The answer when the vision model fails. The cause is None if the verifier did not reply at all."""
    if cause is None:
        cause = sentence("knowledge.verifier_silent")
    return Sentence(sentence("knowledge.cannot_look", cause=cause), False)


def warm_up(model: ChatModel) -> None:
    """Have the model read the fixed part of the prompt before anyone is waiting."""
    model.prime(_turns(""))


def from_guide(
    question: str, summary: SessionSummary, model: ChatModel, max_tokens: int, wanted: Wanted = always
) -> Iterator[Sentence]:
    """An answer from a guide's prompts and state. The prompts are written for a model, so are never read out."""
    procedure, step = summary.progress.procedure, summary.focus
    assert procedure.guide is not None and step is not None and step.evidence is not None
    values, scope = dict(summary.progress.state.values), (*step.evidence.reads, *step.evidence.writes)
    known = [
        f"{field.description.rstrip('.')}: {values[field.name]}."
        for field in procedure.fields
        if field.name in scope and field.name in values and field.type != "boolean"
    ]
    sources = [procedure.guide.foreground_prompt, step.evidence.voice.prompt, step.evidence.enter, *known]
    prompt_wording = word_pattern("answer_checks.prompt_wording")
    written = _fit_to_say(question, summary, sources, model, max_tokens, wanted)
    spoken = False
    for text in itertools.takewhile(lambda text: not prompt_wording.search(text), written):
        spoken = True
        yield Sentence(text, True)
    if not spoken:
        yield Sentence(sentence("knowledge.not_in_guide"), False)


def from_picture(
    question: str, seen: str, summary: SessionSummary, inspecting: bool, trust: float
) -> Iterator[Sentence]:
    """An answer from what the vision model has `seen`. An unsure inspection comes with what to check by eye."""
    kept = [text for text in sentences([seen]) if not checks.misreads_progress(text, summary.progress)]
    # A yes states whatever the question supposed.
    if word_pattern("answer_checks.leading_yes").match(seen) and checks.misreads_progress(question, summary.progress):
        kept = []
    if not inspecting:
        yield Sentence(" ".join(kept) or sentence("knowledge.not_in_picture"), False)
        return
    doubt = sentence("knowledge.unsure_of_picture") if trust < TRUSTED_VISION or not kept else ""
    done_when = summary.focus.knowledge.done_when if summary.focus else ""
    yield Sentence(joined(*kept, doubt), True)
    if done_when and doubt:
        yield Sentence(sentence("knowledge.check_that", text=lowered(done_when)), True)


def _fit_to_say(
    question: str,
    summary: SessionSummary,
    sources: Sequence[str],
    model: ChatModel,
    max_tokens: int,
    wanted: Wanted,
) -> Iterator[str]:
    """The model's sentences, up to the first that fails a check."""
    lines = [summary.history, summary.situation, sentence("prompt_lines.notes"), *sources]
    request = "\n".join([*lines, sentence("prompt_lines.question", question=question)])
    spoken: list[str] = []
    for text in itertools.islice(_written(model, request, max_tokens, wanted), MOST_SENTENCES):
        # What follows a sentence that was held back may lean on it.
        if (
            text in spoken
            or not checks.is_grounded(text, sources, question)
            or checks.speaks_of_progress(text, summary.progress, sources)
            or checks.urges_a_step_too_soon(text, summary.progress)
        ):
            return
        spoken.append(text)
        yield text


def _written(model: ChatModel, request: str, max_tokens: int, wanted: Wanted) -> Iterator[str]:
    """The model's sentences. A failure only ends them."""
    try:
        yield from filter(
            None, map(checks.without_verdict, sentences(model.stream(_turns(request), max_tokens, wanted)))
        )
    except ModelError as error:
        if wanted():
            log.warning("answering without the language model: %s", error)


def _turns(request: str) -> list[Turn]:
    return [Turn("system", prompt("answer")), Turn("user", request)]
