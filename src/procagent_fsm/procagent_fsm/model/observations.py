"""What a run takes in from perception, and what it asks of it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from .values import Value


@dataclass(frozen=True)
class Vote:
    """The step that most frames of the proposer's window favour, and their share."""

    step: int | None  # None: no step has a majority
    share: float
    window_start_s: float


@dataclass(frozen=True)
class Observation:
    """The proposer's scores for one frame."""

    t_s: float
    scores: tuple[float, ...]  # one for each of the procedure's labels, then one for nothing
    vote: Vote | None = None
    removals: tuple[tuple[int, float], ...] = ()  # steps whose removal a label of no step names, with its score


@dataclass(frozen=True)
class Check:
    """A question for the verifier: does this step show in this window?"""

    revision: int
    step: int
    window_start_s: float
    window_end_s: float


@dataclass(frozen=True, eq=False)
class Look:
    """A step's own question for the vision model, and the form of answer that it asks for."""

    visit: int
    question: str
    choices: tuple[str, ...] = ()
    slots: tuple[str, ...] = ()


@dataclass(frozen=True)
class VisualAnswer:
    """The vision model's answer to a `Look`, and the frame that it is about."""

    answer: str
    track: int  # changes when the source's clock starts again
    t_s: float  # of the frame


@dataclass(frozen=True, eq=False)
class Judge:
    """A question for the observer model: what does this observation change?"""

    visit: int
    step: int
    observation: str
    values: Mapping[str, Value]


@dataclass(frozen=True)
class Commit:
    """The observer's answer to a `Judge`: proposed changes to the typed state, not yet validated."""

    updates: Mapping[str, Any]
    message: str = ""
