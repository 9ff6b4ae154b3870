"""The phase that a run is in: the paper's phase graph, as a `transitions` machine over the pure guards."""

from functools import lru_cache
from itertools import pairwise

from transitions import Machine, State

from procagent_fsm.model.events import Kind
from procagent_fsm.model.guards import holds
from procagent_fsm.model.rules import phase_of

from .event_log import EventLog
from .step_history import StepHistory

FINISHED = "(finished)"


@lru_cache(maxsize=64)
def _machine(phase_ids: tuple[str, ...]) -> Machine:
    """The machine for these phases. Runs share it: it keeps no state, and calls each run's `Phases` by method name."""
    states = [*map(State, phase_ids), State(FINISHED, on_enter="_on_finished", on_exit="_on_reopened")]
    machine = Machine(None, states, initial=None, auto_transitions=False, after_state_change="_on_entered")
    for earlier, later in pairwise(state.name for state in states):
        # Of a state's transitions the first that may be taken is, so going back comes before going on.
        machine.add_transition("follow", earlier, later, conditions="_is_over")
        machine.add_transition("follow", later, earlier, conditions="_is_premature")
    return machine


class Phases:
    """One run's place in the machine. It moves a phase at a time, and back again when a step is withdrawn."""

    def __init__(self, history: StepHistory, events: EventLog) -> None:
        self._history, self._events = history, events
        phase_ids = tuple(phase.id for phase in history.procedure.phases)
        self._states, self._follow = (*phase_ids, FINISHED), _machine(phase_ids).events["follow"]
        self.state = self._states[0]  # only the machine changes it
        self.finished = False
        self.follow(silently=True)

    @property
    def current(self) -> str:
        """The phase's id; empty once all phases are over."""
        return "" if self.finished else self.state

    @property
    def index(self) -> int:
        """The phase's place in the procedure; the number of phases once all are over."""
        return self._states.index(self.state)

    def follow(self, silently: bool = False) -> None:
        """Take every transition that the step history allows. Each emits PHASE_ENTERED, unless `silently`."""
        while self._follow.trigger(self, silently):
            pass

    # The machine's conditions and callbacks. Each is given the trigger's arguments.

    def _is_over(self, silently: bool) -> bool:
        return holds(self._history.procedure.phases[self.index].until, self._history.progress.position)

    def _is_premature(self, silently: bool) -> bool:
        return phase_of(self._history.procedure, self._history.progress) < self.index

    def _on_entered(self, silently: bool) -> None:
        if not silently:
            self._events.emit(Kind.PHASE_ENTERED)

    def _on_finished(self, *_: object) -> None:
        self.finished = True

    def _on_reopened(self, *_: object) -> None:
        self.finished = False
