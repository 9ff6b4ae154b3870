"""Takes the steps that have a proof, one at a time: asks for evidence, weighs it, and records the proven step.

Until then the step is not in the ledger's history, so no tracker can infer it and undo needs no special case.
"""

import json
import math
from collections.abc import Callable
from dataclasses import asdict, dataclass, field

from procagent_fsm.engine.corrections import Refused
from procagent_fsm.history.run_state import Entry, Ledger
from procagent_fsm.history.undo import UndoStack
from procagent_fsm.model.events import Basis, Checking, Kind, TimerReading
from procagent_fsm.model.evidence_spec import (
    LONGEST_MESSAGE,
    LONGEST_QUESTION,
    LONGEST_TIMER_S,
    Patch,
    Proof,
    Ref,
    Timer,
    Value,
    View,
)
from procagent_fsm.model.guards import holds
from procagent_fsm.model.hypothesis import Go, goes
from procagent_fsm.model.observations import Commit, Judge, Look, Sighting
from procagent_fsm.model.rules import allowed
from procagent_fsm.trackers.protocol import Tracker

from .answer_forms import choices_in, slots_in


@dataclass
class Visit:
    """One stay at a step. Whatever was asked during another is dropped."""

    number: int
    go: Go
    proof: Proof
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

    go: Go
    began_s: float
    elapsed_s: float = field(compare=False)
    changes: Patch
    duration_s: int
    answer: str = field(compare=False)
    armed: bool
    complete: bool
    problem: str


