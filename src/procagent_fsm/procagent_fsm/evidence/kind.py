"""What the evidence checker needs of each kind of evidence."""

from abc import ABC, abstractmethod

from procagent_fsm.history.run_state import RunState
from procagent_fsm.model.events import Basis, TimerReading
from procagent_fsm.model.evidence_spec import EvidenceSpec, Ref
from procagent_fsm.model.observations import Look
from procagent_fsm.model.values import Value

from .visit import Visit


class EvidenceKind(ABC):
    """One way of showing that a step is done. A kind keeps no state of its own: that is in the `Visit`.

    `clock_s` is the time on the run's steady clock. The defaults suit a kind that observes nothing.
    """

    basis: Basis  # what the report says of a step that it completed
    completes_on_next = False  # the person's "next" is enough
    is_interruptible = False  # what was observed before a pause says nothing about after it

    @abstractmethod
    def handles(self, evidence: EvidenceSpec) -> bool:
        """Whether a step's evidence is of this kind."""

    def enter(self, visit: Visit, run_state: RunState) -> None:
        """Prepare a new visit, or set its `problem`."""
        return

    def poll(self, visit: Visit, run_state: RunState, clock_s: float) -> str | Look | None:
        """An observation, or a request for one to the vision model; None if there is none to be had now."""
        return None

    def accepts(self, evidence: EvidenceSpec, observation: str) -> bool:
        """Whether an observation speaks for the step being done."""
        return evidence.matches_pattern(observation)

    def value_in(self, visit: Visit, observation: str) -> Value | None:
        """For a step that asks for a value: the one that the observations so far have established, if any."""
        return None

    def may_complete(self, visit: Visit, clock_s: float) -> bool:
        """False while no observation, however good, may complete the step."""
        return True

    def timer(self, visit: Visit, clock_s: float) -> TimerReading | None:
        """The timer that the state should show."""
        return None


def resolved(argument: Value | Ref, run_state: RunState) -> Value | None:
    """An argument itself, or the value of the state field that it refers to."""
    return run_state.values.get(argument.name) if isinstance(argument, Ref) else argument
