"""The paper's phase graph, as a state machine over the pure rules."""

from typing import Any

from transitions import Machine

from .procedure import Procedure
from .rules import Progress, phase_of

FINISHED = "(finished)"


class Phases:
    """It moves one phase at a time, and back again when a step is withdrawn."""

    state: str
    trigger: Any

    def __init__(self, procedure: Procedure) -> None:
        names = [*(phase.id for phase in procedure.phases), FINISHED]
        machine = Machine(self, names, initial=names[0], auto_transitions=False, ignore_invalid_triggers=True)
        for i, name in enumerate(names[:-1]):

            def is_over(progress: Progress, index: int = i) -> bool:
                return phase_of(procedure, progress) > index

            machine.add_transition("follow", name, names[i + 1], conditions=is_over)
            machine.add_transition("follow", names[i + 1], name, unless=is_over)

    @property
    def current(self) -> str:
        return "" if self.state == FINISHED else self.state

    def move(self, progress: Progress) -> bool:
        """Take one transition towards the phase that `progress` is in; false once it is there."""
        return bool(self.trigger("follow", progress))
