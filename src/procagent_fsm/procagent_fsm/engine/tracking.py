"""The choice of a run's tracker, and its settings."""

from dataclasses import dataclass

from procagent_fsm.formats.fit import Fit, Recognizer
from procagent_fsm.history.run_state import RunState
from procagent_fsm.trackers.belief.tracker import BeliefTracker
from procagent_fsm.trackers.belief.tuning import Tuning
from procagent_fsm.trackers.labels import LabelTracker, can_follow_labels
from procagent_fsm.trackers.protocol import Tracker
from procagent_fsm.trackers.vote import VoteTracker
from procagent_runtime.errors import InputError
from procagent_runtime.io.text import hint
from procagent_runtime.models.profiles import Profile

TRACKERS = ("belief", "vote")
CLIP_COST = 0.1  # of a look by the clip verifier, against one by the vision-language model


@dataclass(frozen=True)
class Tracking:
    """Which tracker a run uses, and its settings."""

    tracker: str = "belief"
    strictness: float = 0.5  # 0 is quiet, 1 is strict
    guards: bool = True
    confirmation: bool = True
    check_in_s: float = 20.0
    worth_a_look: float = 0.4  # miscounts that a verdict must be expected to save

    @classmethod
    def of(cls, profile: Profile, tracker: str = "", strictness: float = 0.5) -> "Tracking":
        own = profile.tracking
        return cls(tracker or own.tracker, strictness, own.guards, own.confirmation, own.check_in_s, own.worth_a_look)

    def __post_init__(self) -> None:
        if self.tracker not in TRACKERS:
            raise InputError(f"no tracker is called '{self.tracker}'; {hint(self.tracker, TRACKERS)}")
        if self.tracker != "vote" and not (self.guards and self.confirmation):
            raise InputError("only the tracker 'vote' can do without guards or confirmation")
        if not 0 <= self.strictness <= 1:
            raise InputError(f"the strictness is {self.strictness:g}; it goes from 0 (quiet) to 1 (strict)")

    def new_tracker(
        self, run_state: RunState, fit: Fit, recognizer: Recognizer, trust: tuple[float, ...], tuning: Tuning
    ) -> Tracker:
        if self.tracker == "vote":
            return VoteTracker(run_state, trust, self.guards, self.confirmation, self.check_in_s)
        if recognizer == "labels" and can_follow_labels(run_state.procedure) and self.strictness:
            return LabelTracker(run_state)
        worth = self.worth_a_look * (CLIP_COST if fit.verifier and fit.verifier.fitted else 1)
        return BeliefTracker(run_state, fit, fit.confusions.get(recognizer), trust, self.strictness, tuning, worth)
