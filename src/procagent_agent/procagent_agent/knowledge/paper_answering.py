"""Answering as the ProcAgent paper does, to compare with: the language model writes it all, and all of it is said."""

from collections.abc import Iterator

from procagent_agent.dialogue.session_summary import SessionSummary
from procagent_fsm.model.procedure import Step
from procagent_runtime.errors import ModelError
from procagent_runtime.language import prompt
from procagent_runtime.models.chat.model import ChatModel, Turn, Wanted, sentences

from .answering import Sentence


def warm_up(model: ChatModel) -> None:
    model.prime(_turns(""))


def records(session_summary: SessionSummary) -> str:
    """Those of the current step and the ones beside it."""
    steps = session_summary.allowed_steps.procedure.steps
    at = steps.index(session_summary.focus) if session_summary.focus else len(steps) - 1
    return "\n".join(map(record, steps[max(0, at - 1) : at + 2]))


def record(step: Step) -> str:
    known = step.knowledge
    parts = {"How": known.how, "Done when": known.done_when, "Avoid": " ".join(known.mistakes), "Fix": known.recovery}
    return " ".join([f"Step: {step.title}.", *(f"{name}: {text}" for name, text in parts.items() if text)])


def request(question: str, session_summary: SessionSummary, seen: str, retrieval: bool, guards: bool) -> str:
    """What changes least comes first, so that most of it stays in the prompt cache."""
    allowed_steps = session_summary.allowed_steps
    counts = (
        f"{step.title} {allowed_steps.state.of(step.id).begun}/{step.count}" for step in allowed_steps.procedure.steps
    )
    lines = [
        f"Task: {allowed_steps.procedure.name}.",
        records(session_summary) * retrieval,
        f"Begun so far: {', '.join(counts)}.",
        f"Current step: {allowed_steps.in_hand.title if allowed_steps.in_hand else 'none'}.",
        f"Allowed next: {', '.join(step.title for step in allowed_steps.next_steps) or 'nothing'}." * guards,
        session_summary.history,
        f"The camera shows: {seen}" * bool(seen),
        f"Question: {question}",
    ]
    return "\n".join(filter(None, lines))


def answer(request: str, model: ChatModel, max_tokens: int, wanted: Wanted) -> Iterator[Sentence]:
    try:
        yield from (Sentence(text, False) for text in sentences(model.stream(_turns(request), max_tokens, wanted)))
    except ModelError as error:
        yield Sentence(f"I cannot answer right now: {error}.", False, failure=True)


def _turns(request: str) -> list[Turn]:
    return [Turn("system", prompt("answer_unchecked")), Turn("user", request)]
