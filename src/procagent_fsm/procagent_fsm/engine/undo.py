"""Undo: taking back the last step, value, removal, skip, restart, correction or answer to an alarm.

Every change to the step history leaves the entries and attempts from before it on the undo stack
(history/undo_stack.py). Undo puts them back. Counts, the phase, the typed state and the steps' timers all follow from
those, so nothing else has to be reversed.
"""

from procagent_fsm.history.run_state import RunState
from procagent_fsm.history.undo_stack import UndoStack
from procagent_fsm.model.events import Kind
from procagent_fsm.model.refusal import Refused
from procagent_fsm.trackers.protocol import Tracker
from procagent_runtime.language import sentence


def undo_last(run_state: RunState, tracker: Tracker, stack: UndoStack) -> None:
    """Go back to the newest undo point. If that undoes the answer to an alarm, the alarm is asked again."""
    history, point = run_state.history, stack.pop()
    if point is None:
        raise Refused(sentence("run_refusals.nothing_to_undo"))
    last = history.last
    run_state.questions.close()
    if alarm := point.answered:
        run_state.mistakes.retract(alarm)
    history.rewrite(point.entries, point.attempts)
    if alarm:
        tracker.retract(alarm)
        run_state.events.emit(Kind.UNDONE, question_id=alarm.id)
        run_state.questions.ask(Kind.ALARM, alarm.step, alarm.number, alarm.missing)
    else:
        taken_back = last[0] if last and history.progress.counts[last[0]] < last[1] else None
        tracker.adopt(taken_back)
        run_state.events.emit(Kind.UNDONE, taken_back)
