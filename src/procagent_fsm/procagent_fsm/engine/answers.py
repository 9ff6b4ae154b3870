"""What the person's yes or no does, for each kind of question."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from procagent_fsm.history.questions import Question
from procagent_fsm.history.run_state import RunState
from procagent_fsm.history.step_history import by_repetition
from procagent_fsm.history.undo_stack import UndoStack
from procagent_fsm.model.events import Basis, Kind
from procagent_fsm.model.hypothesis import Repetition, innocent_version, repetitions
from procagent_fsm.model.refusal import Refused
from procagent_fsm.trackers.protocol import Tracker
from procagent_runtime.language import sentence

from .corrections import Corrections
from .review import Review


class Answers:
    """Applies answers to the open question, and leads a review from one of its questions to the next."""

    def __init__(
        self,
        run_state: RunState,
        tracker: Tracker,
        undo: UndoStack,
        corrections: Corrections,
        others: Mapping[Kind, Callable[[Question, bool], None]],
    ) -> None:
        """`others` take the answers to the kinds of question that they ask themselves."""
        self._others = others
        self._history, self._events = run_state.history, run_state.events
        self._questions, self._mistakes = run_state.questions, run_state.mistakes
        self._tracker, self._undo, self._corrections = tracker, undo, corrections
        self._review: Review | None = None

    def answer(self, question_id: int, yes: bool) -> None:
        question = self._questions.open
        if question is None or question_id not in (0, question.id):
            raise Refused(sentence("run_refusals.question_closed"))
        self._questions.close()
        if question.kind in self._others:
            self._others[question.kind](question, yes)
        elif question.kind is Kind.ALARM:
            before = self._history.entries
            self._settle(question, yes)
            self._undo.answered(question, before, self._history.entries)
        elif question.kind is Kind.REVIEW and self._review and question.step is not None:
            self._continue_review(self._review.answered((question.step, question.number), yes))
        elif question.kind is Kind.CONFIRM and question.step is not None:
            self._confirm((question.step, question.number), yes)
        elif not yes:
            self.start_review()

    def start_review(self) -> None:
        self._continue_review(
            Review.start(self._history.procedure, self._history.hypothesis, self._tracker.hypotheses())
        )

    def _continue_review(self, review: Review) -> None:
        self._review = review
        if repetition := review.question():
            self._questions.ask(Kind.REVIEW, *repetition)
        else:
            self._corrections.take(review.likeliest)
            self._events.emit(Kind.CORRECTED)

    def _settle(self, alarm: Question, mistake: bool) -> None:
        history = self._history
        assert alarm.step is not None
        fault = (alarm.step, alarm.number)
        if not mistake and (fault in history.certain or by_repetition(history.entries)[fault].basis is Basis.TOLD):
            # The step itself is not in doubt, so a no can only mean that what it needed was done too.
            innocent = innocent_version(self._history.procedure, history.hypothesis, fault)
            history.rewrite(history.along(innocent.path, Basis.TOLD))
            self._mistakes.settle(alarm, mistake)
            self._tracker.adopt()
        else:
            self._tracker.answer(alarm, mistake)

    def _confirm(self, repetition: Repetition, done: bool) -> None:
        """Take their word on a repetition that the camera cannot follow, whether or not it has been counted."""
        history, step = self._history, repetition[0]
        counted = repetitions(history.hypothesis.path)
        if done and repetition in counted:
            at = counted.index(repetition)
            entry = history.entries[at]
            told = replace(entry, basis=Basis.TOLD, done_s=history.now_s if entry.done_s is None else entry.done_s)
            self._corrections.set_entries((*history.entries[:at], told, *history.entries[at + 1 :]))
            self._events.emit(Kind.CORRECTED)
        elif done or repetition in counted:
            history.finish()  # or a later repetition that is in hand would make the lower count look right
            self._corrections.claim(self._history.procedure.ids[step], history.begun[step] + (1 if done else -1))
        else:
            self._events.emit(Kind.CORRECTED)
