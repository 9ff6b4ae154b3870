"""The `evidence` of a step in task.yaml, and how it becomes an `EvidenceSpec`."""

import math
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field, StrictInt, model_validator

from procagent_fsm.model.evidence_spec import LONGEST_QUESTION, LONGEST_TIMER_S, EvidenceSpec, Policy, Timer, View
from procagent_fsm.model.evidence_spec import Field as StateField
from procagent_fsm.model.patterns import compiling
from procagent_fsm.model.quantities import Bounds, Quantity
from procagent_runtime.io.documents import Strict
from procagent_runtime.io.text import listed
from procagent_runtime.language import prompt

LOOKING = ("consecutive", "every_s")
# The key that names each kind of evidence, and the others that go with it.
KINDS = {"ask": ("pattern", "judge", *LOOKING), "read": ("at_least", "at_most", *LOOKING), "timer_s": (), "word": ()}
Limit = Annotated[Quantity | None, BeforeValidator(lambda text: Quantity.parse(str(text)))]


class EvidenceEntry(Strict):
    """The keys under a step's `evidence`. Exactly one of `KINDS` is given."""

    ask: str = Field(default="", max_length=LONGEST_QUESTION)
    pattern: Annotated[str, AfterValidator(compiling)] = ""
    judge: str = ""
    read: str = Field(default="", max_length=200)
    at_least: Limit = None
    at_most: Limit = None
    timer_s: Annotated[StrictInt, Field(ge=1, le=LONGEST_TIMER_S)] = 0
    word: bool = False
    consecutive: Annotated[StrictInt, Field(ge=1)] = 2
    every_s: float = Field(default=2, gt=0)
    wait_for_next: bool = False

    @model_validator(mode="after")
    def _is_of_one_kind(self) -> "EvidenceEntry":
        kinds = [kind for kind in KINDS if getattr(self, kind)]
        if len(kinds) != 1:
            raise ValueError(f"give one of {listed(list(KINDS), 'or')}")
        if stray := sorted(self.model_fields_set - {kinds[0], *KINDS[kinds[0]], "wait_for_next"}):
            raise ValueError(f"'{stray[0]}' does not go with '{kinds[0]}'")
        if self.ask and not (self.pattern or self.judge):
            raise ValueError("'ask' needs a 'pattern' that the answer must match, or a 'judge'")
        if self.read and not (self.at_least or self.at_most):
            raise ValueError("'read' needs 'at_least' or 'at_most'")
        if (least := self.at_least) and (most := self.at_most):
            if least.dimension != most.dimension:
                raise ValueError("'at_least' and 'at_most' measure different things")
            if least.amount > most.amount:
                raise ValueError("'at_least' is above 'at_most'")
        return self

    def fields(self, step_id: str) -> tuple[StateField, ...]:
        """The state fields that the step needs: with a `judge`, one for the observer to write its finding to."""
        return (StateField(f"{step_id}_done", "boolean", self.judge, False),) if self.judge else ()

    def evidence(self, step_id: str) -> EvidenceSpec:
        if self.word:
            return EvidenceSpec(None)
        if self.timer_s:
            return EvidenceSpec(Timer(self.timer_s), waits=self.wait_for_next)
        flags = tuple(field.name for field in self.fields(step_id))
        return EvidenceSpec(
            View(self.ask or prompt("transcribe").format(display=self.read.rstrip("."))),
            self.every_s,
            self.pattern,
            self._bounds(),
            self.consecutive,
            observer=Policy(self.judge) if self.judge else None,
            writes=flags,
            complete_when=tuple((flag, True) for flag in flags),
            on_enter=tuple((flag, False) for flag in flags),
            waits=self.wait_for_next,
        )

    def _bounds(self) -> Bounds | None:
        least, most = self.at_least, self.at_most
        if either := least or most:
            return Bounds(either.dimension, least.amount if least else -math.inf, most.amount if most else math.inf)
        return None
