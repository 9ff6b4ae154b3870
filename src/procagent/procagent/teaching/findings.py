"""The data that the stages of teaching hand to one another."""

from dataclasses import dataclass, field
from pathlib import Path

from procagent.datasets.step_files import Span
from procagent_perception.sources.source import Source


@dataclass(frozen=True)
class Remark:
    """A timed piece of narration."""

    start_s: float
    end_s: float
    text: str


@dataclass(frozen=True, eq=False)
class Take:
    """One demonstration, as it was given."""

    name: str
    path: Path
    source: Source | None = None
    labels: tuple[Span, ...] | None = None
    narration: tuple[Remark, ...] | None = None


@dataclass(frozen=True)
class Quote:
    """The narrator's words, with where they were said."""

    take: str
    t_s: float
    text: str

    @property
    def place(self) -> str:
        return at(self.take, self.t_s)


@dataclass(frozen=True)
class Doubt:
    """Something that the reviewer of a draft should check."""

    text: str
    label: str = ""  # of the step that it is about, if any


@dataclass
class Action:
    """One thing that people do, under whatever words."""

    title: str
    labels: list[str] = field(default_factory=list)  # as written in step files
    looks_like: str = ""
    announcements: list[Quote] = field(default_factory=list)
    advice: list[Quote] = field(default_factory=list)


@dataclass
class Findings:
    """What extraction found. Each take's spans are labelled with keys of `actions`."""

    actions: dict[str, Action] = field(default_factory=dict)
    spans: dict[Take, list[Span]] = field(default_factory=dict)
    doubts: list[Doubt] = field(default_factory=list)


def at(take: str, t_s: float) -> str:
    """A place in a take, as in "take1 at 1:05"."""
    return f"{take} at {int(t_s // 60)}:{int(t_s % 60):02d}"
