"""What a run needs of a tracker."""

from typing import Protocol

from procagent_fsm.history.questions import Question
from procagent_fsm.model.hypothesis import Hypothesis
from procagent_fsm.model.observations import Check, Observation


class Tracker(Protocol):
    """Decides from the proposer's scores and the verifier's verdicts what was done, and writes it to the history."""

    check: Check | None  # what the verifier should be asked; it stands until `verdict` is called

    def observe(self, observation: Observation, passed_s: float) -> None:
        """Take one frame's scores. `passed_s` is the time since the frame before."""

    def verdict(self, probability: float | None) -> None:
        """Take the answer to `check`; None if there is none to be had."""

    def answer(self, alarm: Question, mistake: bool) -> None:
        """Take the person's answer to an alarm, and settle it in the run's mistakes."""

    def hold(self, alarm: Question) -> None:
        """After a recovery, go on holding back a step that the person had admitted was early."""

    def retract(self, alarm: Question) -> None:
        """Forget the answer to an alarm. The step history is already as it was before that."""

    def adopt(self, denied: int | None = None) -> None:
        """Go on from a step history that someone else has set.

        `denied` is a step that the person took back. It is not counted again from the same sight of it.
        """

    def reopen(self, steps: set[int]) -> None:
        """Go on from a step history out of which these steps have been taken, to be done anew."""

    def restart(self) -> None:
        """Go on from an empty step history, and forget what the person has answered."""

    def conclude(self) -> None:
        """Count whatever was only waiting for more evidence, since the run is ending."""

    def set_strictness(self, strictness: float) -> None:
        """Change how readily it raises an alarm, from 0 to 1."""

    def hypotheses(self) -> dict[Hypothesis, float]:
        """What may have happened, with probabilities."""

    def overdue_s(self) -> float:
        """How long nothing may change before it is worth checking in."""
