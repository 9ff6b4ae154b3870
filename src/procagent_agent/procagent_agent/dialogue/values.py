"""The words about values: asking for one, reading it back, and saying what became of it."""

import math

from procagent_agent.wording.phrases import joined
from procagent_fsm.model.events import Event
from procagent_fsm.model.evidence_spec import EvidenceSpec
from procagent_fsm.model.procedure import Step
from procagent_fsm.model.values import Bounds, Choice, Value, ValueSpec, written
from procagent_fsm.text.answers import Answer, wanted
from procagent_fsm.text.units import spoken
from procagent_runtime.language import sentence

SPOKEN_DIGITS = 5


def request(evidence: EvidenceSpec) -> str:
    """How a step's value or signal is to be given. Empty for other evidence."""
    spec, said = evidence.value, []
    if spec is None or not (evidence.needs_proof or evidence.trigger is None):
        return sentence("values.await_tool") if evidence.signal else ""
    if isinstance(spec, Bounds) and spec.can_fail:
        said.append(sentence("values.limits", limits=limits(spec)))
    if evidence.is_scanned:
        said.append(sentence("values.show_code"))
    elif evidence.signal:
        said.append(sentence("values.await_tool_or_word") if evidence.by_hand else sentence("values.await_tool"))
    elif evidence.trigger:
        said.append(sentence("values.show_display"))
    else:
        said.append(wanted(spec))
    return joined(*said)


def read_back(answer: Answer, spec: ValueSpec) -> str:
    """The question whether this is the value that they meant."""
    heard = in_words(answer.heard.amount, Bounds(answer.heard.unit)) if answer.heard else in_words(answer.value, spec)
    if answer.rival is None and isinstance(spec, Bounds) and not spec.accepts(answer.value):
        return sentence("values.read_back_out_of_range", value=heard, limits=limits(spec))
    if answer.rival is None:
        return sentence("values.read_back", value=heard)
    return sentence("values.which_reading", value=heard, rival=in_words(answer.rival.amount, Bounds(answer.rival.unit)))


def taken(step: Step, event: Event) -> str:
    return sentence("values.taken", value=_value_of(step, event))


def rejected(step: Step, event: Event) -> str:
    """Why a value does not pass. What follows in a loop is said with the next event."""
    spec, value = step.evidence.value if step.evidence else None, _value_of(step, event)
    if isinstance(spec, Bounds):
        verdict = sentence("values.out_of_range", value=value, limits=limits(spec))
    elif isinstance(spec, Choice):
        verdict = sentence("values.not_accepted", value=value)
    else:
        verdict = sentence("values.not_a_serial", value=value)
    return verdict if step.retry else joined(verdict, step.knowledge.recovery or sentence("values.held"))


def limits(bounds: Bounds) -> str:
    if bounds.least == bounds.most:
        return in_words(bounds.least, bounds)
    if bounds.is_range:
        return sentence("values.between", least=written(bounds.least), most=in_words(bounds.most, bounds))
    if math.isfinite(bounds.least):
        return sentence("values.at_least", least=in_words(bounds.least, bounds))
    return sentence("values.at_most", most=in_words(bounds.most, bounds))


def in_words(value: Value, spec: ValueSpec | None) -> str:
    """A value with its unit spelt out."""
    unit = spoken(spec.unit, plural=value != 1) if isinstance(spec, Bounds) else ""
    return f"{written(value)} {unit}".strip()


def _value_of(step: Step, event: Event) -> str:
    spec = step.evidence.value if step.evidence else None
    if not isinstance(spec, Bounds):
        return event.text
    # A converted number has many digits. They are said only where fewer would put it on the other side of a limit.
    amount = float(event.text.split()[0])
    short = float(f"{amount:.{SPOKEN_DIGITS}g}") if amount % 1 else amount
    return in_words(short if spec.accepts(short) == spec.accepts(amount) else amount, spec)
