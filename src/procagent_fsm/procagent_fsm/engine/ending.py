"""When a run that the camera follows ends by itself."""

from procagent_fsm.history.run_state import RunState
from procagent_fsm.model.events import Basis
from procagent_fsm.model.rules import allowed, short_of_count
from procagent_fsm.trackers.protocol import Tracker

LINGER_S = 20.0  # at the end, time to go back for a step that is still open
MENDING_S = 180.0  # the same, once the person has been told to
SETTLE_S, SETTLED = 2.0, 0.9


def is_at_the_end(run_state: RunState) -> bool:
    """Whether the last phase is over and no step is under way."""
    history = run_state.history
    return run_state.phases.finished and bool(history.entries) and history.in_hand is None and not run_state.checking


def should_end(run_state: RunState, tracker: Tracker, unchanged_s: float) -> bool:
    """Whether there is nothing more to wait for. `unchanged_s` is how long the step history has stood as it is."""
    procedure, history = run_state.procedure, run_state.history
    if unchanged_s < SETTLE_S or run_state.questions.open or tracker.check or not is_at_the_end(run_state):
        return False
    if unchanged_s >= (MENDING_S if run_state.mistakes.any_unmended else LINGER_S):
        return True
    if procedure.has_rounds:
        return False  # another round may follow
    if history.entries[-1].basis in (Basis.TOLD, Basis.SKIPPED):
        return False  # leave time to undo a word that was misheard
    if allowed(procedure, history.progress) or short_of_count(procedure, history.progress.counts):
        return False
    return tracker.hypotheses().get(history.hypothesis, 0.0) >= SETTLED
