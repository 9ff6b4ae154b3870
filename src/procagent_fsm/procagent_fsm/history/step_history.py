"""The steps that count as begun or done in a run, in order, and the events of changing them."""

import operator
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from procagent_fsm.model.events import Basis, Kind
from procagent_fsm.model.evidence_spec import Patch
from procagent_fsm.model.guards import Counts
from procagent_fsm.model.hypothesis import Hypothesis, Repetition, hypothesis_of, repetitions
from procagent_fsm.model.procedure import Procedure
from procagent_fsm.model.rules import Progress
from procagent_fsm.model.values import Value, failures_of
from procagent_fsm.model.variants import given

from .attempts import Attempts, failures
from .event_log import EventLog


@dataclass(frozen=True)
class Entry:
    """One repetition of a step. For one that was not seen, both times are when it was credited.

    One whose basis is SKIPPED was left out on purpose. The rules take it as done; states and reports do not.
    """

    step: int
    basis: Basis
    began_s: float
    done_s: float | None = None
    writes: Patch = ()
    stands: bool = False  # it was in order when it was done, and what it rests on has been taken back since
    clock_s: float | None = field(default=None, compare=False)  # when it was done, on the steady clock
    in_doubt: bool = False  # what it rests on was taken back, and nobody has said yet whether it came off too


Entries = tuple[Entry, ...]


def by_repetition(entries: Entries) -> dict[Repetition, Entry]:
    return dict(zip(repetitions(tuple(entry.step for entry in entries)), entries, strict=True))


def same_start(first: Entries, second: Entries) -> int:
    """How many of their first entries are the very same objects."""
    return [*map(operator.is_, first, second), False].index(False)


def _numbered(start_path: tuple[int, ...], entries: Entries) -> dict[Repetition, Entry]:
    """Like `by_repetition`, for entries that come after these steps."""
    return {(step, start_path.count(step) + n): entry for (step, n), entry in by_repetition(entries).items()}


