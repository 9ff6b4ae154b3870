"""What the person's answers, corrections and undos do to the ledger, whichever tracker is in use."""

from dataclasses import replace

from procagent_fsm.history.run_state import Entry, History, Ledger, Question
from procagent_fsm.history.undo import UndoStack
from procagent_fsm.model.events import Basis, Kind
from procagent_fsm.model.hypothesis import Account, Go, account_of, goes, innocent_version, lacked_by
from procagent_fsm.model.rules import footing, plan
from procagent_fsm.trackers.protocol import Tracker

from .review import Review, with_count


class Refused(Exception):
    """A control or an answer makes no sense now. The message says why, in words for the person."""


class LastWord:
    def __init__(self, ledger: Ledger, tracker: Tracker, undo: UndoStack) -> None:
        self._ledger, self._procedure, self._tracker, self._undo = ledger, ledger.procedure, tracker, undo
        self._review: Review | None = None

    def answer(self, question_id: int, yes: bool) -> None:
        ledger, question = self._ledger, self._ledger.question
        if question is None or question_id not in (0, question.id):
            raise Refused("That question is no longer open.")
        ledger.question = None
        if question.kind is Kind.ALARM:
            before = ledger.history
            self._settle(question, yes)
            self._undo.answered(question, before, ledger.history)
        elif question.kind is Kind.REVIEW and self._review and question.step is not None:
            self._go_on_with(self._review.answered((question.step, question.number), yes))
        elif question.kind is Kind.CONFIRM and question.step is not None:
            self._confirm((question.step, question.number), yes)
        elif not yes:
            self.review()

    def review(self) -> None:
        self._go_on_with(Review.start(self._procedure, self._ledger.account, self._tracker.accounts()))

    def claim(self, step_id: str, count: int) -> None:
        ledger, procedure = self._ledger, self._procedure
        if step_id not in procedure.ids:
            raise Refused(f"No step is called '{step_id}'.")
        step, old, alarm = procedure.ids.index(step_id), ledger.account, ledger.question
        if count > (most := procedure.steps[step].most):
            raise Refused(f"That step is done {'only once' if most == 1 else f'{most} times at most'}.")
        # Someone who is busy with the fourth has done three.
        agrees = count > 0 and count == ledger.done[step]
        # Goes that they chose to skip stay skipped, as far as the count leaves room for them.
        left_out = old.progress.counts[step] - ledger.begun[step]
        total = min(most, count + left_out)
        self._take(old if agrees else with_count(procedure, old, step, total), step, count + left_out - total)
        faults = [go for go in goes(ledger.account.path) if go in ledger.account.faults]
        asked = (alarm.step, alarm.number) if alarm and alarm.kind is Kind.ALARM else None
        fault = next((go for go in faults if go == asked or go not in old.faults), None)
        if fault is None:
            ledger.tell(Kind.CORRECTED)
        elif fault[1] > old.progress.counts[fault[0]]:
            ledger.ask(Kind.ALARM, *fault, lacked_by(procedure, ledger.account, fault))
            if ledger.question is None:  # all that it lacks will be asked about in turn
                ledger.tell(Kind.CORRECTED)
        else:
            # They have just said that something was left out, so there is no need to ask.
            admitted = ledger.number_question(Kind.ALARM, *fault, lacked_by(procedure, ledger.account, fault))
            before, only_admits = ledger.history, ledger.account.path == old.path
            self._tracker.answer(admitted, True)
            if only_admits:
                self._undo.answered(admitted, before, ledger.history)

    def finish_step(self) -> None:
        ledger, step = self._ledger, self._ledger.in_hand
        if step is None:
            raise Refused("No step is under way.")
        self._undo.corrected(ledger.history)
        ledger.finish()
        self._tracker.adopt()
        ledger.tell(Kind.CORRECTED)

    def skip(self) -> None:
        """Leave out the step in hand, or else the next one. A minor step takes the one that it leads to along."""
        ledger, steps = self._ledger, self._procedure.steps
        doing = ledger.in_hand
        way = plan(self._procedure, footing(self._procedure, ledger.progress), *ledger.account.path[-1:])
        ahead = (*([] if doing is None else [doing]), *way)
        if not ahead:
            raise Refused("No step is left to skip.")
        count = next((i + 1 for i, step in enumerate(ahead) if not steps[step].minor), 1)
        left_out = (Entry(step, Basis.SKIPPED, ledger.now_s, ledger.now_s) for step in ahead[:count])
        self._set((*ledger.history[: None if doing is None else -1], *left_out))
        ledger.tell(Kind.STEP_SKIPPED, *goes(ledger.account.path)[-1])

    def restart(self) -> None:
        self._take(account_of(self._procedure, ()))
        self._ledger.forget_mistakes()
        self._ledger.paused = False
        self._tracker.restart()
        self._ledger.tell(Kind.RESTARTED)

    def undo(self) -> None:
        ledger, moment = self._ledger, self._undo.pop()
        if moment is None:
            raise Refused("There is nothing to undo.")
        last = goes(ledger.account.path)[-1:]
        ledger.question = None
        if alarm := moment.answered:
            ledger.retract(alarm)
        ledger.rewrite(moment.history)
        if alarm:
            self._tracker.retract(alarm)
            ledger.tell(Kind.UNDONE, question_id=alarm.id)
            ledger.ask(Kind.ALARM, alarm.step, alarm.number, alarm.missing)
        else:
            taken_back = [step for step, number in last if ledger.progress.counts[step] < number]
            self._tracker.adopt(*taken_back)
            ledger.tell(Kind.UNDONE, *taken_back)

    def _confirm(self, go: Go, done: bool) -> None:
        """Their word on a go that the camera cannot follow, whether or not it has been counted."""
        ledger, step = self._ledger, go[0]
        counted = goes(ledger.account.path)
        if done and go in counted:
            at = counted.index(go)
            entry = ledger.history[at]
            told = replace(entry, basis=Basis.TOLD, done_s=ledger.now_s if entry.done_s is None else entry.done_s)
            self._set((*ledger.history[:at], told, *ledger.history[at + 1 :]))
            ledger.tell(Kind.CORRECTED)
        elif done or go in counted:
            ledger.finish()  # or a later go that is in hand would make the lower count look right
            self.claim(self._procedure.ids[step], ledger.begun[step] + (1 if done else -1))
        else:
            ledger.tell(Kind.CORRECTED)

    def _settle(self, alarm: Question, mistake: bool) -> None:
        ledger = self._ledger
        assert alarm.step is not None
        fault = (alarm.step, alarm.number)
        if not mistake and ledger.history[goes(ledger.account.path).index(fault)].basis is Basis.TOLD:
            # The step itself is their own word, so a no can only mean that what it needed was done too.
            ledger.rewrite(ledger.along(innocent_version(self._procedure, ledger.account, fault).path, Basis.TOLD))
            ledger.settle(alarm, mistake)
            self._tracker.adopt()
        else:
            self._tracker.answer(alarm, mistake)

    def _go_on_with(self, review: Review) -> None:
        self._review = review
        if go := review.question():
            self._ledger.ask(Kind.REVIEW, *go)
        else:
            self._take(review.likeliest)
            self._ledger.tell(Kind.CORRECTED)

    def _take(self, account: Account, claimed: int | None = None, unskipped: int = 0) -> None:
        ledger, doing = self._ledger, self._ledger.in_hand
        ledger.question = None
        history = ledger.along(account.path, Basis.TOLD)
        if doing is not None and goes(account.path)[-1:] == goes(ledger.account.path)[-1:]:
            history = (*history[:-1], replace(history[-1], done_s=None))
        skips = [i for i, entry in enumerate(history) if (entry.step, entry.basis) == (claimed, Basis.SKIPPED)]
        history = tuple(replace(e, basis=Basis.TOLD) if i in skips[:unskipped] else e for i, e in enumerate(history))
        if history != ledger.history:
            self._set(history)

    def _set(self, history: History) -> None:
        ledger, doing = self._ledger, self._ledger.in_hand
        ledger.question = None
        self._undo.corrected(ledger.history)
        ledger.rewrite(history)
        self._tracker.adopt(None if doing == ledger.in_hand else doing)
