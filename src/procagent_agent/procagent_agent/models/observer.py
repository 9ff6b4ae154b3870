"""The observer: a language model that proposes changes to a step's typed state. It has no say in what is taken."""

import json
import time
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

from procagent_fsm.model.events import TimerReading
from procagent_fsm.model.evidence_spec import LONGEST_MESSAGE
from procagent_fsm.model.observations import Commit
from procagent_fsm.model.procedure import Procedure
from procagent_runtime.errors import ModelError
from procagent_runtime.language import prompt, sentence
from procagent_runtime.models.chat.model import ChatModel, Schema, Turn, Wanted, always

MOST_TOKENS = 256
LONGEST_TEXT = 200


@dataclass(frozen=True)
class Case:
    """What the observer is shown: one observation of a step, and the state so far."""

    step: str
    observation: str
    values: Mapping[str, Any]
    timer: TimerReading | None = None
    second_look: str | None = None  # the answer to the observer's own question, once it has asked one


def has_observer(procedure: Procedure, step_id: str) -> bool:
    evidence = procedure.step(step_id).evidence if step_id in procedure.ids else None
    return evidence is not None and evidence.observer is not None


def propose(model: ChatModel, procedure: Procedure, case: Case, wanted: Wanted = always) -> Commit | str:
    """The observer's commit, or its question about the current view if the step allows one."""
    evidence = procedure.step(case.step).evidence
    assert evidence is not None and evidence.observer is not None
    tools, fields = evidence.observer.tools, [field for field in procedure.fields if field.name in evidence.writes]
    may_look = "current_view" in tools and case.second_look is None
    described = "\n".join(f"- {field.name} ({field.type}): {field.description}" for field in fields)
    system = prompt("observe").format(policy=evidence.observer.prompt, fields=described)
    lines = [sentence("prompt_lines.state", values=json.dumps(case.values, ensure_ascii=False))]
    if "clock__now" in tools:
        lines.append(f"clock__now: {json.dumps({'epoch_us': time.time_ns() // 1000})}")
    if "clock__timer" in tools:
        absent = {"available": False, "reason": sentence("prompt_lines.no_timer")}
        lines.append(f"clock__timer: {json.dumps({'available': True, **asdict(case.timer)} if case.timer else absent)}")
    lines.append(sentence("prompt_lines.observation", observation=case.observation))
    if case.second_look is not None:
        lines.append(f"current_view: {case.second_look}")
    kinds = {f.name: _text(LONGEST_TEXT) if f.type == "string" else {"type": f.type} for f in fields}
    commit = _object({"updates": _object(kinds, required=False), "message": _text(LONGEST_MESSAGE)})
    schema = {"anyOf": [commit, _object({"current_view": _text(LONGEST_TEXT)})]} if may_look else commit
    turns = [
        Turn("system", f"{system}\n{prompt('observe_look')}" if may_look else system),
        Turn("user", "\n".join(lines)),
    ]
    try:
        reply = json.loads("".join(model.stream(turns, MOST_TOKENS, wanted, schema)), strict=False)
        if may_look and "current_view" in reply:
            return str(reply["current_view"])
        return Commit(dict(reply["updates"]), str(reply["message"]))
    except (ValueError, LookupError, TypeError):
        raise ModelError("the observer's reply is not a whole commit") from None


def _text(longest: int) -> Schema:
    return {"type": "string", "maxLength": longest}


def _object(properties: Mapping[str, Schema], required: bool = True) -> Schema:
    needed = list(properties) if required else []
    return {"type": "object", "properties": properties, "required": needed, "additionalProperties": False}
