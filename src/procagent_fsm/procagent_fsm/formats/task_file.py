"""The task file, task.yaml, and how it becomes a procedure."""

from typing import Annotated, Literal

from pydantic import Field, StrictInt, field_validator, model_validator

from procagent_fsm.model.guards import AllOf, AtLeast, Guard, parse_guard
from procagent_fsm.model.procedure import MAX_COUNT, MAX_STEPS, Knowledge, Phase, Procedure, Step, Watching, fold_label
from procagent_fsm.model.rules import Progress, way_to
from procagent_runtime.io.documents import Document, Place, Strict
from procagent_runtime.io.text import hint

from .evidence_entry import EvidenceEntry

FORMAT = 2
Text = Annotated[str, Field(min_length=1)]
Fraction = Annotated[float, Field(ge=0, le=1)]


class Named(Strict):
    """An entry whose id can stand in a guard."""

    id: str

    @field_validator("id")
    @classmethod
    def _is_identifier(cls, name: str) -> str:
        if not name.isidentifier() or name != name.lower() or name in ("and", "or", "not"):
            raise ValueError(f"'{name}' must be lower-case letters, digits and underscores, and start with a letter")
        return name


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

    @model_validator(mode="after")
    def _is_required_if_it_has_evidence(self) -> "StepEntry":
        if self.evidence and (self.optional or self.minor):
            raise ValueError("a step with 'evidence' cannot be optional or minor; the person can skip it")
        if self.evidence and self.recurring:
            raise ValueError("a step with 'evidence' cannot be recurring; give it a count")
        return self


class PhaseEntry(Named):
    """One item of `phases`."""

    title: str = ""
    until: str = ""
    steps: tuple[StepEntry, ...] = Field(min_length=1)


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
    watch: WatchEntry = WatchEntry()
    phases: tuple[PhaseEntry, ...] = Field(min_length=1)


def to_procedure(document: Document) -> Procedure:
    document.require_format(FORMAT)
    return _Builder(document, document.validate(TaskEntry)).build()


class _Builder:
    """Turns a validated file into a procedure, and checks what its entries say of one another."""

    def __init__(self, document: Document, task: TaskEntry) -> None:
        self._document, self._task = document, task
        self._entries = [step for phase in task.phases for step in phase.steps]
        self._places = [
            ("phases", p, "steps", s) for p, phase in enumerate(task.phases) for s in range(len(phase.steps))
        ]
        self._ids = [step.id for step in self._entries]

    def build(self) -> Procedure:
        self._check_names()
        phases = tuple(self._phase(i, entry) for i, entry in enumerate(self._task.phases))
        steps = tuple(self._step(i, phases) for i in range(len(self._entries)))
        fields = tuple(field for e in self._entries if e.evidence for field in e.evidence.fields(e.id))
        watching, approved = Watching(**dict(self._task.watch)), self._task.status == "approved"
        procedure = Procedure(self._task.id, self._task.name, phases, steps, watching, fields, approved=approved)
        start = Progress.start(procedure).counts
        for i, step in enumerate(steps):
            if way_to(procedure, start, i) is None:
                cause = f"'{step.id}' can never begin: what it waits for is circular, or needs more than a step's count"
                raise self._document.error(self._places[i], cause)
        return procedure

    def _check_names(self) -> None:
        if len(self._entries) > MAX_STEPS:
            raise self._document.error(self._places[MAX_STEPS], f"a task has at most {MAX_STEPS} steps")
        owners: dict[str, int] = {}
        for i, step in enumerate(self._entries):
            for name in (step.id, *step.aliases):
                if owners.setdefault(fold_label(name), i) != i:
                    other = self._ids[owners[fold_label(name)]]
                    raise self._document.error(self._places[i], f"'{name}' already names the step '{other}'")
            for name in step.after:
                if name not in self._ids:
                    cause = f"no step is called '{name}'; {hint(name, self._ids)}"
                    raise self._document.error((*self._places[i], "after"), cause)
        phase_ids = [phase.id for phase in self._task.phases]
        for i, name in enumerate(phase_ids):
            if name in phase_ids[:i]:
                raise self._document.error(("phases", i), f"two phases are called '{name}'")

    def _phase(self, index: int, entry: PhaseEntry) -> Phase:
        until: Guard = AllOf(tuple(self._complete(step.id) for step in entry.steps if not step.optional))
        if entry.until:
            until = self._parse(entry.until, ("phases", index, "until"))
        return Phase(entry.id, entry.title or entry.id.replace("_", " "), until)

    def _step(self, index: int, phases: tuple[Phase, ...]) -> Step:
        entry, place = self._entries[index], self._places[index]
        phase = place[1]
        parts = [earlier.until for earlier in phases[:phase]]
        parts += [self._complete(name) for name in self._required(entry.after)]
        if entry.guard:
            parts.append(self._parse(entry.guard, (*place, "guard")))
        return Step(
            id=entry.id,
            title=entry.title.rstrip("."),
            aliases=entry.aliases,
            phase=phase,
            count=entry.count,
            optional=entry.optional,
            minor=entry.minor,
            repeatable=entry.repeatable,
            recurring=entry.recurring,
            guard=AllOf(tuple(parts)),
            looks_like=entry.looks_like or f"a person who is told to {entry.title}",
            knowledge=Knowledge(entry.how, entry.done_when, entry.mistakes, entry.recovery),
            evidence=entry.evidence.evidence(entry.id) if entry.evidence else None,
        )

    def _required(self, names: tuple[str, ...]) -> list[str]:
        """The steps that `after` really waits for. An optional one gives way to what it waits for itself."""
        found = list(dict.fromkeys(names))
        for name in found:
            entry = self._entries[self._ids.index(name)]
            if entry.optional:
                found += [earlier for earlier in dict.fromkeys(entry.after) if earlier not in found]
        return [name for name in found if not self._entries[self._ids.index(name)].optional]

    def _complete(self, name: str) -> AtLeast:
        index = self._ids.index(name)
        return AtLeast(((index, 1),), self._entries[index].count)

    def _parse(self, text: str, place: Place) -> Guard:
        try:
            return parse_guard(text, self._ids)
        except ValueError as error:
            raise self._document.error(place, f"in `{text[:80]}`: {error}") from None
