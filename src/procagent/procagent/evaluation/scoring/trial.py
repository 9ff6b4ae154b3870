"""A trial: the record of what one configuration did with one case, offline or live."""

from dataclasses import dataclass, field

from procagent_fsm.model.events import Event, Kind
from procagent_fsm.model.observations import Observation


@dataclass(frozen=True)
class Question:
    """A question that the person puts to the assistant."""

    text: str
    vision: bool  # whether only a picture can answer it
    category: str = ""


@dataclass(frozen=True)
class Candidate:
    """A vote that named a step."""

    t_s: float
    middle_s: float  # of its window
    step: int


@dataclass
class Answered:
    """A question, with the assistant's answer and how long that took."""

    question: Question
    t_s: float
    text: str = ""
    looked: bool | None = None  # the live graph does not tell
    response_s: float | None = None
    failed: bool = False


@dataclass
class Trial:
    """All that the scorer needs of a run. Times count from the first frame."""

    events: list[Event] = field(default_factory=list)
    candidates: list[Candidate] = field(default_factory=list)
    answers: list[Answered] = field(default_factory=list)
    votes: int = 0
    checks: int = 0
    failures: int = 0  # of the verifier
    length_s: float = 0.0
    costs: dict[str, float] = field(default_factory=dict)  # times and resources, which differ from run to run

    def events_of(self, *kinds: Kind) -> list[Event]:
        return [event for event in self.events if event.kind in kinds]

    def see(self, observation: Observation, origin_s: float = 0.0) -> None:
        """Note an observation's time and its vote."""
        t_s = observation.t_s - origin_s
        self.length_s = max(self.length_s, t_s)
        if vote := observation.vote:
            self.votes += 1
            if vote.step is not None:
                self.candidates.append(Candidate(t_s, (t_s + vote.window_start_s - origin_s) / 2, vote.step))