class StepHistory:
    """The entries of a run. Progress is always what the rules make of them, so putting old entries back is exact."""

    def __init__(
        self,
        procedure: Procedure,
        events: EventLog,
        on_change: Callable[[bool], None],
        on_rewritten: Callable[[], None],
        clock: Callable[[], float],
    ) -> None:
        """`on_change(shorter)` is called for each changed entry, before its event; `on_rewritten` after the last."""
        self.procedure = procedure  # the variant that the values so far have decided
        self._events, self.clock = events, clock
        self._on_change, self._on_rewritten = on_change, on_rewritten
        self.entries: Entries = ()
        self._closed: Entry | None = None
        self._begun: Counts | None = None  # worked out when it is first asked for, after each change
        self.attempts: Attempts = ()
        self.started_s = clock()  # or restarted, on the steady clock
        self.hypothesis: Hypothesis = hypothesis_of(procedure, ())
        self.now_s = 0.0  # the run's clock, which dates new entries
        self.certain: set[tuple[int, int]] = set()  # repetitions that a rehearsal gave, which no answer can undo
        self.revision = 0  # rises with every change, so that an answer about an older state can be dropped

    @property
    def progress(self) -> Progress:
        return self.hypothesis.progress

    @property
    def in_hand(self) -> int | None:
        """The step that is begun and not done."""
        return self.entries[-1].step if self.entries and self.entries[-1].done_s is None else None

    @property
    def last(self) -> Repetition | None:
        """The repetition of the newest entry."""
        return self.hypothesis.last if self.entries else None

    @property
    def begun(self) -> Counts:
        """How often each step has been begun, less the times that it was left out on purpose."""
        if self._begun is None:
            begun = list(self.progress.counts)
            for entry in self.entries:
                if entry.basis is Basis.SKIPPED:
                    begun[entry.step] -= 1
            self._begun = tuple(begun)
        return self._begun

    @property
    def done(self) -> Counts:
        begun, step = self.begun, self.in_hand
        return begun if step is None else (*begun[:step], begun[step] - 1, *begun[step + 1 :])

    @property
    def finished(self) -> Entries:
        """The entries but for the one in hand."""
        return self.entries if self.in_hand is None else self.entries[:-1]

    @property
    def values(self) -> dict[str, Value]:
        """What the entries have written to the typed state, and the failed tries of each loop."""
        ids = self.procedure.ids
        failed = {failures_of(ids[step]): failures(self.attempts, step) for step in self.procedure.retried}
        return dict(pair for entry in self.entries if entry.writes for pair in entry.writes) | failed

    @property
    def in_doubt(self) -> list[Repetition]:
        if not any(entry.in_doubt for entry in self.entries):
            return []
        return [repetition for repetition, entry in by_repetition(self.entries).items() if entry.in_doubt]

    def has_attempt(self, step: int, basis: Basis) -> bool:
        return any((attempt.step, attempt.basis) == (step, basis) for attempt in self.attempts)

    def begin(self, step: int, basis: Basis) -> None:
        self.finish()
        self.rewrite((*self.entries, Entry(step, basis, self.now_s)))

    def insert(self, entry: Entry) -> None:
        """Add a finished entry, ahead of the one in hand."""
        if self.in_hand is not None and self.last in self.hypothesis.faults:
            self.finish()  # it began too early, and the history must keep saying so
        self.rewrite((*self.finished, entry, *self.entries[len(self.finished) :]))

    def finish(self) -> None:
        """Mark the step in hand, if any, as done."""
        if self.in_hand is not None:
            self.rewrite((*self.entries[:-1], replace(self.entries[-1], done_s=self.now_s)))

    def close(self) -> None:
        """Keep the last step done, whatever the camera sees: they have said so, or been told to do another."""
        self._closed = self.entries[-1] if self.entries else None

    def resume(self) -> None:
        """Put the last step back in hand, unless it has been closed: the person had only paused in it."""
        last = self.entries[-1]
        if last.basis is not Basis.SKIPPED and not self.procedure.steps[last.step].evidence and last != self._closed:
            self.rewrite((*self.entries[:-1], replace(last, done_s=None)))

    def withdraw(self) -> None:
        """Take the last entry back."""
        self.rewrite(self.entries[:-1])

    def along(self, path: tuple[int, ...], basis: Basis) -> Entries:
        """Entries for these steps in this order, all done. Those that the history already has are kept.

        A step that needs proof has none this way, so it counts as left out.
        """
        known, steps = by_repetition(self.entries), self.procedure.steps
        entries = (
            known.get((step, number)) or Entry(step, Basis.SKIPPED if steps[step].needs_proof else basis, self.now_s)
            for step, number in repetitions(path)
        )
        return tuple(entry if entry.done_s is not None else replace(entry, done_s=self.now_s) for entry in entries)

    def rewrite(self, entries: Entries, attempts: Attempts | None = None) -> None:
        """Change to other entries one at a time, so that each event carries a state that matches it."""
        # What both begin with is left alone, so that a change late in a long run costs no more than an early one.
        same = same_start(self.entries, entries)
        start, entries = entries[:same], (*entries[:same], *map(self._clocked, entries[same:]))
        if attempts is not None and attempts != self.attempts:
            self.attempts = attempts
            self._set(self.entries)
        start_path = self.hypothesis.path[:same]
        current, wanted = _numbered(start_path, self.entries[same:]), _numbered(start_path, entries[same:])
        for repetition in reversed(list(current)):
            if repetition not in wanted:
                gone = current.pop(repetition)
                self._set((*start, *current.values()))
                if gone.basis is not Basis.SKIPPED:
                    self._events.emit(Kind.STEP_WITHDRAWN, *repetition)
        for repetition, entry in wanted.items():
            before, current[repetition] = current.get(repetition), entry
            if before != entry:
                self._set((*start, *(current[kept] for kept in wanted if kept in current)))
                self._emit_change(repetition, before, entry)
        if self.entries != entries:
            self._set(entries)
        self._on_rewritten()

    def restore(self, entries: Entries, attempts: Attempts, now_s: float, revision: int) -> None:
        """Take up saved entries. It emits no events, since they were emitted before the saving."""
        self.attempts = attempts
        self._set(tuple(map(self._clocked, entries)))
        self.now_s, self.revision = now_s, revision + 1

    def _clocked(self, entry: Entry) -> Entry:
        if (entry.done_s is None) == (entry.clock_s is None):
            return entry
        return replace(entry, clock_s=None if entry.done_s is None else self.clock())

    def _emit_change(self, repetition: Repetition, before: Entry | None, after: Entry) -> None:
        if before and before.basis is Basis.SKIPPED:
            before = None
        if after.basis is Basis.SKIPPED:
            if before:
                self._events.emit(Kind.STEP_WITHDRAWN, *repetition)
            return
        if before is None:
            self._events.emit(Kind.STEP_BEGUN, *repetition, basis=after.basis)
        if after.done_s is not None and (before is None or before.done_s is None):
            self._events.emit(Kind.STEP_DONE, *repetition, basis=after.basis)

    def _set(self, entries: Entries) -> None:
        shorter = len(entries) < len(self.entries)
        same = same_start(self.entries, entries)
        path = (*self.hypothesis.path[:same], *(entry.step for entry in entries[same:]))
        self.entries, self._begun, earlier = entries, None, self.procedure
        if self.procedure.conditions:
            self.procedure = given(self.procedure, self.values)
        if self.procedure is earlier:
            self.hypothesis = self.hypothesis.changed_to(self.procedure, path)
        else:
            self.hypothesis = hypothesis_of(self.procedure, path)
        self.revision += 1
        self._on_change(shorter)
