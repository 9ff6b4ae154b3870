"""The `evidence` of a step in task.yaml, and how it becomes an `EvidenceSpec`."""

import re
from dataclasses import replace
from typing import Annotated

from pydantic import AfterValidator, Field, StrictBool, StrictInt, model_validator

from procagent_fsm.model.evidence_spec import (
    LONGEST_QUESTION,
    LONGEST_TIMER_S,
    SCANNER_TOPIC,
    EvidenceSpec,
    Policy,
    Signal,
    Timer,
    View,
)
from procagent_fsm.model.evidence_spec import Field as StateField
from procagent_fsm.model.patterns import compiling
from procagent_fsm.model.values import Choice, Serial, Value, ValueSpec
from procagent_runtime.io.text import hint, listed
from procagent_runtime.language import prompt

from .entries import Text
from .limits_entry import LimitsEntry

LOOKING, LIMITS = ("consecutive", "every_s"), ("at_least", "at_most")
LISTENING = ("topic", "field", "max_age_s", "settle_s")
# The key that names each kind of evidence, and the others that go with it. Of two such keys, the earlier decides.
KINDS = {
    "number": (*LIMITS, "read", *LOOKING, "scan", *LISTENING, "by_hand"),
    "choice": ("accept", "scan", *LISTENING, "by_hand"),
    "serial": ("scan", *LISTENING, "by_hand"),
    "topic": (*LISTENING, "equals", *LIMITS),
    "ask": ("pattern", "judge", *LOOKING),
    "read": (*LIMITS, *LOOKING),
    "timer_s": (),
    "word": (),
}
TOPIC_NAME = re.compile(r"(?!.*__)/?[A-Za-z_][A-Za-z0-9_]*(?:/[A-Za-z_][A-Za-z0-9_]*)*")
FIELD_PATH = re.compile(r"[a-z][a-z0-9_]*(?:\.[a-z][a-z0-9_]*|\[[0-9]{1,6}\])*")
SETTLE_S = 0.5  # for a number, so that a scale is not read on its way up


def _true_or_compiling(given: bool | str) -> bool | str:
    return compiling(given) if isinstance(given, str) else given


