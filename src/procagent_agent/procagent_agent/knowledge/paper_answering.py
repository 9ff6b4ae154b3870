"""Answering as the ProcAgent paper does, to compare with: the language model writes it all, and all of it is said."""

from collections.abc import Iterator

from procagent_agent.dialogue.session_summary import SessionSummary
from procagent_fsm.model.procedure import Step
from procagent_runtime.errors import ModelError
from procagent_runtime.io.sentence_splitter import sentences
from procagent_runtime.language import prompt, sentence
from procagent_runtime.models.chat.model import ChatModel, Turn, Wanted

from .answering import Sentence


def warm_up(model: ChatModel) -> None:
    model.prime(_turns(""))


def records(summary: SessionSummary) -> str:
    """The knowledge of the current step and of those beside it."""
    steps = summary.progress.procedure.steps
    at = steps.index(summary.focus) if summary.focus else len(steps) - 1
    return "\n".join(map(record, steps[max(0, at - 1) : at + 2]))


def record(step: Step) -> str:
    """One step's knowledge, on one line."""
    known = step.knowledge
    parts = {
        "prompt_lines.how": known.how,
        "prompt_lines.done_when": known.done_when,
        "prompt_lines.mistakes": " ".join(known.mistakes),
        "prompt_lines.recovery": known.recovery,
    }
    lines = [sentence(key, text=text) for key, text in parts.items() if text]
    return " ".join([sentence("prompt_lines.step", step=step.title), *lines])


def request(question: str, summary: SessionSummary, seen: str, retrieval: bool, guards: bool) -> str:
    """The text that the model answers. What changes least comes first, so that most stays in the prompt cache."""
    progress = summary.progress
    counts = (f"{step.title} {progress.state.of(step.id).begun}/{step.count}" for step in progress.procedure.steps)
    lines = [sentence("prompt_lines.task", task=progress.procedure.name)]
    if retrieval:
        lines.append(records(summary))
    lines.append(sentence("prompt_lines.begun", counts=", ".join(counts)))
    doing = progress.in_hand
    lines.append(sentence("prompt_lines.current", step=doing.title) if doing else sentence("prompt_lines.no_current"))
    if guards:
        steps = ", ".join(step.title for step in progress.next_steps)
        lines.append(sentence("prompt_lines.allowed", steps=steps) if steps else sentence("prompt_lines.none_allowed"))
    lines.append(summary.history)
    if seen:
        lines.append(sentence("prompt_lines.camera", seen=seen))
    lines.append(sentence("prompt_lines.question", question=question))
    return "\n".join(filter(None, lines))


def answer(request: str, model: ChatModel, max_tokens: int, wanted: Wanted) -> Iterator[Sentence]:
    try:
        yield from (Sentence(text, False) for text in sentences(model.stream(_turns(request), max_tokens, wanted)))
    except ModelError as error:
        yield Sentence(sentence("knowledge.cannot_answer", cause=error), False, failure=True)


def _turns(request: str) -> list[Turn]:
    return [Turn("system", prompt("answer_unchecked")), Turn("user", request)]
