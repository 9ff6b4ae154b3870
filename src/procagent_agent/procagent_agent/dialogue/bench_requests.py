"""Utterances that hold a quantity, and so are read by rule whatever their route: a value, and a request for a timer."""

from procagent_agent.routing.intents import bare, intent_words
from procagent_agent.routing.timer_requests import timer_request_in
from procagent_fsm.model.refusal import Refused
from procagent_fsm.model.values import Serial, written
from procagent_fsm.text.answers import answer_in
from procagent_runtime.language import sentence

from . import values
from .effects import GiveValue, Response
from .task_progress import TaskProgress


def response_to(text: str, is_spoken: bool, progress: TaskProgress) -> Response | None:
    """None if the text is neither of these."""
    if progress.procedure.guide:
        return None
    if timer := timer_request_in(text):
        return Response(reply=sentence("timers.how_long")) if timer.seconds is None else Response((timer,))
    return _value_in(text, is_spoken, progress)


def _value_in(text: str, is_spoken: bool, progress: TaskProgress) -> Response | None:
    checking = progress.state.checking
    step = progress.procedure.step(checking.step) if checking and not checking.complete else None
    if not (step and step.evidence and (spec := step.evidence.value)):
        return None
    is_word = isinstance(spec, Serial) and not any(map(str.isdigit, text))
    if is_word and bare(text) in intent_words("routing.command_names").values():
        return None
    try:
        answer = answer_in(text, spec, step.title)
    except Refused as refusal:
        return Response(reply=str(refusal))
    if answer is None:
        return None
    if not step.evidence.by_hand:
        return Response(reply=sentence("run_refusals.value_from_tool_only"))
    is_sure = answer.is_plain and answer.rival is None and not (is_spoken or is_word)
    question = "" if is_sure else values.read_back(answer, spec)
    return Response((GiveValue(step.id, written(answer.value)),), question=question)
