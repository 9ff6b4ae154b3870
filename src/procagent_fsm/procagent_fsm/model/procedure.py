"""The procedure model: steps, each with a counter and a guard, grouped in phases. File formats load into this."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from .evidence_spec import EvidenceSpec, Field, Guide
from .guards import Guard

MAX_STEPS = 200
MAX_COUNT = 100


@dataclass(frozen=True)
class Knowledge:
    """What the task's author has written about a step, for answering questions."""

    how: str = ""
    done_when: str = ""
    mistakes: tuple[str, ...] = ()
    recovery: str = ""


@dataclass(frozen=True)
class Step:
    """One step of a procedure, with its count and its guard."""

    id: str
    title: str  # completes "You should now ..."
    guard: Guard  # all that must hold for it to begin, the end of earlier phases included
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

    @property
    def needs_proposer(self) -> bool:
        return any(step.evidence is None for step in self.steps)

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
        return tuple(self.ids[step] for step in steps)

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
