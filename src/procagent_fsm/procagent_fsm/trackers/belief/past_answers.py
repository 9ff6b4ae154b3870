"""What the person has been asked and has said during this run."""

from procagent_fsm.model.hypothesis import Repetition
from procagent_fsm.model.procedure import Procedure

DENIED_HERE, DENIED_ELSEWHERE = 0.1, 0.8  # what each "no" does to the odds of a mistake
Steps = tuple[int, ...]


class PastAnswers:
    """The alarms that were raised, admitted and denied.

    A fault is known by its step and the major steps that it lacked. Once more is done, it is another fault.
    """

    def __init__(self, procedure: Procedure) -> None:
        self._procedure = procedure
        self.clear()

    def clear(self) -> None:
        self.held: dict[int, Steps] = {}  # steps admitted to be early, with all that they lacked
        self.reopened: set[int] = set()  # steps that were taken back, which people do go back to
        self._denied: set[tuple[int, Steps]] = set()
        self._asked: set[tuple[Repetition, Steps]] = set()

    def major(self, steps: Steps) -> Steps:
        return tuple(step for step in steps if not self._procedure.steps[step].minor)

    def deny(self, step: int, missing: Steps) -> None:
        self._denied.add((step, self.major(missing)))

    def forget(self, step: int, missing: Steps) -> None:
        self.held.pop(step, None)
        self._denied.discard((step, self.major(missing)))

    def reopen(self, steps: set[int]) -> None:
        """Note that these steps were taken back. Doing one too early once more is news."""
        self.reopened |= steps
        self.held = {step: lacked for step, lacked in self.held.items() if step not in steps}
        self._asked = {(fault, lacked) for fault, lacked in self._asked if fault[0] not in steps}

    def is_held(self, step: int, missing: Steps) -> bool:
        return step in self.held and self.major(self.held[step]) == self.major(missing)

    def doubt(self, step: int, missing: Steps) -> float:
        """The factor by which the person's denials lower the odds of this fault."""
        here = (step, self.major(missing)) in self._denied
        return (DENIED_HERE if here else 1) * DENIED_ELSEWHERE ** min(3, len(self._denied))

    def first_asking(self, fault: Repetition, missing: Steps) -> bool:
        """Note an alarm, and say whether it is news.

        It is not if this repetition was asked about when it lacked no more, or if all that it lacks was in a question
        about another step.
        """
        lacking = self.major(missing)
        repeated = any(
            len(lacking) >= len(lacked)
            if repetition == fault
            else bool(lacking) and set(lacking) <= {repetition[0], *lacked}
            for repetition, lacked in self._asked
        )
        self._asked.add((fault, lacking))
        return not repeated
