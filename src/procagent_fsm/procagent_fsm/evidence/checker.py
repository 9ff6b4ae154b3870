"""Coordinates the steps that have their own evidence: enters each in turn, gathers its evidence, and records it.

Such a step is not in the step history until it is complete, so no tracker can infer it and undo needs no special case.
"""

from collections.abc import Callable, Collection
from functools import partial

from procagent_fsm.history.attempts import Attempt
from procagent_fsm.history.due_steps import awaits_acknowledgement, due_steps, is_declined, is_passed_over
from procagent_fsm.history.run_state import RunState
from procagent_fsm.history.step_history import Entry
from procagent_fsm.history.undo_stack import UndoStack
from procagent_fsm.model.events import Basis, Checking, Kind
from procagent_fsm.model.evidence_spec import EvidenceSpec, Patch
from procagent_fsm.model.hypothesis import Repetition, repetitions
from procagent_fsm.model.observations import Commit, Judge, Look, VisualAnswer
from procagent_fsm.model.procedure import Procedure
from procagent_fsm.model.refusal import Refused
from procagent_fsm.model.rules import allowed
from procagent_fsm.model.values import Value
from procagent_fsm.text.answers import wanted
from procagent_fsm.trackers.protocol import Tracker
from procagent_runtime.language import sentence

from . import observer
from .kind import EvidenceKind
from .reading import ReadingEvidence
from .timer import TimerEvidence
from .value import ValueEvidence
from .visit import SavedVisit, Visit
from .visual_question import VisualQuestionEvidence, is_of_new_frame
from .word import WordEvidence

KINDS: tuple[EvidenceKind, ...] = (
    VisualQuestionEvidence(),
    ReadingEvidence(),
    TimerEvidence(),
    ValueEvidence(),
    WordEvidence(),
)


