"""One stay at a step that has its own evidence, and the form in which a journal holds it."""

import math
from dataclasses import dataclass, field
from typing import Annotated

from pydantic import Field

from procagent_fsm.model.evidence_spec import EvidenceSpec, Patch
from procagent_fsm.model.hypothesis import Repetition
from procagent_fsm.model.values import Value


@dataclass
class Visit:
    """The evidence gathered since a step was entered. An answer to a request of another visit is dropped."""

    number: int
    repetition: Repetition
    evidence: EvidenceSpec
    began_s: float  # on the run's clock
    started_s: float  # on its steady clock
    changes: dict[str, Value] = field(default_factory=dict)
    duration_s: int = 0  # fixed on entry; 0 without a timer
    checked_s: float = -math.inf
    frame: tuple[int, float] | None = None  # the track and stamp of the last frame that was looked at
    answer: str = ""
    streak: int = 0  # accepted observations in a row
    armed: bool = True  # false while the view that completed the last repetition of this step may still show
    complete: bool = False
    problem: str = ""
    amounts: list[float] = field(default_factory=list)  # the last that a display showed
    reported: float | None = None  # the last of them that was reported as out of range

    def count(self, accepted: bool) -> None:
        """Add an observation to the streak, or end the streak with it."""
        self.streak = self.streak + 1 if accepted and self.armed else 0
        if not accepted:
            self.armed = True


@dataclass(frozen=True)
class SavedVisit:
    """A visit in a journal. Its streak is left out: what was seen before a crash says nothing about after it."""

    repetition: Annotated[Repetition, Field(alias="go")]  # its name in format 1
    began_s: float
    elapsed_s: float = field(compare=False)
    changes: Patch
    duration_s: int
    answer: str = field(compare=False)
    armed: bool
    complete: bool
    problem: str

    @classmethod
    def of(cls, visit: Visit, clock_s: float) -> "SavedVisit":
        return cls(
            visit.repetition,
            visit.began_s,
            clock_s - visit.started_s,
            tuple(visit.changes.items()),
            visit.duration_s,
            visit.answer,
            visit.armed,
            visit.complete,
            visit.problem,
        )

    def restored(self, number: int, evidence: EvidenceSpec, clock_s: float, away_s: float) -> Visit:
        return Visit(
            number,
            self.repetition,
            evidence,
            self.began_s,
            started_s=clock_s - self.elapsed_s - away_s,
            changes=dict(self.changes),
            duration_s=self.duration_s,
            answer=self.answer,
            streak=evidence.consecutive if self.complete else 0,
            armed=self.armed,
            complete=self.complete,
            problem=self.problem,
        )
