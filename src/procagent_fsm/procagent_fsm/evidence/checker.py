"""Takes the steps that have a proof, one at a time: asks for evidence, weighs it, and records the proven step.

Until then the step is not in the ledger's history, so no tracker can infer it and undo needs no special case.
"""

import json
import math
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from typing import Annotated

from pydantic import Field

from procagent_fsm.engine.corrections import Refused
from procagent_fsm.history.run_state import Entry, RunState
from procagent_fsm.history.undo import UndoStack
from procagent_fsm.model.events import Basis, Checking, Kind, TimerReading
from procagent_fsm.model.evidence_spec import (
    LONGEST_MESSAGE,
    LONGEST_QUESTION,
    LONGEST_TIMER_S,
    EvidenceSpec,
    Patch,
    Ref,
    Timer,
    Value,
    View,
)
from procagent_fsm.model.guards import holds
from procagent_fsm.model.hypothesis import Repetition, repetitions
from procagent_fsm.model.observations import Commit, Judge, Look, VisualAnswer
from procagent_fsm.model.rules import allowed
from procagent_fsm.trackers.protocol import Tracker

from .answer_forms import choices_in, slots_in


@dataclass
class Visit:
    """One stay at a step. Whatever was asked during another is dropped."""

    number: int
    repetition: Repetition
    evidence: EvidenceSpec
    began_s: float  # on the run's clock
    started_s: float  # on the monotonic one
    changes: dict[str, Value] = field(default_factory=dict)
    duration_s: int = 0  # fixed on entry; 0 without a timer
    checked_s: float = -math.inf
    frame: tuple[int, float] | None = None
    answer: str = ""
    streak: int = 0
    armed: bool = True  # false while the view that proved the last go at this step may still show
    complete: bool = False
    problem: str = ""


@dataclass(frozen=True)
class SavedVisit:
    """Its streak is left out: what was seen before a fault says nothing about after it."""

    repetition: Annotated[Repetition, Field(alias="go")]  # its name in format 1
    began_s: float
    elapsed_s: float = field(compare=False)
    changes: Patch
    duration_s: int
    answer: str = field(compare=False)
    armed: bool
    complete: bool
    problem: str


