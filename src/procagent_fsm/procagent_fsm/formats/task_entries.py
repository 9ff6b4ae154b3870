"""The keys of task.yaml, and what each entry must satisfy by itself."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, StrictInt, field_validator, model_validator

from procagent_fsm.model.evidence_spec import LONGEST_TIMER_S
from procagent_fsm.model.procedure import MAX_COUNT, Coaching, Watching
from procagent_runtime.io.documents import Strict

from .entries import Named, Text, Texts
from .evidence_entry import EvidenceEntry

Fraction = Annotated[float, Field(ge=0, le=1)]
Seconds = Annotated[StrictInt, Field(ge=1, le=LONGEST_TIMER_S)]
When = dict[str, Any]  # by step; what it may hold depends on that step's evidence
MOST_TRIES = 20
REMOVAL_KEYS = {"id", "title", "undoes", "aliases", "looks_like", "how"}
STEP_KEYS_OF_FORMAT_3 = (
    "when",
    "retry",
    "deadline",
    "undoes",
    "parts",
    "tools",
    "warnings",
    "acknowledge",
    "picture",
    "source",
)


class RetryEntry(Strict):
    """A step's `retry`."""

    tries: Annotated[StrictInt, Field(ge=1, le=MOST_TRIES)]
    redo: Texts = ()
    repair: Texts = ()
    otherwise: Texts = ()
    go_on: bool = False

    @model_validator(mode="before")
    @classmethod
    def _has_a_bound(cls, given: Any) -> Any:
        if isinstance(given, dict) and given.get("tries") is None and set(given) <= set(cls.model_fields):
            raise ValueError("a loop needs a bound: add 'tries', how often the step may be tried in all")
        return given


class DeadlineEntry(Strict):
    """A step's `deadline`."""

    after: str
    within_s: Seconds
    warn_s: Seconds | None = None

    @model_validator(mode="after")
    def _warns_in_time(self) -> "DeadlineEntry":
        if self.warn_s and self.warn_s >= self.within_s:
            raise ValueError("'warn_s' must be less than 'within_s'")
        return self


class StepEntry(Named):
    """One item of a phase's `steps`."""

    title: Text
    aliases: tuple[Text, ...] = ()
    count: Annotated[StrictInt, Field(ge=1, le=MAX_COUNT)] = 1
    optional: bool = False
    minor: bool = False
    repeatable: bool = False
    recurring: bool = False
    after: tuple[str, ...] = ()
    guard: str = ""
    looks_like: str = ""
    how: str = ""
    done_when: str = ""
    mistakes: tuple[Text, ...] = ()
    recovery: str = ""
    evidence: EvidenceEntry | None = None
    when: When = Field(default_factory=dict)
    retry: RetryEntry | None = None
    deadline: DeadlineEntry | None = None
    undoes: str = ""
    parts: Texts = ()
    tools: Texts = ()
    warnings: Texts = ()
    acknowledge: bool = False
    picture: str = ""
    source: str = ""

    @model_validator(mode="after")
    def _is_consistent(self) -> "StepEntry":
        if self.evidence and self.minor:
            raise ValueError("a step with 'evidence' cannot be minor")
        if self.evidence and self.recurring:
            raise ValueError("a step with 'evidence' cannot be recurring; give it a count")
        if self.evidence and self.evidence.timer_s and self.optional:
            raise ValueError("a timer cannot be optional, since it starts by itself; give it a 'when'")
        if self.undoes and (stray := sorted(self.model_fields_set - REMOVAL_KEYS)):
            raise ValueError(f"'{stray[0]}' does not go with 'undoes'")
        if self.acknowledge and not self.warnings:
            raise ValueError("'acknowledge' needs 'warnings'")
        if self.retry and self.count > 1:
            raise ValueError("a step with 'retry' is done once; write each repetition as a step")
        if "/" in self.picture or "\\" in self.picture:
            raise ValueError("'picture' is the name of a file in the task's images folder, with no folder before it")
        return self


def _groups(given: Any) -> Any:
    """One group may be written without the outer brackets."""
    return [given] if isinstance(given, list) and given and all(isinstance(name, str) for name in given) else given


class PhaseEntry(Named):
    """One item of `phases`."""

    title: str = ""
    until: str = ""
    steps: tuple[StepEntry, ...] = Field(min_length=1)
    when: When = Field(default_factory=dict)
    one_of: Annotated[tuple[tuple[str, ...], ...], BeforeValidator(_groups)] = ()


class WatchEntry(Strict):
    """The `watch` section."""

    crop: tuple[Fraction, Fraction, Fraction, Fraction] = Watching.crop
    window_s: float = Field(default=Watching.window_s, ge=0.1, le=10)
    patience_s: float = Field(default=Watching.patience_s, ge=0, le=30)
    nothing_looks_like: Text = Watching.nothing_looks_like

    @field_validator("crop")
    @classmethod
    def _has_area(cls, crop: tuple[float, float, float, float]) -> tuple[float, float, float, float]:
        if crop[2] - crop[0] < 0.05 or crop[3] - crop[1] < 0.05:
            raise ValueError("it is [left, top, right, bottom], and at least 0.05 wide and high")
        return crop


class TaskEntry(Named):
    """The whole file."""

    format: int
    name: Text
    status: Literal["draft", "approved"] = "approved"
    document: str = ""
    version: Annotated[StrictInt, Field(ge=1)] = 1
    coaching: Coaching | None = None
    keep: tuple[Literal["pictures", "sound"], ...] = ()
    watch: WatchEntry = WatchEntry()
    phases: tuple[PhaseEntry, ...] = Field(min_length=1)
