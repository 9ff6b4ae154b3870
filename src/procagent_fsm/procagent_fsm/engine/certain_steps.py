"""Steps that are known for certain to have been done, as in a rehearsal, where no camera or tool gives evidence."""

from procagent_fsm.formats.ways_through import outcomes_of
from procagent_fsm.history.run_state import RunState
from procagent_fsm.history.step_history import Entry
from procagent_fsm.history.undo_stack import UndoStack
from procagent_fsm.model.events import Basis, Kind
from procagent_fsm.model.rules import Order, judge
from procagent_fsm.trackers.protocol import Tracker


def count_certain_step(run_state: RunState, tracker: Tracker, undo: UndoStack, step: int) -> None:
    """Count one whole repetition, and raise an alarm if it is out of order.

    A step whose value decides others gets the first that passes. Any other value is left unrecorded.
    """
    history, procedure = run_state.history, run_state.history.procedure
    details, ruling = procedure.steps[step], judge(procedure, history.progress, step)
    if ruling.order is Order.SPENT and (details.repeatable or details.minor):
        return
    undo.mark()
    history.finish()
    lacks_only_minor = bool(ruling.missing) and all(procedure.steps[other].minor for other in ruling.missing)
    if lacks_only_minor:
        history.rewrite(history.along(history.hypothesis.path + ruling.missing, Basis.INFERRED))
    values = outcomes_of(run_state.procedure).get(details.id, [])
    writes = (*(details.evidence.commit if details.evidence else ()), *((details.id, value) for value in values[:1]))
    history.insert(Entry(step, Basis.SEEN, history.now_s, history.now_s, writes))
    history.certain.add((step, history.progress.counts[step]))
    tracker.adopt()
    if ruling.order in (Order.EARLY, Order.SPENT) and not (lacks_only_minor or details.minor):
        run_state.questions.ask(Kind.ALARM, step, history.progress.counts[step], ruling.missing)