class EvidenceEntry(LimitsEntry):
    """The keys under a step's `evidence`. They are those of one of `KINDS`."""

    ask: str = Field(default="", max_length=LONGEST_QUESTION)
    pattern: Annotated[str, AfterValidator(compiling)] = ""
    judge: str = ""
    read: str = Field(default="", max_length=200)
    timer_s: Annotated[StrictInt, Field(ge=1, le=LONGEST_TIMER_S)] = 0
    word: bool = False
    consecutive: Annotated[StrictInt, Field(ge=1)] = 2
    every_s: float = Field(default=2, gt=0)
    wait_for_next: bool = False
    number: StrictBool | str = False  # its unit, or true for none
    choice: tuple[Text, ...] = Field(default=(), max_length=50)
    accept: tuple[Text, ...] | None = None
    serial: Annotated[StrictBool | str, AfterValidator(_true_or_compiling)] = False  # its pattern, or true for any
    scan: bool = False
    by_hand: bool = True
    topic: str = Field(default="", max_length=200)
    field: str = ""
    equals: Value | None = None
    max_age_s: float = Field(default=Signal.max_age_s, gt=0)
    settle_s: float | None = Field(default=None, ge=0, le=60)

    @property
    def kind(self) -> str:
        return next((kind for kind in KINDS if getattr(self, kind)), "")

    @property
    def keys_of_format_3(self) -> list[str]:
        earlier = {key for kind in ("ask", "read", "timer_s", "word") for key in (kind, *KINDS[kind])}
        return sorted(self.model_fields_set - earlier - {"wait_for_next"})

    @model_validator(mode="after")
    def _is_of_one_kind(self) -> "EvidenceEntry":
        if not self.kind:
            raise ValueError(f"give one of {listed(sorted(KINDS), 'or')}")
        if stray := sorted(self.model_fields_set - {self.kind, *KINDS[self.kind], "wait_for_next"}):
            raise ValueError(f"'{stray[0]}' does not go with '{self.kind}'")
        if self.ask and not (self.pattern or self.judge):
            raise ValueError("'ask' needs a 'pattern' that the answer must match, or a 'judge'")
        if self.kind == "read" and not self.has_limits:
            raise ValueError("'read' needs 'at_least' or 'at_most'")
        self._check_sources()
        self._value()
        return self

    def fields(self, step_id: str) -> tuple[StateField, ...]:
        """The state fields that the step needs: with a `judge`, one for the observer to write its finding to."""
        return (StateField(f"{step_id}_done", "boolean", self.judge, False),) if self.judge else ()

    def evidence(self, step_id: str, is_format_3: bool = False) -> EvidenceSpec:
        if self.word:
            return EvidenceSpec(None)
        if self.timer_s:
            timer = Timer(self.timer_s, background=is_format_3 and not self.wait_for_next)
            return EvidenceSpec(timer, waits=self.wait_for_next, needs_proof=timer.background)
        flags = tuple(field.name for field in self.fields(step_id))
        spec = EvidenceSpec(
            None,
            pattern=self.pattern,
            value=self._value(),
            observer=Policy(self.judge) if self.judge else None,
            writes=flags,
            complete_when=tuple((flag, True) for flag in flags),
            on_enter=tuple((flag, False) for flag in flags),
            waits=self.wait_for_next,
            signal=self._signal(),
            by_hand=self.by_hand,
            needs_proof=self.kind != "ask" and (self.kind != "read" or (is_format_3 and self.bounds().is_range)),
        )
        if not (self.ask or self.read):
            return spec
        view = View(self.ask or prompt("transcribe").format(display=self.read.rstrip(".")))
        return replace(spec, trigger=view, interval_s=self.every_s, consecutive=self.consecutive)

    def _check_sources(self) -> None:
        sources = [key for key in ("read", "scan", "topic") if getattr(self, key)]
        if len(sources) > 1:
            raise ValueError(f"'{sources[0]}' does not go with '{sources[1]}': a value has one source, and the person")
        if not (sources or self.by_hand):
            raise ValueError("with 'by_hand: false', nothing could give the value; add 'read', 'scan' or 'topic'")
        if not self.topic and (stray := sorted(self.model_fields_set & set(LISTENING))):
            raise ValueError(f"'{stray[0]}' needs a 'topic'")
        if self.topic and not TOPIC_NAME.fullmatch(self.topic):
            raise ValueError(f"'{self.topic}' is not a topic's name, such as driver/result")
        if self.field and not FIELD_PATH.fullmatch(self.field):
            raise ValueError(f"'{self.field[:80]}' is not a field's name, such as data, wrench.torque.z or buttons[0]")
        if self.topic and not self.field and (self.kind != "topic" or self.has_limits or self.equals is not None):
            raise ValueError("'field' is missing: name the field of the topic's messages, such as data")
        if self.kind == "topic" and self.field and self.has_limits == (self.equals is not None):
            raise ValueError("'field' needs one condition: 'equals', or 'at_least' and 'at_most'")
        if self.kind == "topic" and self.has_limits and self.bounds().unit:
            raise ValueError("a field has no unit: give bare limits, or add 'number' with the field's unit")

    def _value(self) -> ValueSpec | None:
        if self.number:
            return self.bounds("" if self.number is True else self.number)
        if self.choice:
            return self._choice()
        if self.serial:
            return Serial("" if self.serial is True else self.serial)
        return self.bounds() if self.read else None

    def _choice(self) -> Choice:
        folded = [option.casefold() for option in self.choice]
        if len(set(folded)) < len(folded) or len(folded) < 2:
            raise ValueError("'choice' needs two or more options that differ")
        for option in self.accept or ():
            if option not in self.choice:
                raise ValueError(f"'accept' names '{option}', which is no option; {hint(option, self.choice)}")
        if self.accept == ():
            raise ValueError("'accept' is empty, so there is no way through")
        return Choice(self.choice, self.accept or self.choice)

    def _signal(self) -> Signal | None:
        if self.scan:
            return Signal(SCANNER_TOPIC, "data")
        if not self.topic:
            return None
        bounds = self.bounds() if self.kind == "topic" and self.has_limits else None
        usual_s = SETTLE_S if bounds or self.number else 0.0
        settle_s = usual_s if self.settle_s is None else self.settle_s
        return Signal(self.topic, self.field, self.equals, bounds, self.max_age_s, settle_s)
