"""When an unanswered question lapses, and when to check in because nothing has happened for long."""

from procagent_fsm.history.run_state import RunState
from procagent_fsm.model.events import Kind
from procagent_fsm.model.hypothesis import Hypothesis
from procagent_fsm.trackers.protocol import Tracker

from .ending import is_at_the_end
from .unseen_steps import UnseenSteps

ANSWER_WAIT_S = 40.0
NEVER_LAPSE = (Kind.ACKNOWLEDGE, Kind.FINISH)


class QuestionTiming:
    """Times how long the run has not changed and the open question has waited, by the stamps of frames."""

    def __init__(self, run_state: RunState, tracker: Tracker, unseen: UnseenSteps) -> None:
        self._run_state, self._history, self._questions = run_state, run_state.history, run_state.questions
        self._tracker, self._unseen = tracker, unseen
        self.unchanged_s = self._unanswered_s = 0.0
        self.is_attended = True  # someone is there to put a question to the person
        self._revision = self._question_id = 0  # what those two clocks are timing
        self._checked_in: Hypothesis | None = None  # it checks in once for each

    def note_control(self) -> None:
        """Count the person's control or answer as a change."""
        self.unchanged_s = 0.0

    def keep_time(self, passed_s: float) -> None:
        """Move the clocks on, close a question that has lapsed, and ask any that has become due."""
        revision, question_id = self._history.revision, self._questions.open_id
        self.unchanged_s = self.unchanged_s + passed_s if revision == self._revision else 0.0
        is_waiting = question_id == self._question_id and self.is_attended
        self._unanswered_s = self._unanswered_s + passed_s if is_waiting else 0.0
        self._revision, self._question_id = revision, question_id
        self._close_lapsed()
        self._unseen.keep_time(passed_s, self.unchanged_s)
        self._check_in()

    def _close_lapsed(self) -> None:
        questions = self._questions
        if questions.open_of(Kind.CHECK_IN) and self._checked_in != self._history.hypothesis:
            questions.close()  # things have moved on by themselves
        if questions.open and questions.open.kind not in NEVER_LAPSE and self._unanswered_s >= ANSWER_WAIT_S:
            self._run_state.mistakes.doubted.update(questions.open.missing)
            if questions.open_of(Kind.REVIEW):
                self.unchanged_s = 0.0
            questions.close()

    def _check_in(self) -> None:
        run_state, history = self._run_state, self._history
        if self.unchanged_s < self._tracker.overdue_s() or self._checked_in == history.hypothesis:
            return
        if not (self._questions.open or run_state.checking or self._unseen.is_blind or is_at_the_end(run_state)):
            self._checked_in = history.hypothesis
            self._questions.ask(Kind.CHECK_IN, history.in_hand)
