"""The life cycle of a run, as a `transitions` machine: it runs, is paused, resumed or restarted, and ends."""

from transitions import Machine

from procagent_fsm.evidence.checker import EvidenceChecker
from procagent_fsm.history.report import final_report
from procagent_fsm.history.run_state import RunState
from procagent_fsm.history.undo_stack import UndoStack
from procagent_fsm.model.events import Kind, Outcome
from procagent_fsm.model.refusal import Refused
from procagent_fsm.trackers.protocol import Tracker
from procagent_runtime.language import sentence

from .corrections import Corrections
from .unseen_steps import UnseenSteps

RUNNING, PAUSED, ENDED = "running", "paused", "ended"
ENDED_PAUSED = "ended while paused"  # its last published state still says that it is paused
LIVE, OVER = [RUNNING, PAUSED], [ENDED, ENDED_PAUSED]

# All runs share the machine, which makes a run cheap: it keeps no state, and calls each `LifeCycle` by method name.
MACHINE = Machine(None, LIVE + OVER, initial=None, auto_transitions=False)
MACHINE.add_transition("pause", RUNNING, PAUSED, after="_on_paused")
MACHINE.add_transition("resume", PAUSED, RUNNING, after="_on_resumed")
MACHINE.add_transition("restart", LIVE, RUNNING, before="_clear", after="_on_restarted")
MACHINE.add_transition("end", RUNNING, ENDED, before="_close")
MACHINE.add_transition("end", PAUSED, ENDED_PAUSED, before="_close")
# With no destination, the state stays. "control" stands for each of the person's other controls and answers.
MACHINE.add_transition("control", LIVE, None)
MACHINE.add_transition("end", OVER, None)
MACHINE.add_transition("pause", PAUSED, None, before="_refuse_as_paused")
MACHINE.add_transition("resume", RUNNING, None, before="_refuse_as_running")
for _trigger in ("pause", "resume", "restart", "control"):
    MACHINE.add_transition(_trigger, OVER, None, before="_refuse_as_over")


class LifeCycle:
    """One run's place in the machine, and what each transition does to the run."""

    def __init__(
        self,
        run_state: RunState,
        tracker: Tracker,
        checker: EvidenceChecker,
        corrections: Corrections,
        unseen: UnseenSteps,
        undo: UndoStack,
    ) -> None:
        self._run_state, self._procedure, self._events = run_state, run_state.procedure, run_state.events
        self._tracker, self._checker, self._corrections = tracker, checker, corrections
        self._unseen, self._undo = unseen, undo
        self.state = RUNNING  # only the machine changes it
        self.outcome: Outcome | None = None
        self.ended_by: int | None = None  # the step whose completion or skip ends the run

    @property
    def is_running(self) -> bool:
        return self.state == RUNNING

    @property
    def is_paused(self) -> bool:
        return self.state in (PAUSED, ENDED_PAUSED)

    @property
    def is_over(self) -> bool:
        return self.state in OVER

    def trigger(self, name: str) -> None:
        """Take the machine's transition of this name. Raises Refused where the state does not allow it."""
        MACHINE.events[name].trigger(self)

    def restore(self, paused: bool) -> None:
        """Take up a saved run's state, with no transition and so with no event."""
        MACHINE.set_state(PAUSED if paused else RUNNING, self)

    # The machine's callbacks.

    def _on_paused(self) -> None:
        self._checker.interrupt()
        self._events.emit(Kind.PAUSED)

    def _on_resumed(self) -> None:
        self._checker.interrupt()
        self._events.emit(Kind.RESUMED)

    def _clear(self) -> None:
        self._checker.leave()
        self._unseen.restart()
        self._corrections.clear()
        self._run_state.mistakes.clear()

    def _on_restarted(self) -> None:
        self._tracker.restart()
        self._events.emit(Kind.RESTARTED)
        if self._procedure.guide:
            self._undo.clear()  # a guide's restart is a fresh run

    def _close(self) -> None:
        run_state = self._run_state
        self._checker.leave()
        run_state.questions.close()
        outcome = self.outcome = final_report(run_state.history, run_state.mistakes)
        self._events.emit(Kind.ENDED, self.ended_by, missing=outcome.missed, report=outcome.report)

    def _refuse_as_paused(self) -> None:
        raise Refused(sentence("run_refusals.already_paused"))

    def _refuse_as_running(self) -> None:
        raise Refused(sentence("run_refusals.not_paused"))

    def _refuse_as_over(self) -> None:
        raise Refused(sentence("run_refusals.run_over"))