class EvidenceChecker:
    def __init__(self, run_state: RunState, tracker: Tracker, undo: UndoStack, clock: Callable[[], float]) -> None:
        self._run_state, self._procedure, self._tracker, self._undo = run_state, run_state.procedure, tracker, undo
        self._clock = clock
        self._visit: Visit | None = None
        self.visits = 0
        self.request: Look | Judge | None = None  # it stands until it is answered, or its visit is over
        self.ended_by: int | None = None  # the step whose completion or skip leaves nothing to do

    @property
    def has_the_floor(self) -> bool:
        """Whether "next" and "skip" mean the step that is being proven."""
        return self._visit is not None and self._run_state.in_hand is None

    def saved(self) -> SavedVisit | None:
        if not (visit := self._visit):
            return None
        return SavedVisit(
            visit.repetition,
            visit.began_s,
            self._clock() - visit.started_s,
            tuple(visit.changes.items()),
            visit.duration_s,
            visit.answer,
            visit.armed,
            visit.complete,
            visit.problem,
        )

    def restore(self, visits: int, saved: SavedVisit | None, away_s: float) -> None:
        self.visits = visits
        if saved and (evidence := self._procedure.steps[saved.repetition[0]].evidence):
            started_s = self._clock() - saved.elapsed_s - away_s
            visit = self._visit = Visit(
                visits, saved.repetition, evidence, saved.began_s, started_s, dict(saved.changes)
            )
            visit.duration_s, visit.answer, visit.problem = saved.duration_s, saved.answer, saved.problem
            visit.armed, visit.complete, visit.streak = (
                saved.armed,
                saved.complete,
                evidence.consecutive * saved.complete,
            )
            self._show()
            if visit.complete:
                self._run_state.changes = ()  # they are in the history

    def follow(self) -> None:
        """Enter the step that is due, after any change to the ledger."""
        visit, due = self._visit, [] if self.ended_by is not None else self._due()
        if visit and visit.repetition in (repetitions(self._run_state.hypothesis.path)[-1:] if visit.complete else due):
            if self._run_state.checking is None:
                self._run_state.revision += 1
                self._show()
            return
        self.leave()
        if due:
            self._enter(due[0])

    def leave(self) -> None:
        if self._visit:
            self._visit = self.request = self._run_state.checking = None
            self._run_state.changes = ()
            self._run_state.revision += 1

    def pause(self) -> None:
        """What was seen before a pause says nothing about after it."""
        if self._visit and isinstance(self._visit.evidence.trigger, View):
            self._visit.streak, self.request = 0, None

    def tick(self) -> None:
        visit = self._visit
        if visit is None or visit.complete:
            return
        trigger = visit.evidence.trigger
        if not self.request and self._clock() - visit.checked_s >= visit.evidence.interval_s:
            if isinstance(trigger, Timer) and (timer := self._timer(visit)):
                visit.checked_s, result = self._clock(), asdict(timer)
                self._weigh(visit, json.dumps(result.get(trigger.result_field, result), separators=(",", ":")))
            elif isinstance(trigger, View) and not self._run_state.paused and (question := self._question(trigger)):
                visit.checked_s = self._clock()
                choices = choices_in(question, visit.evidence)
                self.request = Look(visit.number, question, choices, () if choices else slots_in(question))
        self._show()

    def looked(self, request: Look, visual_answer: VisualAnswer | None) -> None:
        visit = self._claim(request)
        if visit is None:
            return
        if visual_answer is None:
            visit.streak = 0
        elif visit.frame is None or visual_answer.track != visit.frame[0] or visual_answer.t_s > visit.frame[1]:
            visit.frame = (visual_answer.track, visual_answer.t_s)
            self._weigh(visit, visual_answer.answer.strip())
        self._show()

    def judged(self, request: Judge, commit: Commit | None) -> None:
        """A commit is taken whole or not at all."""
        visit = self._claim(request)
        if visit is None or commit is None or len(commit.message) > LONGEST_MESSAGE:
            return
        writable = {one.name: one for one in self._procedure.fields if one.name in visit.evidence.writes}
        if not all(name in writable and writable[name].accepts(value) for name, value in commit.updates.items()):
            return
        before = self._run_state.values
        after = before | dict(commit.updates)
        completes = all(name in after and after[name] == value for name, value in visit.evidence.complete_when)
        if visit.evidence.counts_findings:
            self._count(visit, completes)
        if completes and not self._is_satisfied(visit):
            return
        visit.changes |= commit.updates
        self._show()
        if completes:
            self._prove(visit)
        elif after != before and commit.message.strip():
            self._run_state.tell(Kind.NOTED, *visit.repetition, text=commit.message.strip())

    def next(self) -> None:
        visit = self._visit
        assert visit is not None
        if not visit.complete and visit.evidence.trigger is not None:
            raise Refused("This step is not complete yet.")
        if not visit.complete:
            self._prove(visit)
        self._release(visit)

    def skip(self) -> None:
        visit = self._visit
        assert visit is not None
        if visit.complete:
            self._release(visit)
            return
        self.leave()
        self._record(visit, Basis.SKIPPED, visit.evidence.on_skip)
        self._run_state.tell(Kind.STEP_SKIPPED, *visit.repetition)
        self._release(visit, visit.evidence.skip_ends_run)

    def _due(self) -> list[Repetition]:
        """A guard counts steps begun, but nothing is checked or timed until what it waits for is done."""
        run_state, steps = self._run_state, self._procedure.steps
        if all(step.evidence is None for step in steps):
            return []
        done = tuple(count - (i == run_state.in_hand) for i, count in enumerate(run_state.progress.position))
        ready = (
            i for i in allowed(self._procedure, run_state.progress) if steps[i].evidence and holds(steps[i].guard, done)
        )
        return [(i, run_state.progress.counts[i] + 1) for i in ready]

    def _enter(self, repetition: Repetition) -> None:
        run_state, evidence = self._run_state, self._procedure.steps[repetition[0]].evidence
        assert evidence is not None
        self.visits += 1
        visit = self._visit = Visit(
            self.visits, repetition, evidence, run_state.now_s, self._clock(), dict(evidence.on_enter)
        )
        if isinstance(evidence.trigger, Timer):
            duration_s = self._resolved(evidence.trigger.duration_s)
            if type(duration_s) is int and 0 < duration_s <= LONGEST_TIMER_S:
                visit.duration_s = duration_s
            else:
                visit.problem = "The timer cannot start, because its duration is not known."
        elif isinstance(evidence.trigger, View):
            visit.armed = evidence.waits or run_state.hypothesis.path[-1:] != repetition[:1]
            if not self._question(evidence.trigger):
                visit.problem = "I cannot check this step, because its question is not known."
        run_state.revision += 1
        self._show()
        run_state.tell(Kind.STEP_ENTERED, *repetition)

    def _claim(self, request: Look | Judge) -> Visit | None:
        if request is not self.request:
            return None
        self.request = None
        return self._visit

    def _resolved(self, argument: Value | Ref) -> Value | None:
        return self._run_state.values.get(argument.name) if isinstance(argument, Ref) else argument

    def _question(self, view: View) -> str:
        question = self._resolved(view.question)
        return question.strip() if isinstance(question, str) and len(question) <= LONGEST_QUESTION else ""

    def _timer(self, visit: Visit) -> TimerReading | None:
        if not visit.duration_s:
            return None
        elapsed_s = self._clock() - visit.started_s
        remaining_s = max(0, math.ceil(visit.duration_s - elapsed_s))
        return TimerReading(math.floor(elapsed_s), remaining_s, elapsed_s >= visit.duration_s)

    def _weigh(self, visit: Visit, observation: str) -> None:
        evidence = visit.evidence
        visit.answer = observation
        if not evidence.counts_findings:
            self._count(visit, evidence.accepts(observation))
        if evidence.observer:
            scope = {
                name: value
                for name, value in self._run_state.values.items()
                if name in evidence.reads + evidence.writes
            }
            self.request = Judge(visit.number, visit.repetition[0], observation, scope)
        elif self._is_satisfied(visit):
            self._prove(visit)

    def _count(self, visit: Visit, accepted: bool) -> None:
        visit.streak = visit.streak + 1 if accepted and visit.armed else 0
        visit.armed |= not accepted

    def _is_satisfied(self, visit: Visit) -> bool:
        timer = self._timer(visit)
        waiting = isinstance(visit.evidence.trigger, Timer) and not (timer and timer.expired)
        return visit.streak >= visit.evidence.consecutive and not waiting

    def _prove(self, visit: Visit) -> None:
        trigger = visit.evidence.trigger
        visit.complete = True
        self._show()
        basis = Basis.TOLD if trigger is None else Basis.TIMED if isinstance(trigger, Timer) else Basis.VERIFIED
        self._record(visit, basis, visit.evidence.commit)
        if not visit.evidence.waits:
            self._release(visit)

    def _record(self, visit: Visit, basis: Basis, patch: Patch) -> None:
        run_state = self._run_state
        if run_state.in_hand is not None and repetitions(run_state.hypothesis.path)[-1] in run_state.hypothesis.faults:
            run_state.finish()  # it began too early, and the history must keep saying so
        at = len(run_state.history) - (run_state.in_hand is not None)
        entry = Entry(visit.repetition[0], basis, visit.began_s, run_state.now_s, (*visit.changes.items(), *patch))
        self._undo.corrected(run_state.history)
        run_state.changes = ()
        run_state.rewrite((*run_state.history[:at], entry, *run_state.history[at:]))
        self._tracker.adopt()

    def _release(self, visit: Visit, ends_run: bool = False) -> None:
        self.leave()
        if ends_run or not (allowed(self._procedure, self._run_state.progress) or self._run_state.in_hand is not None):
            self.ended_by = visit.repetition[0]

    def _show(self) -> None:
        visit, run_state = self._visit, self._run_state
        if visit is None or (run_state.checking and run_state.checking.complete):
            return
        run_state.changes = tuple(visit.changes.items())
        step = self._procedure.ids[visit.repetition[0]]
        run_state.checking = Checking(
            step, visit.number, visit.complete, visit.answer, visit.streak, self._timer(visit), visit.problem
        )
