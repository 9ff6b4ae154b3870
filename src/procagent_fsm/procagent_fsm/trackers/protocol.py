"""What a run needs of a tracker."""

from typing import Protocol

from procagent_fsm.history.run_state import Question
from procagent_fsm.model.hypothesis import Hypothesis
from procagent_fsm.model.observations import Check, Observation


class Tracker(Protocol):
    check: Check | None  # what the verifier should be asked; it stands until `verdict` is called

    def observe(self, observation: Observation, passed_s: float) -> None: ...

    def verdict(self, probability: float | None) -> None:
        """The answer to `check`; None if there is none to be had."""

    def answer(self, alarm: Question, mistake: bool) -> None: ...

    def hold(self, alarm: Question) -> None:
        """After a recovery: the person had admitted to this, and the step is still held back."""

    def retract(self, alarm: Question) -> None:
        """The person has taken their answer back, and the ledger is as it was."""

    def adopt(self, denied: int | None = None) -> None:
        """The person has set the ledger. A step that they took back is not counted again from the same sight of it."""

    def restart(self) -> None:
        """The ledger is empty again, and what the person has answered no longer applies."""

    def conclude(self) -> None:
        """The run is ending, so there is nothing more to wait for."""

    def hypotheses(self) -> dict[Hypothesis, float]:
        """What may have happened, with probabilities."""

    def overdue_s(self) -> float:
        """How long nothing may change before it is worth checking in."""
