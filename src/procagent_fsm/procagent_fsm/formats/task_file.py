"""The task file, task.yaml, and how it becomes a procedure."""

from procagent_fsm.model.guards import NEVER, AllOf, AnyOf, AtLeast, Given, Guard, parse_guard
from procagent_fsm.model.procedure import Briefing, Deadline, Knowledge, Phase, Procedure, Step, Watching
from procagent_fsm.model.values import failures_of
from procagent_fsm.model.variants import given
from procagent_runtime.io.documents import Document, Place

from .branches import Branches
from .step_index import StepIndex
from .task_entries import TaskEntry
from .ways_through import check_ways_through

FORMAT = 3
LONGEST_WARNING_S = 60  # of a deadline, unless the task says


def to_procedure(document: Document) -> Procedure:
    """The procedure as it stands at the start of a run."""
    document.require_format(FORMAT)
    index = StepIndex(document, document.validate(TaskEntry))
    procedure = _Builder(index).build()
    check_ways_through(procedure, index)
    return given(procedure, {failures_of(step.id): 0 for step in procedure.steps if step.retry})


class _Builder:
    """Turns a validated file into a procedure. All that a step waits for becomes part of its guard."""

    def __init__(self, index: StepIndex) -> None:
        self._index, self._task, self._entries = index, index.task, index.entries
        self._branches = Branches(index)

    def build(self) -> Procedure:
        task, branches, numbers = self._task, self._branches, range(len(self._entries))
        phases = tuple(self._phase(i) for i in range(len(task.phases)))
        conditions = [need.condition for i in numbers for need in branches.needs(i) if need.condition]
        conditions += [branches.out_of_tries(i) for i in branches.retries]
        return Procedure(
            task.id,
            task.name,
            phases,
            tuple(self._step(i, phases) for i in numbers),
            Watching(**dict(task.watch)),
            tuple(field for entry in self._entries if entry.evidence for field in entry.evidence.fields(entry.id)),
            approved=task.status == "approved",
            coaching=task.coaching,
            keep=task.keep,
            document=task.document,
            version=task.version,
            conditions=tuple(dict.fromkeys(conditions)),
        )

    def _phase(self, number: int) -> Phase:
        entry, index = self._task.phases[number], self._index
        members = [i for i, phase in enumerate(index.phase_of) if phase == number and not self._entries[i].undoes]
        until: Guard = AllOf(tuple(self._complete(i) for i in members if not self._entries[i].optional))
        if entry.until and entry.when:
            raise index.document.error(("phases", number, "until"), "'until' does not go with 'when'; use 'one_of'")
        if entry.until:
            until = self._parse(entry.until, ("phases", number, "until"))
        return Phase(entry.id, entry.title or entry.id.replace("_", " "), until, bool(entry.until))

    def _step(self, i: int, phases: tuple[Phase, ...]) -> Step:
        index, entry, branches = self._index, self._entries[i], self._branches
        deciders = (need.step for need in branches.needs(i) if need.condition and not need.is_of_loop)
        return Step(
            id=entry.id,
            title=entry.title.rstrip("."),
            aliases=entry.aliases,
            phase=index.phase_of[i],
            count=entry.count,
            optional=entry.optional or bool(entry.undoes),
            minor=entry.minor,
            repeatable=entry.repeatable,
            recurring=entry.recurring,
            guard=NEVER if entry.undoes else self._guard(i, phases),
            looks_like=entry.looks_like or f"a person who is told to {entry.title}",
            knowledge=Knowledge(entry.how, entry.done_when, entry.mistakes, entry.recovery, entry.source),
            evidence=entry.evidence.evidence(entry.id, self._task.format >= 3) if entry.evidence else None,
            briefing=Briefing(entry.parts, entry.tools, entry.warnings, entry.acknowledge, entry.picture),
            waived=self._waived(i),
            alternatives=branches.alternatives.get(i, ()),
            decided_by=tuple(dict.fromkeys(deciders)),
            retry=branches.retries.get(i),
            deadline=self._deadline(i),
            undoes=index.named_by(i, (entry.undoes,), "undoes")[0] if entry.undoes else None,
        )

    def _guard(self, i: int, phases: tuple[Phase, ...]) -> Guard:
        entry, branches = self._entries[i], self._branches
        # A loop's own steps come when its test fails, whatever phase they are written in.
        loops = [need.step for need in branches.needs(i) if need.is_of_loop]
        parts = [] if loops else [earlier.until for earlier in phases[: self._index.phase_of[i]]]
        parts += [self._complete(step) for step in self._awaited(i) if step not in loops]
        for need in branches.needs(i):
            parts.append(Given(need.condition) if need.condition else self._done(need.step))
        parts += [_never_begun(other) for other in branches.alternatives.get(i, ())]
        for test, retry in branches.retries.items():
            if i == test or (i in retry.redo and not any(i in self._awaited(step) for step in retry.repairs)):
                parts += [self._complete(step) for step in retry.repairs]
            if i == test:
                parts += [self._complete(step) for step in retry.redo if not self._entries[step].optional]
        if entry.retry:
            parts.append(Given(branches.out_of_tries(i), wanted=False))
        if entry.guard:
            parts.append(self._parse(entry.guard, (*self._index.places[i], "guard")))
        return AllOf(tuple(parts))

    def _awaited(self, i: int) -> list[int]:
        """The steps that a step really waits for. One that may be left out passes on what it waits for itself."""
        found = self._named_as_earlier(i)
        for step in found:
            if self._entries[step].optional or self._branches.needs(step):
                found += [earlier for earlier in self._named_as_earlier(step) if earlier not in found]
        return [step for step in found if not self._entries[step].optional]

    def _named_as_earlier(self, i: int) -> list[int]:
        entry, loop = self._entries[i], self._branches.loop_of(i)
        steps = self._index.named_by(i, entry.after, "after")
        steps += [need.step for need in self._branches.needs(i) if not need.is_of_loop]
        if entry.deadline:
            steps += self._index.named_by(i, (entry.deadline.after,), "deadline")
        return [step for step in dict.fromkeys(steps) if step != loop]

    def _done(self, i: int) -> Guard:
        return AtLeast(((i, 1),), self._entries[i].count)

    def _complete(self, i: int) -> Guard:
        """That nothing need wait for a step: it or an alternative is done, or it does not apply."""
        retry, branches = self._entries[i].retry, self._branches
        ways = [self._done(step) for step in (i, *branches.alternatives.get(i, ()))] + self._exemptions(i)
        if retry and retry.go_on:
            way_out = (self._complete(step) for step in branches.retries[i].way_out if not self._entries[step].optional)
            ways.append(AllOf((Given(branches.out_of_tries(i)), *way_out)))
        return ways[0] if len(ways) == 1 else AnyOf(tuple(ways))

    def _exemptions(self, i: int) -> list[Guard]:
        """The ways in which a step can fail to apply."""
        needs = self._branches.needs(i)
        return [Given(need.condition, wanted=False) if need.condition else _never_begun(need.step) for need in needs]

    def _waived(self, i: int) -> Guard:
        entry, ways = self._entries[i], self._exemptions(i)
        if others := self._branches.alternatives.get(i):
            # Until one of them is begun, the first stands for them all.
            is_first = i < min(others)
            chosen = AtLeast(tuple((other, 1) for other in others), 1)
            ways.append(AllOf((_never_begun(i), chosen)) if is_first else _never_begun(i))
        if entry.retry and entry.retry.go_on:
            ways.append(Given(self._branches.out_of_tries(i)))
        return AnyOf(tuple(ways)) if ways else NEVER

    def _deadline(self, i: int) -> Deadline | None:
        if (entry := self._entries[i].deadline) is None:
            return None
        warn_s = entry.warn_s or min(LONGEST_WARNING_S, entry.within_s // 3)
        return Deadline(self._index.named_by(i, (entry.after,), "deadline")[0], entry.within_s, warn_s)

    def _parse(self, text: str, place: Place) -> Guard:
        try:
            return parse_guard(text, self._index.ids)
        except ValueError as error:
            raise self._index.document.error(place, f"in `{text[:80]}`: {error}") from None


def _never_begun(step: int) -> Guard:
    return AtLeast(((step, -1),), 0)
