"""The procedure model: steps, each with a counter and a guard, grouped in phases. File formats load into this."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from .evidence_spec import EvidenceSpec, Field, Guide, Timer
from .guards import NEVER, Counts, Guard
from .values import Choice, Condition

MAX_STEPS = 300
MAX_COUNT = 100
Coaching = Literal["each_step", "on_request", "silent"]


@dataclass(frozen=True)
class Knowledge:
    """What the task's author has written about a step, for answering questions."""

    how: str = ""
    done_when: str = ""
    mistakes: tuple[str, ...] = ()
    recovery: str = ""
    source: str = ""  # its place in the task's document


@dataclass(frozen=True)
class Briefing:
    """What the person is told or shown before a step begins."""

    parts: tuple[str, ...] = ()
    tools: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    acknowledge: bool = False  # the step waits until they say that they have understood its warnings
    picture: str = ""  # a file in the task's images folder

    @property
    def has_words(self) -> bool:
        return bool(self.parts or self.tools or self.warnings)


@dataclass(frozen=True)
class Retry:
    """A loop: what is done when a step's value is not accepted."""

    tries: int  # in all
    redo: tuple[int, ...] = ()  # earlier steps that are done anew before each further try
    repairs: tuple[int, ...] = ()  # steps that are done only then, and before those
    way_out: tuple[int, ...] = ()  # that are done once the last try has failed
    goes_on: bool = False  # after those, the rest is done as if the step had passed

    @property
    def steps(self) -> tuple[int, ...]:
        """All that is done between two tries."""
        return (*self.repairs, *self.redo)


@dataclass(frozen=True)
class Deadline:
    """How soon after another step this one must be done."""

    after: int
    within_s: int
    warn_s: int  # before it passes


@dataclass(frozen=True)
class Step:
    """One step of a procedure, with its count and its guard. It is the same step in every variant of that."""

    id: str
    title: str  # completes "You should now ..."
    guard: Guard = field(compare=False)  # all that must hold for it to begin, the end of earlier phases included
    aliases: tuple[str, ...] = ()
    phase: int = 0
    count: int = 1
    optional: bool = False
    minor: bool = False  # never worth an interruption
    repeatable: bool = False  # doing it again is harmless
    recurring: bool = False  # done in rounds: `count` is the least, and more repetitions are counted too
    looks_like: str = ""
    knowledge: Knowledge = Knowledge()
    evidence: EvidenceSpec | None = None  # None: the proposer sees it being done
    briefing: Briefing = Briefing()
    waived: Guard = field(default=NEVER, compare=False)  # while this holds, it is not needed
    alternatives: tuple[int, ...] = ()  # steps that may be done in its place
    decided_by: tuple[int, ...] = ()  # steps whose values say whether it is needed
    retry: Retry | None = None
    deadline: Deadline | None = None
    undoes: int | None = None  # it is the removal of that step, and is never counted itself

    @property
    def is_removal(self) -> bool:
        return self.undoes is not None

    @property
    def is_watched(self) -> bool:
        """Whether a tracker follows it, by the proposer's scores."""
        return self.evidence is None and not self.is_removal

    @property
    def needs_proof(self) -> bool:
        """Whether only its value or its signal can show that it is done."""
        return self.evidence is not None and self.evidence.needs_proof

    @property
    def variants(self) -> tuple[str, ...]:
        """The options of a choice that can be made before the run, since each of them passes."""
        value = self.evidence.value if self.evidence else None
        return value.options if isinstance(value, Choice) and not value.can_fail else ()

    @property
    def is_background_timer(self) -> bool:
        return self.evidence is not None and self.evidence.runs_in_background

    @property
    def most(self) -> int:
        """How often it may be done."""
        return MAX_COUNT if self.recurring else self.count


@dataclass(frozen=True)
class Phase:
    """A stage of a procedure. It is over once `until` holds."""

    id: str
    title: str
    until: Guard
    is_custom: bool = False  # the task gives `until` itself, so it may ask for optional steps


