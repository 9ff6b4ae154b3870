"""When a task's run ends by itself: only once it is complete, and nothing about that is in doubt.

With something missing it says so and stays open, and when in doubt it asks. A guide ends after its last step.
"""

from procagent_fsm.history.due_steps import is_declined
from procagent_fsm.history.questions import Question
from procagent_fsm.history.report import final_report
from procagent_fsm.history.run_state import RunState
from procagent_fsm.model.events import Basis, Kind
from procagent_fsm.model.rules import allowed, short_of_count
from procagent_fsm.trackers.protocol import Tracker

from .timers import Timers

LINGER_S = 20.0  # at the end, time for an optional step or another round
MENDING_S = 180.0  # the same, once the person has been told to go back for a step
SETTLE_S, SETTLED = 2.0, 0.9


def is_at_the_end(run_state: RunState) -> bool:
    """Whether the last phase is over and no step is under way."""
    history = run_state.history
    return run_state.phases.finished and bool(history.entries) and history.in_hand is None and not run_state.checking


class Ending:
    """Decides whether a run is over. `is_due` is true from then on."""

    def __init__(self, run_state: RunState, tracker: Tracker, timers: Timers) -> None:
        self._run_state, self._history, self._questions = run_state, run_state.history, run_state.questions
        self._tracker, self._timers = tracker, timers
        self.is_due = False
        self.by_step: int | None = None  # whose own evidence, or skip, left nothing to do
        self._said: object = None  # the step history about which it has last spoken

    def follow(self, finished: int | None) -> None:
        """Call it after each change. `finished` is a step that its own evidence or a skip has just dealt with."""
        history, procedure = self._history, self._history.procedure
        if self._run_state.checking or self._questions.open or history.in_hand is not None or self._timers.is_waiting:
            return
        if procedure.guide or (procedure.needs_proposer and finished is None and self._run_state.phases.finished):
            return
        open_steps = [step for step in allowed(procedure, history.progress) if not is_declined(history, step)]
        if not any(procedure.steps[step].is_watched for step in open_steps):
            self._conclude(finished, is_sure=finished is not None)

    def keep_time(self, unchanged_s: float) -> None:
        """For a run that the camera follows. `unchanged_s` is how long the step history has stood as it is."""
        is_busy = self._questions.open or self._tracker.check or self._timers.is_waiting
        if unchanged_s >= SETTLE_S and not is_busy and is_at_the_end(self._run_state) and self._has_waited(unchanged_s):
            self._conclude(None, is_sure=True)

    def answer(self, question: Question, finished: bool) -> None:
        """Take the answer to whether the run should end."""
        self.is_due = finished
        if not finished:
            self._run_state.events.emit(Kind.STILL_OPEN)

    def _has_waited(self, unchanged_s: float) -> bool:
        history, procedure = self._history, self._history.procedure
        if unchanged_s >= (MENDING_S if self._run_state.mistakes.any_unmended else LINGER_S):
            return True
        if short_of_count(procedure, history.progress.counts):
            return unchanged_s >= LINGER_S
        if procedure.has_rounds or allowed(procedure, history.progress):
            return False
        if history.entries[-1].basis in (Basis.TOLD, Basis.SKIPPED):
            return False  # leave time to undo a word that was misheard
        return self._tracker.hypotheses().get(history.hypothesis, 0.0) >= SETTLED

    def _conclude(self, step: int | None, is_sure: bool) -> None:
        history, mistakes = self._history, self._run_state.mistakes
        standing = (history.entries, history.attempts)
        if self._said == standing:
            return
        outcome, self._said = final_report(history, mistakes), standing
        # An alarm's steps that were never seen rest on one "no", which may have been misheard or misunderstood.
        unseen = (entry for entry in history.entries if entry.basis in (Basis.TOLD, Basis.INFERRED))
        is_doubted = any(
            entry.step in mistakes.doubted and history.procedure.steps[entry.step].is_watched for entry in unseen
        )
        if not outcome.is_complete:
            self._run_state.events.emit(Kind.STILL_OPEN, missing=outcome.missed, report=outcome.report)
        elif is_sure and not (is_doubted or history.in_doubt or self._timers.asked_for):
            self.is_due, self.by_step = True, step
        else:
            self._questions.ask(Kind.FINISH, None)
