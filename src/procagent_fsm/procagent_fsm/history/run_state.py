"""The account of one run. Trackers decide what happened; this applies the rules and tells of each change."""

from collections import Counter
from dataclasses import dataclass, field, replace
from typing import Any

from procagent_fsm.model.events import Asking, Basis, Checking, Event, Kind, Mistake, Outcome, Record, State, StepState
from procagent_fsm.model.evidence_spec import Patch, Value
from procagent_fsm.model.guards import Counts
from procagent_fsm.model.hypothesis import Hypothesis, Repetition, hypothesis_of, repetitions
from procagent_fsm.model.phases import Phases
from procagent_fsm.model.procedure import Procedure
from procagent_fsm.model.rules import Progress, advance, allowed, short_of_count


@dataclass(frozen=True)
class Entry:
    """One go at a step. For one that was not seen, both times are when it was credited.

    One whose basis is SKIPPED was left out on purpose. The rules take it as done; states and reports do not.
    """

    step: int
    basis: Basis
    began_s: float
    done_s: float | None = None
    writes: Patch = ()


History = tuple[Entry, ...]


@dataclass(frozen=True)
class Question:
    id: int
    kind: Kind
    step: int | None
    number: int = 0
    missing: tuple[int, ...] = ()


@dataclass(frozen=True)
class SavedRunState:
    now_s: float = field(compare=False)
    revision: int
    history: History
    paused: bool
    alarm: Question | None
    questions: int
    mistakes: tuple[tuple[Question, Counts | None], ...]  # each with what would put it right, until it is


