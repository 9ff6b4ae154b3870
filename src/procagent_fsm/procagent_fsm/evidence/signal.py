"""Turns the messages of tools into readings, and tells which of them count for the step that is being checked.

A torque driver sends one message for each result, while a scale or a switch repeats itself many times a second. So
messages that are alike and close together are one reading, which counts once, and only if it began during the step.
"""

import math
from dataclasses import dataclass

from procagent_fsm.model.evidence_spec import EvidenceSpec
from procagent_fsm.model.procedure import Procedure
from procagent_fsm.model.refusal import Refused
from procagent_fsm.model.values import Bounds, Value, rounded, written
from procagent_fsm.text.answers import stated_value

from .visit import Visit

REPEAT_S = 1.2  # a little longer than the slowest rate at which nodes usually repeat their state
OF_RANGE, OF_LIMIT = 0.1, 0.01  # how far a number may wander within one reading


@dataclass
class Reading:
    """A run of messages that are alike. Times are on the steady clock."""

    first: Value
    value: Value  # the latest
    began_s: float
    last_s: float
    is_used: bool = False


class Signals:
    """The current reading for each step that listens to a topic."""

    def __init__(self, procedure: Procedure) -> None:
        self._listening = {i: s.evidence for i, s in enumerate(procedure.steps) if s.evidence and s.evidence.signal}
        self._readings: dict[int, Reading] = {}

    def note(self, topic: str, field: str, raw: Value, age_s: float, clock_s: float) -> list[int]:
        """Take one field of a message that is `age_s` old. Returns the steps that it is of no use to."""
        unusable = []
        for step, evidence in self._listening.items():
            signal = evidence.signal
            if signal and (signal.topic, signal.field) == (topic, field) and age_s <= signal.max_age_s:
                if (value := _value(evidence, raw)) is None:
                    unusable.append(step)
                else:
                    self._extend(step, value, clock_s - max(0.0, age_s))
        return unusable

    def discard(self) -> None:
        """Let no reading count that has begun so far."""
        for reading in self._readings.values():
            reading.is_used = True

    def settled(self, visit: Visit, clock_s: float) -> Value | None:
        """The value of a reading that has just come to count for this visit, if any."""
        reading, signal = self._readings.get(visit.repetition[0]), visit.evidence.signal
        if not (reading and signal) or reading.is_used or reading.began_s < visit.started_s:
            return None
        if clock_s - reading.began_s < signal.settle_s or _is_at_rest(visit.evidence, reading):
            return None
        reading.is_used = True
        return reading.value if visit.evidence.value or signal.is_met(reading.value) else None

    def _extend(self, step: int, value: Value, sent_s: float) -> None:
        reading = self._readings.get(step)
        if reading and sent_s - reading.last_s <= REPEAT_S and _is_alike(self._listening[step], reading.first, value):
            reading.value, reading.last_s = value, sent_s
        else:
            self._readings[step] = Reading(value, value, sent_s, sent_s)


def _value(evidence: EvidenceSpec, raw: Value) -> Value | None:
    """A field's value as the step takes it; None if it is of another kind."""
    assert evidence.signal is not None
    spec, equals = evidence.value or evidence.signal.bounds, evidence.signal.equals
    if isinstance(raw, float) and not math.isfinite(raw):
        return None
    if spec is None:
        is_comparable = equals is None or isinstance(raw, str) == isinstance(equals, str)
        return (rounded(raw) if isinstance(raw, float) else raw) if is_comparable else None
    if isinstance(spec, Bounds) and not isinstance(raw, str):
        return None if isinstance(raw, bool) else rounded(raw)
    try:
        return stated_value(written(raw), spec)
    except Refused:
        return None


def _leeway(bounds: Bounds, amount: float) -> float:
    if bounds.is_range:
        return OF_RANGE * (bounds.most - bounds.least)
    return OF_LIMIT * next((abs(limit) for limit in (bounds.least, bounds.most) if math.isfinite(limit)), abs(amount))


def _is_alike(evidence: EvidenceSpec, first: Value, value: Value) -> bool:
    bounds = evidence.value or (evidence.signal and evidence.signal.bounds)
    if not isinstance(bounds, Bounds) or isinstance(first, str) or isinstance(value, str):
        return first == value
    return abs(value - first) <= _leeway(bounds, first) and bounds.accepts(value) == bounds.accepts(first)


def _is_at_rest(evidence: EvidenceSpec, reading: Reading) -> bool:
    """Whether it is a stream of about zero, as an empty scale gives, where zero is no value that passes."""
    bounds, is_stream = evidence.value, reading.last_s > reading.began_s
    if not (is_stream and isinstance(bounds, Bounds)) or isinstance(reading.value, str):
        return False
    return not bounds.accepts(reading.value) and abs(reading.value) <= _leeway(bounds, reading.value)
