"""What `procagent train` measured on demonstrations: fit.yaml."""

import math
from pathlib import Path
from typing import Annotated, Literal

import yaml
from pydantic import Field, model_validator

from procagent_runtime.io.documents import Document, Strict

FORMAT = 2
ONSET_S = 2.5  # a step's first seconds often look unlike the rest of it
Recognizer = Literal["proposer", "step_files", "labels"]  # the last are written by people, and have no confusions
Shares = dict[str, Annotated[float, Field(ge=0, le=1)]]  # of time, by the label reported; what is left is nothing


class Duration(Strict):
    """How long something takes, as a log-normal distribution."""

    median_s: float = Field(gt=0)
    spread: float = Field(ge=0)  # the standard deviation of the logarithm, for one person


class StepConfusions(Strict):
    """What a recognizer reports in a step's first seconds, and in the rest of it."""

    onset: Shares
    body: Shares


class Confusions(Strict):
    """What a recognizer reports during each step, and while none is being done."""

    steps: dict[str, StepConfusions]
    nothing: Shares | None = None
    graded: bool = False  # its scores are probabilities, and not only votes


class Tally(Strict):
    """The verifier's answers about one step, on clips that show it and on clips that do not."""

    shown: int = Field(ge=0)
    confirmed: int = Field(ge=0)
    absent: int = Field(ge=0)
    rejected: int = Field(ge=0)

    @model_validator(mode="after")
    def _adds_up(self) -> "Tally":
        if self.confirmed > self.shown or self.rejected > self.absent:
            raise ValueError("there are more right answers than questions")
        return self

    @property
    def trust(self) -> float:
        """Sensitivity plus specificity less one, each taken a standard error low. Guessing earns 0."""
        return max(0.0, _wilson_low(self.confirmed, self.shown) + _wilson_low(self.rejected, self.absent) - 1)


class VerifierRecord(Strict):
    """How one verifier did on each step."""

    model: str
    steps: dict[str, Tally]
    fitted: bool = False  # it is of the clip verifier in the task's weights


class Sight(Strict):
    """How well one step was followed in takes that the proposer was not fitted on."""

    verdict: Literal["sight", "unsure", "word"]
    done: int = Field(ge=0)  # times, in those takes
    found: int = Field(ge=0)  # of those, how many were reported in time
    reported: int = Field(ge=0)  # rightly or not
    advice: str = ""  # what would help


class Fit(Strict):
    """The contents of fit.yaml. The defaults are those of a task that has not been trained."""

    format: int = FORMAT
    credit: str = ""  # whose data this was measured on
    footage: Literal["none", "rendered", "real"] = "none"  # what the proposer was trained on
    durations: dict[str, Duration] = Field(default_factory=dict)
    tempo_spread: float = Field(default=0.3, ge=0, le=2)  # of the logarithm of a person's pace
    pause: Duration = Duration(median_s=2, spread=1.1)
    pause_share: float = Field(default=0.5, ge=0.01, le=1)  # of steps that a pause follows
    confusions: dict[Recognizer, Confusions] = Field(default_factory=dict)
    verifier: VerifierRecord | None = None
    sequences: tuple[tuple[str, ...], ...] = ()  # the steps of each take in order, for a task that has rounds
    by_results: bool = False  # the proposer names a step once its result has appeared
    sight: dict[str, Sight] = Field(default_factory=dict)
    runs: tuple[str, ...] = ()  # the ids of the kept runs that it was learnt from

    @classmethod
    def read(cls, path: Path) -> "Fit":
        document = Document.read(path)
        document.require_format(FORMAT)
        return document.validate(cls)

    def write(self, path: Path) -> None:
        empty = {name for name in ("credit", "sequences", "by_results", "sight", "runs") if not getattr(self, name)}
        data = self.model_dump(mode="json", exclude_none=True, exclude=empty) | {"format": FORMAT}
        text = yaml.safe_dump(data, sort_keys=False, default_flow_style=None, allow_unicode=True, width=120)
        path.write_text(f"# Written by `procagent train`.\n{text}", encoding="utf-8")

    @property
    def step_ids(self) -> set[str]:
        """Every step that it says anything of."""
        ids = {*self.durations, *self.sight, *(self.verifier.steps if self.verifier else ())}
        return ids.union(*self.sequences, *(one.steps for one in self.confusions.values()))

    def usual_s(self, step_id: str) -> float:
        """The length of one repetition and the pause after it; 0 for a step that has not been timed."""
        timed = self.durations.get(step_id)
        return float(timed.median_s + self.pause_share * self.pause.median_s) if timed else 0.0

    def is_seen(self, step_id: str) -> bool:
        """Whether the camera has been found to follow this step well."""
        return step_id in self.sight and self.sight[step_id].verdict == "sight"

    def needs_word(self, step_id: str) -> bool:
        """Whether the camera has been found unable to follow this step."""
        return step_id in self.sight and self.sight[step_id].verdict == "word"

    def trust(self, step_id: str, model: str, default: float) -> float:
        """How far a verdict counts, from 0 to 1. Another model's record says nothing about this one."""
        if self.verifier and self.verifier.model == model and step_id in self.verifier.steps:
            return self.verifier.steps[step_id].trust
        return default


def _wilson_low(right: int, total: int) -> float:
    return (right + 0.5 - math.sqrt(right * (total - right) / total + 0.25)) / (total + 1) if total else 0.0