class RunState:
    """Progress is always what the rules make of the history, so putting an old history back is exact."""

    def __init__(self, procedure: Procedure, unseeable: frozenset[str] = frozenset()) -> None:
        """Nobody is accused of leaving out a step whose id is `unseeable`."""
        self.procedure, self._unseeable = procedure, unseeable
        self.now_s = 0.0
        self.history: History = ()
        self.hypothesis: Hypothesis = hypothesis_of(procedure, ())
        self.question: Question | None = None
        self.paused = False
        self.revision = 0
        self.checking: Checking | None = None
        self.changes: Patch = ()  # to the typed state, by the step that is being checked
        self._phases = Phases(procedure)
        while self._phases.move(self.progress):
            pass
        self._questions = 0
        self._confirmed: list[Question] = []
        self._unmended: dict[Question, Counts] = {}  # a mistake is put right when this much is done
        self._events: list[Event] = []

    @property
    def progress(self) -> Progress:
        return self.hypothesis.progress

    @property
    def in_hand(self) -> int | None:
        return self.history[-1].step if self.history and self.history[-1].done_s is None else None

    @property
    def done(self) -> Counts:
        return tuple(count - (i == self.in_hand) for i, count in enumerate(self.begun))

    @property
    def begun(self) -> Counts:
        left_out = Counter(entry.step for entry in self.history if entry.basis is Basis.SKIPPED)
        return tuple(count - left_out[i] for i, count in enumerate(self.progress.counts))

    @property
    def values(self) -> dict[str, Value]:
        initial = {field.name: field.initial for field in self.procedure.fields if field.initial is not None}
        return initial | dict(pair for entry in self.history for pair in entry.writes) | dict(self.changes)

    @property
    def has_unmended(self) -> bool:
        return bool(self._unmended)

    def saved(self) -> SavedRunState:
        """A check-in or a review is not worth asking again."""
        alarm = self.question if self.question and self.question.kind is Kind.ALARM else None
        mistakes = tuple((one, self._unmended.get(one)) for one in self._confirmed)
        return SavedRunState(self.now_s, self.revision, self.history, self.paused, alarm, self._questions, mistakes)

    def restore(self, saved: SavedRunState) -> None:
        """With no events, since all of it has been told before."""
        self._set(saved.history)
        while self._phases.move(self.progress):
            pass
        self.now_s, self.revision, self.paused = saved.now_s, saved.revision + 1, saved.paused
        self.question, self._questions = saved.alarm, saved.questions
        self._confirmed = [alarm for alarm, _ in saved.mistakes]
        self._unmended = {alarm: target for alarm, target in saved.mistakes if target}

    def begin(self, step: int, basis: Basis) -> None:
        self.finish()
        self.rewrite((*self.history, Entry(step, basis, self.now_s)))

    def finish(self) -> None:
        """The step in hand, if any, is done."""
        if self.in_hand is not None:
            self.rewrite((*self.history[:-1], replace(self.history[-1], done_s=self.now_s)))

    def resume(self) -> None:
        """The last step was only paused."""
        if self.history[-1].basis is not Basis.SKIPPED and not self.procedure.steps[self.history[-1].step].evidence:
            self.rewrite((*self.history[:-1], replace(self.history[-1], done_s=None)))

    def withdraw(self) -> None:
        self.rewrite(self.history[:-1])

    def along(self, path: tuple[int, ...], basis: Basis) -> History:
        """A history with these steps in this order. Entries that it already has are kept; all are done."""
        known = _by_repetition(self.history)
        entries = (known.get(repetition) or Entry(repetition[0], basis, self.now_s) for repetition in repetitions(path))
        return tuple(entry if entry.done_s is not None else replace(entry, done_s=self.now_s) for entry in entries)

    def rewrite(self, history: History) -> None:
        """Move to another history one entry at a time, so that each event carries a state that matches it."""
        current, wanted = _by_repetition(self.history), _by_repetition(history)
        for repetition in reversed(list(current)):
            if repetition not in wanted:
                gone = current.pop(repetition)
                self._set(tuple(current.values()))
                if gone.basis is not Basis.SKIPPED:
                    self.tell(Kind.STEP_WITHDRAWN, *repetition)
        for repetition, entry in wanted.items():
            before, current[repetition] = current.get(repetition), entry
            if before != entry:
                self._set(tuple(current[kept] for kept in wanted if kept in current))
                before = None if before and before.basis is Basis.SKIPPED else before
                if entry.basis is Basis.SKIPPED:
                    if before:
                        self.tell(Kind.STEP_WITHDRAWN, *repetition)
                    continue
                if before is None:
                    self.tell(Kind.STEP_BEGUN, *repetition, basis=entry.basis)
                if entry.done_s is not None and (before is None or before.done_s is None):
                    self.tell(Kind.STEP_DONE, *repetition, basis=entry.basis)
        if self.history != history:
            self._set(history)
        self._follow()

    def ask(self, kind: Kind, step: int | None, number: int = 0, missing: tuple[int, ...] = ()) -> None:
        """A new question takes the place of any that is open."""
        seeable = tuple(one for one in missing if self.procedure.ids[one] not in self._unseeable)
        if seeable or not missing:
            self.question = self.number_question(kind, step, number, seeable)
            self._tell_of(kind, self.question)

    def number_question(self, kind: Kind, step: int | None, number: int, missing: tuple[int, ...]) -> Question:
        self._questions += 1
        return Question(self._questions, kind, step, number, missing)

    def settle(self, alarm: Question, mistake: bool) -> None:
        """Record the person's answer to an alarm."""
        if mistake and alarm.step is not None:
            self._confirmed.append(alarm)
            owed = Counter(alarm.missing)
            if owed:
                targets = enumerate(zip(self.procedure.steps, self.progress.counts, strict=True))
                self._unmended[alarm] = tuple(min(s.count, n + owed[i]) if owed[i] else 0 for i, (s, n) in targets)
        self._tell_of(Kind.MISTAKE if mistake else Kind.DISMISSED, alarm)

    def retract(self, alarm: Question) -> None:
        """Forget the answer to an alarm."""
        self._confirmed = [other for other in self._confirmed if other != alarm]
        self._unmended.pop(alarm, None)

    def forget_mistakes(self) -> None:
        self._confirmed, self._unmended = [], {}

    def close(self, ended_by: int | None = None) -> Outcome:
        self.finish()
        self.question = None
        ids, progress = self.procedure.ids, self.progress
        missed = short_of_count(self.procedure, self.begun)
        report = [
            Record(
                ids[entry.step], entry.basis, *(() if entry.basis is Basis.SKIPPED else (entry.began_s, entry.done_s))
            )
            for entry in self.history
        ]
        for step in missed:
            lacking = range(self.procedure.steps[step].count - progress.counts[step])
            report += [
                Record(ids[step], Basis.SKIPPED if i < progress.skipped[step] else Basis.MISSING) for i in lacking
            ]
        self.tell(Kind.ENDED, ended_by, missing=self._names(missed), report=tuple(report))
        confirmed = [alarm.step for alarm in self._confirmed if alarm.step is not None]
        early = dict.fromkeys([*(step for step, _ in sorted(self.hypothesis.faults)), *confirmed])
        return Outcome(tuple(report), self._names(missed), self._names(tuple(early)))

    def tell(self, kind: Kind, step: int | None = None, number: int = 0, **details: Any) -> None:
        self._events.append(Event(kind, self.state(), self._name(step), number, **details))

    def take_events(self) -> list[Event]:
        events, self._events = self._events, []
        return events

    def state(self) -> State:
        progress, in_hand, begun = self.progress, self.in_hand, list(self.begun)
        left_out = [count - n for count, n in zip(progress.counts, begun, strict=True)]
        if in_hand is None and self.checking and not self.checking.complete:
            # To the person, a step that is being checked is under way.
            in_hand = self.procedure.ids.index(self.checking.step)
            progress = advance(self.procedure, progress, in_hand)
            begun[in_hand] += 1
        done, asked = (count - (i == in_hand) for i, count in enumerate(begun)), self.question
        columns = zip(self.procedure.steps, begun, done, progress.skipped, left_out, strict=True)
        return State(
            t_s=self.now_s,
            revision=self.revision,
            phase=self._phases.current,
            in_hand=self._name(in_hand),
            steps=tuple(StepState(step.id, 0 if step.optional else step.count, *rest) for step, *rest in columns),
            allowed=self._names(allowed(self.procedure, progress)),
            question_id=asked.id if asked else 0,
            paused=self.paused,
            checking=self.checking,
            values=tuple(self.values.items()),
            begun=self._names(tuple(entry.step for entry in self.history if entry.basis is not Basis.SKIPPED)),
            question=self._asking(asked) if asked else None,
            mistakes=tuple(map(self._mistake, self._confirmed)),
        )

    def _asking(self, asked: Question) -> Asking:
        return Asking(asked.kind, self._name(asked.step), asked.number, self._names(asked.missing))

    def _mistake(self, alarm: Question) -> Mistake:
        put_right = bool(alarm.missing) and alarm not in self._unmended
        return Mistake(alarm.id, self._name(alarm.step), self._names(alarm.missing), put_right)

    def _set(self, history: History) -> None:
        shorter = len(history) < len(self.history)
        self.history, self.hypothesis = history, hypothesis_of(self.procedure, tuple(entry.step for entry in history))
        self.revision += 1
        # Until the prover has looked again, no event may call a step current that this has changed.
        if self.checking and (shorter or not self.checking.complete):
            self.checking = None

    def _follow(self) -> None:
        while self._phases.move(self.progress):
            self.tell(Kind.PHASE_ENTERED)
        alarm = self.question
        if alarm and alarm.kind is Kind.ALARM and (alarm.step, alarm.number) not in self.hypothesis.faults:
            self.question = None  # what it asks about has been taken back
        for alarm, target in list(self._unmended.items()):
            # Nobody is told that a mistake is mended on the strength of a step that was only inferred.
            guessed = {
                repetition
                for repetition, entry in _by_repetition(self.history).items()
                if entry.basis is Basis.INFERRED
            }
            if all(
                done >= needed and (self.procedure.steps[i].minor or (i, needed) not in guessed)
                for i, (done, needed) in enumerate(zip(self.done, target, strict=True))
            ):
                del self._unmended[alarm]
                self._tell_of(Kind.PUT_RIGHT, alarm)

    def _tell_of(self, kind: Kind, question: Question) -> None:
        self.tell(kind, question.step, question.number, missing=self._names(question.missing), question_id=question.id)

    def _name(self, step: int | None) -> str:
        return "" if step is None else self.procedure.ids[step]

    def _names(self, steps: tuple[int, ...]) -> tuple[str, ...]:
        return tuple(self.procedure.ids[step] for step in steps)


def _by_repetition(history: History) -> dict[Repetition, Entry]:
    return dict(zip(repetitions(tuple(entry.step for entry in history)), history, strict=True))