class Prover:
    def __init__(self, ledger: Ledger, tracker: Tracker, undo: UndoStack, clock: Callable[[], float]) -> None:
        self._ledger, self._procedure, self._tracker, self._undo = ledger, ledger.procedure, tracker, undo
        self._clock = clock
        self._visit: Visit | None = None
        self.visits = 0
        self.request: Look | Judge | None = None  # it stands until it is answered, or its visit is over
        self.ended_by: int | None = None  # the step whose completion or skip leaves nothing to do

    @property
    def has_the_floor(self) -> bool:
        """Whether "next" and "skip" mean the step that is being proven."""
        return self._visit is not None and self._ledger.in_hand is None

    def saved(self) -> SavedVisit | None:
        if not (visit := self._visit):
            return None
        return SavedVisit(
            visit.go,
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
        if saved and (proof := self._procedure.steps[saved.go[0]].proof):
            started_s = self._clock() - saved.elapsed_s - away_s
            visit = self._visit = Visit(visits, saved.go, proof, saved.began_s, started_s, dict(saved.changes))
            visit.duration_s, visit.answer, visit.problem = saved.duration_s, saved.answer, saved.problem
            visit.armed, visit.complete, visit.streak = saved.armed, saved.complete, proof.consecutive * saved.complete
            self._show()
            if visit.complete:
                self._ledger.changes = ()  # they are in the history

    def follow(self) -> None:
        """Enter the step that is due, after any change to the ledger."""
        visit, due = self._visit, [] if self.ended_by is not None else self._due()
        if visit and visit.go in (goes(self._ledger.account.path)[-1:] if visit.complete else due):
            if self._ledger.checking is None:
                self._ledger.revision += 1
                self._show()
            return
        self.leave()
        if due:
            self._enter(due[0])

    def leave(self) -> None:
        if self._visit:
            self._visit = self.request = self._ledger.checking = None
            self._ledger.changes = ()
            self._ledger.revision += 1

    def pause(self) -> None:
        """What was seen before a pause says nothing about after it."""
        if self._visit and isinstance(self._visit.proof.trigger, View):
            self._visit.streak, self.request = 0, None

    def tick(self) -> None:
        visit = self._visit
        if visit is None or visit.complete:
            return
        trigger = visit.proof.trigger
        if not self.request and self._clock() - visit.checked_s >= visit.proof.interval_s:
            if isinstance(trigger, Timer) and (timer := self._timer(visit)):
                visit.checked_s, result = self._clock(), asdict(timer)
                self._weigh(visit, json.dumps(result.get(trigger.result_field, result), separators=(",", ":")))
            elif isinstance(trigger, View) and not self._ledger.paused and (question := self._question(trigger)):
                visit.checked_s = self._clock()
                choices = choices_in(question, visit.proof)
                self.request = Look(visit.number, question, choices, () if choices else slots_in(question))
        self._show()

    def looked(self, request: Look, sighting: Sighting | None) -> None:
        visit = self._claim(request)
        if visit is None:
            return
        if sighting is None:
            visit.streak = 0
        elif visit.frame is None or sighting.track != visit.frame[0] or sighting.t_s > visit.frame[1]:
            visit.frame = (sighting.track, sighting.t_s)
            self._weigh(visit, sighting.answer.strip())
        self._show()

    def judged(self, request: Judge, commit: Commit | None) -> None:
        """A commit is taken whole or not at all."""
        visit = self._claim(request)
        if visit is None or commit is None or len(commit.message) > LONGEST_MESSAGE:
            return
        writable = {one.name: one for one in self._procedure.fields if one.name in visit.proof.writes}
        if not all(name in writable and writable[name].accepts(value) for name, value in commit.updates.items()):
            return
        before = self._ledger.values
        after = before | dict(commit.updates)
        completes = all(name in after and after[name] == value for name, value in visit.proof.complete_when)
        if visit.proof.counts_findings:
            self._count(visit, completes)
        if completes and not self._is_satisfied(visit):
            return
        visit.changes |= commit.updates
        self._show()
        if completes:
            self._prove(visit)
        elif after != before and commit.message.strip():
            self._ledger.tell(Kind.NOTED, *visit.go, text=commit.message.strip())

    def next(self) -> None:
        visit = self._visit
        assert visit is not None
        if not visit.complete and visit.proof.trigger is not None:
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
        self._record(visit, Basis.SKIPPED, visit.proof.on_skip)
        self._ledger.tell(Kind.STEP_SKIPPED, *visit.go)
        self._release(visit, visit.proof.skip_ends_run)

    def _due(self) -> list[Go]:
        """A guard counts steps begun, but nothing is checked or timed until what it waits for is done."""
        ledger, steps = self._ledger, self._procedure.steps
        if all(step.proof is None for step in steps):
            return []
        done = tuple(count - (i == ledger.in_hand) for i, count in enumerate(ledger.progress.position))
        ready = (i for i in allowed(self._procedure, ledger.progress) if steps[i].proof and holds(steps[i].guard, done))
        return [(i, ledger.progress.counts[i] + 1) for i in ready]

    def _enter(self, go: Go) -> None:
        ledger, proof = self._ledger, self._procedure.steps[go[0]].proof
        assert proof is not None
        self.visits += 1
        visit = self._visit = Visit(self.visits, go, proof, ledger.now_s, self._clock(), dict(proof.on_enter))
        if isinstance(proof.trigger, Timer):
            duration_s = self._resolved(proof.trigger.duration_s)
            if type(duration_s) is int and 0 < duration_s <= LONGEST_TIMER_S:
                visit.duration_s = duration_s
            else:
                visit.problem = "The timer cannot start, because its duration is not known."
        elif isinstance(proof.trigger, View):
            visit.armed = proof.waits or ledger.account.path[-1:] != go[:1]
            if not self._question(proof.trigger):
                visit.problem = "I cannot check this step, because its question is not known."
        ledger.revision += 1
        self._show()
        ledger.tell(Kind.STEP_ENTERED, *go)

    def _claim(self, request: Look | Judge) -> Visit | None:
        if request is not self.request:
            return None
        self.request = None
        return self._visit

    def _resolved(self, argument: Value | Ref) -> Value | None:
        return self._ledger.values.get(argument.name) if isinstance(argument, Ref) else argument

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
        proof = visit.proof
        visit.answer = observation
        if not proof.counts_findings:
            self._count(visit, proof.accepts(observation))
        if proof.observer:
            scope = {name: value for name, value in self._ledger.values.items() if name in proof.reads + proof.writes}
            self.request = Judge(visit.number, visit.go[0], observation, scope)
        elif self._is_satisfied(visit):
            self._prove(visit)

    def _count(self, visit: Visit, accepted: bool) -> None:
        visit.streak = visit.streak + 1 if accepted and visit.armed else 0
        visit.armed |= not accepted

    def _is_satisfied(self, visit: Visit) -> bool:
        timer = self._timer(visit)
        waiting = isinstance(visit.proof.trigger, Timer) and not (timer and timer.expired)
        return visit.streak >= visit.proof.consecutive and not waiting

    def _prove(self, visit: Visit) -> None:
        trigger = visit.proof.trigger
        visit.complete = True
        self._show()
        basis = Basis.TOLD if trigger is None else Basis.TIMED if isinstance(trigger, Timer) else Basis.VERIFIED
        self._record(visit, basis, visit.proof.commit)
        if not visit.proof.waits:
            self._release(visit)

    def _record(self, visit: Visit, basis: Basis, patch: Patch) -> None:
        ledger = self._ledger
        if ledger.in_hand is not None and goes(ledger.account.path)[-1] in ledger.account.faults:
            ledger.finish()  # it began too early, and the history must keep saying so
        at = len(ledger.history) - (ledger.in_hand is not None)
        entry = Entry(visit.go[0], basis, visit.began_s, ledger.now_s, (*visit.changes.items(), *patch))
        self._undo.corrected(ledger.history)
        ledger.changes = ()
        ledger.rewrite((*ledger.history[:at], entry, *ledger.history[at:]))
        self._tracker.adopt()

    def _release(self, visit: Visit, ends_run: bool = False) -> None:
        self.leave()
        if ends_run or not (allowed(self._procedure, self._ledger.progress) or self._ledger.in_hand is not None):
            self.ended_by = visit.go[0]

    def _show(self) -> None:
        visit, ledger = self._visit, self._ledger
        if visit is None or (ledger.checking and ledger.checking.complete):
            return
        ledger.changes = tuple(visit.changes.items())
        step = self._procedure.ids[visit.go[0]]
        ledger.checking = Checking(
            step, visit.number, visit.complete, visit.answer, visit.streak, self._timer(visit), visit.problem
        )
