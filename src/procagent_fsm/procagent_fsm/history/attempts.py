"""What happened to a step without counting towards it: work that was taken back, a rejected value, and the like."""

from dataclasses import dataclass, field

from procagent_fsm.model.events import Basis


@dataclass(frozen=True)
class Attempt:
    """One such thing. Its basis is TAKEN_BACK, REJECTED, DECLINED or ACKNOWLEDGED."""

    step: int
    basis: Basis
    began_s: float
    done_s: float
    value: str = ""
    clock_s: float = field(default=0.0, compare=False)  # when it was noted, on the steady clock


Attempts = tuple[Attempt, ...]


def failures(attempts: Attempts, step: int) -> int:
    """How many values a step has had rejected, since it was last taken back."""
    count = 0
    for attempt in attempts:
        if attempt.step == step and attempt.basis in (Basis.REJECTED, Basis.TAKEN_BACK):
            count = count + 1 if attempt.basis is Basis.REJECTED else 0
    return count
