"""What the person's answers, corrections and undos do to the ledger, whichever tracker is in use."""

from dataclasses import replace

from procagent_fsm.history.run_state import Entry, History, Question, RunState
from procagent_fsm.history.undo import UndoStack
from procagent_fsm.model.events import Basis, Kind
from procagent_fsm.model.hypothesis import (
    Hypothesis,
    Repetition,
    hypothesis_of,
    innocent_version,
    lacked_by,
    repetitions,
)
from procagent_fsm.model.rules import footing, plan
from procagent_fsm.trackers.protocol import Tracker

from .review import Review, with_count


class Refused(Exception):
    """A control or an answer makes no sense now. The message says why, in words for the person."""


class Corrections:
    def __init__(self, run_state: RunState, tracker: Tracker, undo: UndoStack) -> None:
        self._run_state, self._procedure, self._tracker, self._undo = run_state, run_state.procedure, tracker, undo
        self._review: Review | None = None

    def answer(self, question_id: int, yes: bool) -> None:
        run_state, question = self._run_state, self._run_state.question
        if question is None or question_id not in (0, question.id):
            raise Refused("That question is no longer open.")
        run_state.question = None
        if question.kind is Kind.ALARM:
            before = run_state.history
            self._settle(question, yes)
            self._undo.answered(question, before, run_state.history)
        elif question.kind is Kind.REVIEW and self._review and question.step is not None:
            self._go_on_with(self._review.answered((question.step, question.number), yes))
        elif question.kind is Kind.CONFIRM and question.step is not None:
            self._confirm((question.step, question.number), yes)
        elif not yes:
            self.review()

    def review(self) -> None:
        self._go_on_with(Review.start(self._procedure, self._run_state.hypothesis, self._tracker.hypotheses()))

    def claim(self, step_id: str, count: int) -> None:
        run_state, procedure = self._run_state, self._procedure
        if step_id not in procedure.ids:
            raise Refused(f"No step is called '{step_id}'.")
        step, old, alarm = procedure.ids.index(step_id), run_state.hypothesis, run_state.question
        if count > (most := procedure.steps[step].most):
            raise Refused(f"That step is done {'only once' if most == 1 else f'{most} times at most'}.")
        # Someone who is busy with the fourth has done three.
        agrees = count > 0 and count == run_state.done[step]
        # Goes that they chose to skip stay skipped, as far as the count leaves room for them.
        left_out = old.progress.counts[step] - run_state.begun[step]
        total = min(most, count + left_out)
        self._take(old if agrees else with_count(procedure, old, step, total), step, count + left_out - total)
        faults = [
            repetition
            for repetition in repetitions(run_state.hypothesis.path)
            if repetition in run_state.hypothesis.faults
        ]
        asked = (alarm.step, alarm.number) if alarm and alarm.kind is Kind.ALARM else None
        fault = next((repetition for repetition in faults if repetition == asked or repetition not in old.faults), None)
        if fault is None:
            run_state.tell(Kind.CORRECTED)
        elif fault[1] > old.progress.counts[fault[0]]:
            run_state.ask(Kind.ALARM, *fault, lacked_by(procedure, run_state.hypothesis, fault))
            if run_state.question is None:  # all that it lacks will be asked about in turn
                run_state.tell(Kind.CORRECTED)
        else:
            # They have just said that something was left out, so there is no need to ask.
            admitted = run_state.number_question(Kind.ALARM, *fault, lacked_by(procedure, run_state.hypothesis, fault))
            before, only_admits = run_state.history, run_state.hypothesis.path == old.path
            self._tracker.answer(admitted, True)
            if only_admits:
                self._undo.answered(admitted, before, run_state.history)

    def finish_step(self) -> None:
        run_state, step = self._run_state, self._run_state.in_hand
        if step is None:
            raise Refused("No step is under way.")
        self._undo.corrected(run_state.history)
        run_state.finish()
        self._tracker.adopt()
        run_state.tell(Kind.CORRECTED)

    def skip(self) -> None:
        """Leave out the step in hand, or else the next one. A minor step takes the one that it leads to along."""
        run_state, steps = self._run_state, self._procedure.steps
        doing = run_state.in_hand
        way = plan(self._procedure, footing(self._procedure, run_state.progress), *run_state.hypothesis.path[-1:])
        ahead = (*([] if doing is None else [doing]), *way)
        if not ahead:
            raise Refused("No step is left to skip.")
        count = next((i + 1 for i, step in enumerate(ahead) if not steps[step].minor), 1)
        left_out = (Entry(step, Basis.SKIPPED, run_state.now_s, run_state.now_s) for step in ahead[:count])
        self._set((*run_state.history[: None if doing is None else -1], *left_out))
        run_state.tell(Kind.STEP_SKIPPED, *repetitions(run_state.hypothesis.path)[-1])

    def restart(self) -> None:
        self._take(hypothesis_of(self._procedure, ()))
        self._run_state.forget_mistakes()
        self._run_state.paused = False
        self._tracker.restart()
        self._run_state.tell(Kind.RESTARTED)

    def undo(self) -> None:
        run_state, moment = self._run_state, self._undo.pop()
        if moment is None:
            raise Refused("There is nothing to undo.")
        last = repetitions(run_state.hypothesis.path)[-1:]
        run_state.question = None
        if alarm := moment.answered:
            run_state.retract(alarm)
        run_state.rewrite(moment.history)
        if alarm:
            self._tracker.retract(alarm)
            run_state.tell(Kind.UNDONE, question_id=alarm.id)
            run_state.ask(Kind.ALARM, alarm.step, alarm.number, alarm.missing)
        else:
            taken_back = [step for step, number in last if run_state.progress.counts[step] < number]
            self._tracker.adopt(*taken_back)
            run_state.tell(Kind.UNDONE, *taken_back)

    def _confirm(self, repetition: Repetition, done: bool) -> None:
        """Their word on a go that the camera cannot follow, whether or not it has been counted."""
        run_state, step = self._run_state, repetition[0]
        counted = repetitions(run_state.hypothesis.path)
        if done and repetition in counted:
            at = counted.index(repetition)
            entry = run_state.history[at]
            told = replace(entry, basis=Basis.TOLD, done_s=run_state.now_s if entry.done_s is None else entry.done_s)
            self._set((*run_state.history[:at], told, *run_state.history[at + 1 :]))
            run_state.tell(Kind.CORRECTED)
        elif done or repetition in counted:
            run_state.finish()  # or a later go that is in hand would make the lower count look right
            self.claim(self._procedure.ids[step], run_state.begun[step] + (1 if done else -1))
        else:
            run_state.tell(Kind.CORRECTED)

    def _settle(self, alarm: Question, mistake: bool) -> None:
        run_state = self._run_state
        assert alarm.step is not None
        fault = (alarm.step, alarm.number)
        if not mistake and run_state.history[repetitions(run_state.hypothesis.path).index(fault)].basis is Basis.TOLD:
            # The step itself is their own word, so a no can only mean that what it needed was done too.
            run_state.rewrite(
                run_state.along(innocent_version(self._procedure, run_state.hypothesis, fault).path, Basis.TOLD)
            )
            run_state.settle(alarm, mistake)
            self._tracker.adopt()
        else:
            self._tracker.answer(alarm, mistake)

    def _go_on_with(self, review: Review) -> None:
        self._review = review
        if repetition := review.question():
            self._run_state.ask(Kind.REVIEW, *repetition)
        else:
            self._take(review.likeliest)
            self._run_state.tell(Kind.CORRECTED)

    def _take(self, hypothesis: Hypothesis, claimed: int | None = None, unskipped: int = 0) -> None:
        run_state, doing = self._run_state, self._run_state.in_hand
        run_state.question = None
        history = run_state.along(hypothesis.path, Basis.TOLD)
        if doing is not None and repetitions(hypothesis.path)[-1:] == repetitions(run_state.hypothesis.path)[-1:]:
            history = (*history[:-1], replace(history[-1], done_s=None))
        skips = [i for i, entry in enumerate(history) if (entry.step, entry.basis) == (claimed, Basis.SKIPPED)]
        history = tuple(replace(e, basis=Basis.TOLD) if i in skips[:unskipped] else e for i, e in enumerate(history))
        if history != run_state.history:
            self._set(history)

    def _set(self, history: History) -> None:
        run_state, doing = self._run_state, self._run_state.in_hand
        run_state.question = None
        self._undo.corrected(run_state.history)
        run_state.rewrite(history)
        self._tracker.adopt(None if doing == run_state.in_hand else doing)