@dataclass(frozen=True)
class Watching:
    """How this procedure looks to a camera."""

    crop: tuple[float, float, float, float] = (0, 0, 1, 1)
    window_s: float = 1.2  # the paper's 30 frames at 25 fps
    patience_s: float = 0
    nothing_looks_like: str = "a workspace in which nobody is doing anything"


@dataclass(frozen=True, eq=False)
class Procedure:
    """A task or a guide, whichever file it came from. It is compared by identity, so that it is a cheap cache key."""

    id: str
    name: str
    phases: tuple[Phase, ...]
    steps: tuple[Step, ...]
    watching: Watching = Watching()
    fields: tuple[Field, ...] = ()
    guide: Guide | None = None
    approved: bool = True
    has_camera: bool = True
    coaching: Coaching | None = None  # None: only steps with evidence of their own are announced
    keep: tuple[str, ...] = ()  # pictures or sound, of each of its runs
    document: str = ""  # the name of the file that it was taught from
    version: int = 1
    conditions: tuple[Condition, ...] = ()  # all that its guards hold
    undecided: "Procedure | None" = None  # what it is a variant of

    @cached_property
    def needs_proposer(self) -> bool:
        return any(step.is_watched for step in self.steps)

    @cached_property
    def needs_camera(self) -> bool:
        """Whether any step is followed by pictures. A code can be typed instead."""
        triggers = (step.evidence.trigger for step in self.steps if step.evidence)
        return self.needs_proposer or any(trigger and not isinstance(trigger, Timer) for trigger in triggers)

    @cached_property
    def needs_language_model(self) -> bool:
        return bool(self.guide) or any(step.evidence and step.evidence.observer for step in self.steps)

    @cached_property
    def needs_scanner(self) -> bool:
        return any(step.evidence and step.evidence.is_scanned for step in self.steps)

    @cached_property
    def has_evidence(self) -> bool:
        """Whether any step has evidence of its own."""
        return any(step.evidence for step in self.steps)

    @cached_property
    def has_removals(self) -> bool:
        return any(step.is_removal for step in self.steps)

    @cached_property
    def full_counts(self) -> Counts:
        """How often each step has to be done where none is waived."""
        return tuple(0 if step.optional else step.count for step in self.steps)

    @cached_property
    def waivable(self) -> tuple[int, ...]:
        """The steps that a choice or a value can make needless."""
        return tuple(i for i, step in enumerate(self.steps) if step.waived != NEVER)

    @cached_property
    def retried(self) -> tuple[int, ...]:
        """The steps that have a loop."""
        return tuple(i for i, step in enumerate(self.steps) if step.retry)

    @cached_property
    def has_rounds(self) -> bool:
        return any(step.recurring for step in self.steps)

    @cached_property
    def ids(self) -> tuple[str, ...]:
        return tuple(step.id for step in self.steps)

    def id_of(self, step: int | None) -> str:
        """A step's id by its index; empty for None."""
        return "" if step is None else self.ids[step]

    def ids_of(self, steps: Iterable[int]) -> tuple[str, ...]:
        return tuple(map(self.ids.__getitem__, steps))

    def step(self, step_id: str) -> Step:
        return self.steps[self.ids.index(step_id)]

    @cached_property
    def labels(self) -> tuple[str, ...]:
        """What a recognizer can report: each step's id, then the aliases."""
        return (*self.ids, *(alias for step in self.steps for alias in step.aliases))

    @cached_property
    def label_steps(self) -> tuple[int, ...]:
        """For each of `labels`, the index of its step."""
        return (*range(len(self.steps)), *(i for i, step in enumerate(self.steps) for _ in step.aliases))

    def label_index(self, label: str) -> int | None:
        """A label's place in `labels`, if it has one."""
        return self._label_indices.get(fold_label(label))

    def labelled(self, label: str) -> int | None:
        """The index of the step that a label names, if any."""
        label_index = self.label_index(label)
        return None if label_index is None else self.label_steps[label_index]

    @cached_property
    def _label_indices(self) -> dict[str, int]:
        return {fold_label(name): i for i, name in reversed(list(enumerate(self.labels)))}


def fold_label(label: str) -> str:
    """A label as it is compared: in any letter case, with its words joined by spaces or underscores."""
    return re.sub(r"[\s_]+", " ", label).strip().casefold()
