"""Which steps apply when: a task file's `when`, `one_of` and `retry`, checked and turned into conditions."""

from dataclasses import dataclass
from typing import Any

from pydantic import ValidationError

from procagent_fsm.model.procedure import Retry
from procagent_fsm.model.values import Bounds, Choice, Condition, failures_of
from procagent_runtime.io.documents import Place, shown
from procagent_runtime.io.text import hint

from .limits_entry import LimitsEntry
from .step_index import StepIndex

DONE = "done"


@dataclass(frozen=True)
class Need:
    """One thing on which it depends whether a step applies: a condition on another's value, or else that it is done."""

    step: int
    condition: Condition | None = None
    is_of_loop: bool = False  # the condition is on that step's failures, so that step is not waited for


class Branches:
    """By step: its alternatives, what it needs in order to apply, and its loop."""

    def __init__(self, index: StepIndex) -> None:
        self._index, self._entries = index, index.entries
        self.alternatives: dict[int, tuple[int, ...]] = {}
        self.retries: dict[int, Retry] = {}
        self._own: list[list[Need]] = [[] for _ in index.entries]
        for p, phase in enumerate(index.task.phases):
            for group in phase.one_of:
                self._add_group(p, group)
        for i, entry in enumerate(index.entries):
            p = index.phase_of[i]
            if not entry.undoes:
                self._own[i] += self._needs(index.task.phases[p].when, ("phases", p, "when"))
            self._own[i] += self._needs(entry.when, (*index.places[i], "when"))
            if entry.retry:
                self._add_loop(i)

    def needs(self, step: int) -> list[Need]:
        """All that a step needs. One that depends on another applies only where that does."""
        found = list(dict.fromkeys(self._own[step]))
        for need in found:
            found += [further for further in self._own[need.step] if further not in found]
        return found

    def loop_of(self, step: int) -> int | None:
        """The step whose failure is what this one is there for."""
        return next((need.step for need in self._own[step] if need.is_of_loop), None)

    def out_of_tries(self, step: int) -> Condition:
        return self._failed(step, self.retries[step].tries)

    def _failed(self, step: int, times: int) -> Condition:
        return Condition(failures_of(self._index.ids[step]), Bounds(least=times))

    def _add_group(self, phase: int, names: tuple[str, ...]) -> None:
        index, place = self._index, ("phases", phase, "one_of")
        group = sorted({index.find(name, place) for name in names})
        if len(group) < 2:
            raise index.document.error(place, "'one_of' needs two or more steps")
        for step in group:
            entry = self._entries[step]
            if index.phase_of[step] != phase or step in self.alternatives:
                raise index.document.error(place, f"'{entry.id}' must be a step of this phase, and in one group only")
            if stray := [key for key in ("optional", "recurring", "when", "retry") if getattr(entry, key)]:
                raise index.error(step, f"a step of 'one_of' cannot have '{stray[0]}'", stray[0])
            if entry.evidence and entry.evidence.timer_s:
                raise index.error(step, "a timer starts by itself, so it cannot be in 'one_of'; give it a 'when'")
            self.alternatives[step] = tuple(other for other in group if other != step)

    def _add_loop(self, step: int) -> None:
        index, entry = self._index, self._entries[step]
        retry, spec = entry.retry, entry.evidence and entry.evidence.evidence(entry.id)
        assert retry is not None
        if not (spec and spec.needs_proof and spec.value):
            raise index.error(step, "'retry' needs a 'number', a 'choice' or a 'serial' that can fail", "retry")
        if not spec.value.can_fail:
            raise index.error(step, "every value passes, so it would never retry; add limits or 'accept'", "retry")
        redo, repair, way_out = (
            index.named_by(step, getattr(retry, key), "retry", key) for key in ("redo", "repair", "otherwise")
        )
        named = [step, *redo, *repair, *way_out]
        if len(set(named)) < len(named):
            raise index.error(step, "'retry' names a step twice, or names its own", "retry")
        for other in (*repair, *way_out):
            if self.loop_of(other) is not None or other in self.alternatives:
                raise index.error(step, f"'{index.ids[other]}' already belongs to another loop or choice", "retry")
            self._own[other].append(Need(step, self._failed(step, 1 if other in repair else retry.tries), True))
        if retry.go_on and not way_out:
            raise index.error(step, "'go_on' needs an 'otherwise', or a failed step would count as passed", "retry")
        if repair and retry.tries == 1:
            raise index.error(step, "with one try, nothing is ever repaired; raise 'tries'", "retry")
        self.retries[step] = Retry(retry.tries, tuple(redo), tuple(repair), tuple(way_out), retry.go_on)

    def _needs(self, when: dict[str, Any], place: Place) -> list[Need]:
        return [self._need(self._index.find(name, place), wanted, place) for name, wanted in when.items()]

    def _need(self, step: int, wanted: object, place: Place) -> Need:
        entry, error = self._entries[step], self._index.document.error
        value = entry.evidence.evidence(entry.id).value if entry.evidence else None
        if wanted == DONE and not (isinstance(value, Choice) and DONE in value.options):
            return Need(step)
        if not (entry.evidence and entry.evidence.kind in ("number", "choice")):
            raise error(place, f"'{entry.id}' asks for no number or choice, so it can only be `{entry.id}: {DONE}`")
        if entry.count > 1 or entry.optional or step in self.alternatives or (entry.retry and entry.retry.go_on):
            raise error(place, f"'{entry.id}' decides what comes later, so it must be done exactly once")
        try:
            test = _range(value, wanted) if isinstance(value, Bounds) else _options(value, wanted)
        except ValidationError:
            raise error(place, f"'{entry.id}' is a number, so give it 'at_least', 'at_most' or both") from None
        except ValueError as cause:
            raise error(place, f"'{entry.id}': {cause}") from None
        return Need(step, Condition(entry.id, test))


def _range(value: Bounds, wanted: object) -> Bounds:
    limits = LimitsEntry.model_validate(wanted or None)
    bounds = limits.bounds(value.unit)
    if bounds.least > value.most or bounds.most < value.least:
        raise ValueError("no value within its own limits meets this")
    return bounds


def _options(value: object, wanted: object) -> Choice:
    assert isinstance(value, Choice)
    names = wanted if isinstance(wanted, list) and wanted else [wanted]
    for name in names:
        if not isinstance(name, str):
            raise ValueError(f"an option is text, but YAML reads this as {shown(name)}; put it in quotes")
        if name not in value.options:
            raise ValueError(f"'{name}' is none of its options; {hint(name, value.options)}")
        if name not in value.accepted:
            raise ValueError(f"'{name}' is not accepted, so nothing follows it; use 'retry' with 'repair'")
    return Choice(value.options, tuple(map(str, names)))
