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
OPENING_S = 5.0  # for which a topic may not have been discovered yet
OF_RANGE, OF_LIMIT = 0.1, 0.01  # how far a number may wander within one reading


@dataclass
class Reading:
    """A run of messages that are alike. Times are on the steady clock."""

    first: Value
    value: Value  # the latest
    began_s: float
    last_s: float
    is_used: bool = False
    is_first: bool = False  # it was there as soon as listening began, so it may be much older


class Signals:
    """The current reading for each step that listens to a topic."""

    def __init__(self, procedure: Procedure) -> None:
        self._listening = {i: s.evidence for i, s in enumerate(procedure.steps) if s.evidence and s.evidence.signal}
        self._readings: dict[int, Reading] = {}
        self._opened_s = math.inf

    def keep_time(self, clock_s: float) -> None:
        """Call it from the start, so that it knows when listening began."""
        self._opened_s = min(self._opened_s, clock_s)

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
        stood_s, is_last_word = reading.last_s - reading.began_s, clock_s - reading.last_s > REPEAT_S
        if reading.is_first and (stood_s or not is_last_word):
            return None
        if not (stood_s >= signal.settle_s or is_last_word) or _is_at_rest(visit.evidence, reading):
            return None
        reading.is_used = True
        return reading.value if visit.evidence.value or signal.is_met(reading.value) else None

    def _extend(self, step: int, value: Value, sent_s: float) -> None:
        reading, evidence = self._readings.get(step), self._listening[step]
        if reading is None or sent_s - reading.last_s > REPEAT_S:
            is_first = reading is None and not evidence.is_scanned and sent_s - self._opened_s < OPENING_S
            self._readings[step] = Reading(value, value, sent_s, sent_s, is_first=is_first)
        elif _is_alike(evidence, reading.first, value):
            reading.value, reading.last_s = value, sent_s
        else:
            # A part that has been weighed is not another part until the scale has left the limits.
            bounds = evidence.value
            has_drifted = isinstance(bounds, Bounds) and bounds.accepts(value) and bounds.accepts(reading.value)
            is_stream = reading.last_s > reading.began_s
            self._readings[step] = Reading(value, value, sent_s, sent_s, reading.is_used and has_drifted and is_stream)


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
    bounds, signal = evidence.value, evidence.signal
    if bounds is None and signal:
        return signal.is_met(first) == signal.is_met(value)
    if not isinstance(bounds, Bounds) or isinstance(first, str) or isinstance(value, str):
        return first == value
    return abs(value - first) <= _leeway(bounds, first) and bounds.accepts(value) == bounds.accepts(first)


def _is_at_rest(evidence: EvidenceSpec, reading: Reading) -> bool:
    """Whether it is about zero, as an empty scale or a tool that resets gives, where zero is no value that passes."""
    bounds = evidence.value
    if not isinstance(bounds, Bounds) or isinstance(reading.value, str):
        return False
    return not bounds.accepts(reading.value) and abs(reading.value) <= _leeway(bounds, reading.value)
