"""Utterances about the work itself, which are read by rule: a value, rework, and a request for a timer."""

from dataclasses import dataclass

from procagent_agent.routing.rework import rework_in
from procagent_agent.routing.timer_requests import timer_request_in
from procagent_agent.wording.phrases import any_of
from procagent_fsm.model.refusal import Refused
from procagent_fsm.model.values import written
from procagent_fsm.text.answers import answer_in
from procagent_runtime.language import sentence

from . import values
from .effects import Act, GiveValue, Heard
from .task_progress import TaskProgress


@dataclass(frozen=True)
class Request:
    """What to do about an utterance. With both, `reply` is a question and `act` follows a yes."""

    act: Act | None = None
    reply: str = ""


def request_in(heard: Heard, progress: TaskProgress) -> Request | None:
    """None if the utterance is none of these."""
    if progress.procedure.guide:
        return None
    if timer := timer_request_in(heard.text):
        return Request(reply=sentence("timers.how_long")) if timer.seconds is None else Request(timer)
    if found := rework_in(heard.text, progress.procedure, progress.state):
        titles = [progress.procedure.step(one.step).title for one in found]
        return Request(found[0]) if len(found) == 1 else Request(reply=sentence("rework.which", steps=any_of(titles)))
    return _value_in(heard, progress)


def _value_in(heard: Heard, progress: TaskProgress) -> Request | None:
    checking = progress.state.checking
    step = progress.procedure.step(checking.step) if checking and not checking.complete else None
    if not (step and step.evidence and (spec := step.evidence.value)):
        return None
    try:
        answer = answer_in(heard.text, spec, step.title)
    except Refused as refusal:
        return Request(reply=str(refusal))
    if answer is None:
        return None
    if not step.evidence.by_hand:
        return Request(reply=sentence("run_refusals.value_from_tool_only"))
    is_sure = answer.is_plain and answer.rival is None and not heard.spoken
    return Request(GiveValue(step.id, written(answer.value)), "" if is_sure else values.read_back(answer, spec))