class EvidenceChecker:
    """Checks one step at a time. What differs between kinds of evidence is left to their `EvidenceKind`."""

    def __init__(self, run_state: RunState, tracker: Tracker, undo: UndoStack, variants: Collection[str]) -> None:
        """`variants` are options that were chosen before the run, so that their steps need not ask."""
        self._run_state, self._procedure, self._history = run_state, run_state.procedure, run_state.history
        self._tracker, self._undo, self._clock = tracker, undo, run_state.clock
        self._variants = {name.strip().casefold() for name in variants}
        self._visit: Visit | None = None
        self.visits = 0
        self.request: Look | Judge | None = None  # it stands until it is answered, or its visit is over
        self.held: int | None = None  # the step that is due, and waits for its warnings to be acknowledged
        self.finished: int | None = None  # the step that was just moved on from
        self.ended_by: int | None = None  # in a guide, the step whose completion or skip leaves nothing to do

    @property
    def visit(self) -> Visit | None:
        return self._visit

    @property
    def has_current_step(self) -> bool:
        """Whether "next" and "skip" mean the step that is being checked."""
        return self._visit is not None and self._history.in_hand is None

    def saved(self) -> SavedVisit | None:
        return SavedVisit.of(self._visit, self._clock()) if self._visit else None

    def restore(self, visits: int, saved: SavedVisit | None, away_s: float) -> None:
        self.visits = visits
        if saved and (evidence := self._procedure.steps[saved.repetition[0]].evidence):
            self._visit = saved.restored(visits, evidence, self._clock(), away_s)
            self._show()
            if saved.complete:
                self._run_state.changes = ()  # they are in the history

    def follow(self) -> None:
        """Enter the step that is due. Call it after any change to the step history."""
        visit, due = self._visit, self._due()
        self.held = None
        current = due[:1] if visit and is_passed_over(self._history, visit.repetition[0]) else due
        if visit and (visit.repetition == self._last_work() if visit.complete else visit.repetition in current):
            if self._run_state.checking is None:
                self._history.revision += 1
                self._show()
            return
        self.leave()
        if due and awaits_acknowledgement(self._history, due[0][0]):
            self.held = due[0][0]
        elif due and (option := self._variant_of(due[0][0])):
            self._preselect(due[0], option)
        elif due:
            self._enter(due[0])

    def go_back(self) -> None:
        """Leave the current step for an earlier one that has just been reopened. A timer is not disturbed."""
        visit, due = self._visit, self._due()
        if visit and due and due[0][0] < visit.repetition[0] and not visit.duration_s:
            self.leave()

    def leave(self) -> None:
        """End the visit, if any, and drop what it has gathered."""
        if self._visit:
            self._visit = self.request = self._run_state.checking = None
            self._run_state.changes = ()
            self._history.revision += 1

    def interrupt(self) -> None:
        """Drop the evidence that does not outlast a pause."""
        if self._visit and kind_of(self._visit.evidence).is_interruptible:
            self._visit.streak, self.request = 0, None

    def tick(self) -> None:
        """Take or request the next observation, if it is time to."""
        visit, clock_s = self._visit, self._clock()
        if visit is None or visit.complete:
            return
        is_due = not self.request and clock_s - visit.checked_s >= visit.evidence.interval_s
        if is_due and (found := kind_of(visit.evidence).poll(visit, self._run_state, clock_s)) is not None:
            visit.checked_s = clock_s
            if isinstance(found, Look):
                self.request = found
            else:
                self._weigh(visit, found)
        self._show()

    def looked(self, request: Look, answer: VisualAnswer | None) -> Value | None:
        """Take the vision model's answer. Returns the value that it establishes, for the caller to judge."""
        visit, value = self._answered(request), None
        if visit is None:
            return None
        if answer is None:
            visit.streak = 0
        elif is_of_new_frame(answer, visit):
            visit.frame, visit.answer = (answer.track, answer.t_s), answer.answer.strip()
            if visit.evidence.value is None:
                self._weigh(visit, visit.answer)
            else:
                value = kind_of(visit.evidence).value_in(visit, visit.answer)
        self._show()
        return value

    def block(self, problem: str) -> None:
        """Show why the current step cannot go on, or with "" that it can."""
        assert self._visit is not None
        self._visit.problem = problem
        self._show()

    def complete(self, basis: Basis, value: Value | None) -> None:
        """Complete the current step on a value or a signal. The typed state holds the value under the step's id."""
        visit = self._visit
        assert visit is not None
        if value is not None:
            visit.changes[self._procedure.ids[visit.repetition[0]]] = value
        self.request = None
        self._complete(visit, basis)

    def judged(self, request: Judge, commit: Commit | None) -> None:
        """Take the observer's commit, whole or not at all."""
        visit = self._answered(request)
        if visit is None or commit is None or not observer.is_valid(commit, visit.evidence, self._procedure.fields):
            return
        before = self._run_state.values
        after = before | dict(commit.updates)
        completes = observer.completes(visit.evidence, after)
        if visit.evidence.counts_findings:
            visit.count(completes)
        if completes and not self._is_satisfied(visit):
            return
        visit.changes |= commit.updates
        self._show()
        if completes:
            self._complete(visit)
        elif after != before and commit.message.strip():
            self._run_state.events.emit(Kind.NOTED, *visit.repetition, text=commit.message.strip())

    def next(self) -> None:
        """Go on from the current step, which must be complete unless the person's word is its evidence."""
        visit = self._visit
        assert visit is not None
        if not visit.complete:
            if visit.evidence.value and visit.evidence.by_hand and visit.evidence.trigger is None:
                raise Refused(wanted(visit.evidence.value))
            if not kind_of(visit.evidence).completes_on_next:
                raise Refused(sentence("run_refusals.not_complete"))
            self._complete(visit)
        self.move_on_from(visit.repetition[0])

    def skip(self) -> None:
        """Leave the current step out. For one that is complete, this is `next`.

        An optional step, or one way of a choice, is only declined: nothing counts as done, and nothing as missed.
        """
        visit, history = self._visit, self._history
        assert visit is not None
        if visit.complete:
            self.move_on_from(visit.repetition[0])
            return
        step, details = visit.repetition[0], self._procedure.steps[visit.repetition[0]]
        require_skippable(self._procedure, step)
        self.leave()
        if (details.optional or (details.alternatives and visit.repetition[1] == 1)) and not is_declined(history, step):
            self._undo.mark()
            history.rewrite(history.entries, (*history.attempts, Attempt(step, Basis.DECLINED, 0.0, 0.0)))
            self._run_state.events.emit(Kind.STEP_DECLINED, *visit.repetition)
        else:
            self._record(visit, Basis.SKIPPED, visit.evidence.on_skip)
            self._run_state.events.emit(Kind.STEP_SKIPPED, *visit.repetition)
        self.move_on_from(visit.repetition[0], visit.evidence.skip_ends_run)

    def move_on_from(self, step: int, ends_run: bool = False) -> None:
        """Note that a step is dealt with, and end the visit if it was that step's."""
        if self._visit and self._visit.repetition[0] == step:
            self.leave()
        self.finished = step
        if self._procedure.guide and (ends_run or not allowed(self._procedure, self._history.progress)):
            self.ended_by = step

    def _due(self) -> list[Repetition]:
        """The repetitions that may be checked now. A timer that is running is among them only if no work is."""
        history, steps = self._history, self._procedure.steps
        if self.ended_by is not None or self._run_state.questions.open_of(Kind.REWORK):
            return []
        due = due_steps(history)
        work = [i for i in due if not steps[i].is_background_timer or awaits_acknowledgement(history, i)]
        return [(i, history.progress.counts[i] + 1) for i in work or due]

    def _last_work(self) -> Repetition | None:
        """The newest repetition, but for timers that ran out in the background."""
        every, steps = repetitions(self._history.hypothesis.path), self._procedure.steps
        return next((one for one in reversed(every) if not steps[one[0]].is_background_timer), None)

    def _variant_of(self, step: int) -> str:
        """The option that was chosen for a step before the run, unless the person has taken it back."""
        options = () if self._history.has_attempt(step, Basis.TAKEN_BACK) else self._procedure.steps[step].variants
        return next((option for option in options if option.casefold() in self._variants), "")

    def _preselect(self, repetition: Repetition, option: str) -> None:
        history, step = self._history, repetition[0]
        self._run_state.events.emit(Kind.VALUE_TAKEN, *repetition, basis=Basis.TOLD, text=option)
        history.insert(Entry(step, Basis.TOLD, history.now_s, history.now_s, ((self._procedure.ids[step], option),)))
        self._tracker.adopt()
        self.follow()

    def _enter(self, repetition: Repetition) -> None:
        history, evidence = self._history, self._procedure.steps[repetition[0]].evidence
        assert evidence is not None
        self.visits += 1
        if not self._procedure.steps[repetition[0]].is_background_timer:
            history.close()
        visit = Visit(self.visits, repetition, evidence, history.now_s, self._clock(), dict(evidence.on_enter))
        kind_of(visit.evidence).enter(visit, self._run_state)
        self._visit = visit
        history.revision += 1
        self._show()
        self._run_state.events.emit(Kind.STEP_ENTERED, *repetition)

    def _answered(self, request: Look | Judge) -> Visit | None:
        """Close a request, and give its visit; None if the request is stale."""
        if request is not self.request:
            return None
        self.request = None
        return self._visit

    def _weigh(self, visit: Visit, observation: str) -> None:
        evidence = visit.evidence
        visit.answer = observation
        if not evidence.counts_findings:
            visit.count(kind_of(evidence).accepts(evidence, observation))
        if evidence.observer:
            self.request = observer.request(visit, observation, self._run_state.values)
        elif self._is_satisfied(visit):
            self._complete(visit)

    def _is_satisfied(self, visit: Visit) -> bool:
        return visit.streak >= visit.evidence.consecutive and kind_of(visit.evidence).may_complete(visit, self._clock())

    def _complete(self, visit: Visit, basis: Basis | None = None) -> None:
        visit.complete = True
        self._show()
        self._record(visit, basis or kind_of(visit.evidence).basis, visit.evidence.commit)
        if not visit.evidence.waits:
            self.move_on_from(visit.repetition[0])

    def _record(self, visit: Visit, basis: Basis, patch: Patch) -> None:
        history = self._history
        entry = Entry(visit.repetition[0], basis, visit.began_s, history.now_s, (*visit.changes.items(), *patch))
        self._undo.mark()
        self._run_state.changes = ()
        history.insert(entry)
        self._tracker.adopt()

    def _show(self) -> None:
        """Put the visit into the run's state. Once that shows it as complete, it stays as it is."""
        visit, run_state = self._visit, self._run_state
        if visit is None or (run_state.checking and run_state.checking.complete):
            return
        run_state.changes = tuple(visit.changes.items())
        step, timer = self._procedure.ids[visit.repetition[0]], kind_of(visit.evidence).timer(visit, self._clock())
        run_state.checking = Checking(
            step, visit.number, visit.complete, visit.answer, visit.streak, timer, visit.problem
        )


def require_skippable(procedure: Procedure, step: int) -> None:
    """Raises Refused for a step without whose value it would be unknown what comes next."""
    if any(step in other.decided_by for other in procedure.steps):
        raise Refused(sentence("run_refusals.decides_later_steps"))


def kind_of(evidence: EvidenceSpec) -> EvidenceKind:
    return next(kind for kind in KINDS if kind.handles(evidence))


def acceptor(evidence: EvidenceSpec) -> Callable[[str], bool]:
    """The test of whether an observation speaks for a step with this evidence being done."""
    return partial(kind_of(evidence).accepts, evidence)
