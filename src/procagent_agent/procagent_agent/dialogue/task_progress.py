"""What is in hand, next, owed and left in a run, worked out from its state for giving advice."""

from dataclasses import dataclass
from functools import cached_property

from procagent_fsm.model import rules
from procagent_fsm.model.events import State
from procagent_fsm.model.guards import Counts, holds
from procagent_fsm.model.procedure import Procedure, Step
from procagent_fsm.model.values import failures_of
from procagent_fsm.model.variants import given


@dataclass(frozen=True)
class TaskProgress:
    """A run's state, read through the procedure's rules.

    Unlike the tracker, it never takes a step that is owed as done.
    """

    procedure: Procedure
    state: State

    @classmethod
    def of(cls, procedure: Procedure, state: State) -> "TaskProgress":
        """Progress by the rules of the variant that the state's values have decided."""
        return cls(given(procedure, dict(state.values)), state)

    @cached_property
    def counts(self) -> Counts:
        rows = self.state.steps
        progress = rules.Progress(tuple(row.begun + row.left_out for row in rows), tuple(row.skipped for row in rows))
        return rules.footing(self.procedure, progress)

    @property
    def in_hand(self) -> Step | None:
        return self.procedure.step(self.state.in_hand) if self.state.in_hand else None

    @cached_property
    def next_steps(self) -> list[Step]:
        """The steps that may begin once the one in hand is done."""
        steps = self.procedure.steps
        open_steps = (i for i, step in enumerate(steps) if step.id in self.state.allowed or step in self.owed)
        ready = tuple(i for i in open_steps if self.counts[i] < steps[i].count and holds(steps[i].guard, self.counts))
        return [steps[i] for i in rules.in_turn(self.procedure, ready, self._last)]

    @property
    def _last(self) -> int | None:
        return self.procedure.ids.index(self.state.begun[-1]) if self.state.begun else None

    @cached_property
    def owed(self) -> list[Step]:
        """The steps that were passed over, once for each repetition."""
        columns = zip(self.procedure.steps, self.state.steps, self.counts, strict=True)
        return [step for step, row, count in columns for _ in range(row.begun + row.left_out + row.skipped - count)]

    @cached_property
    def ahead(self) -> list[Step]:
        """The required repetitions that have not begun, in a legal order as far as there is one."""
        steps, needed = self.procedure.steps, rules.required(self.procedure, self.counts)
        way = [i for i in rules.plan(self.procedure, self.counts, self._last) if needed[i]]
        for i in rules.short_of_count(self.procedure, self.counts):
            way += [i] * (needed[i] - self.counts[i] - way.count(i))
        return [steps[i] for i in way]

    @property
    def remaining(self) -> list[Step]:
        """The repetitions ahead, after the one in hand if that is required."""
        doing = self.in_hand
        needed = doing is not None and not doing.optional and self.count(doing) <= doing.count
        return [doing, *self.ahead] if doing and needed else self.ahead

    @property
    def last_begun(self) -> Step | None:
        """The newest step that was begun, the minor ones aside."""
        begun = map(self.procedure.step, reversed(self.state.begun))
        return next((step for step in begun if not step.minor), None)

    @property
    def out_of_tries(self) -> Step | None:
        """The step whose loop has come to its limit, if that holds up the rest."""
        values = dict(self.state.values)
        loops = (step for step in self.ahead if step.retry and values.get(failures_of(step.id)) == step.retry.tries)
        return next(loops, None)

    def is_waived(self, step: Step) -> bool:
        """Whether a choice, a value or a loop has left a step out of this run."""
        index = self.procedure.ids.index(step.id)
        own = self.procedure.steps[index]
        return holds(own.waived, self.counts) and rules.way_to(self.procedure, self.counts, index) is None

    def count(self, step: Step) -> int:
        """How many repetitions of a step are begun or were left out on purpose."""
        return self.counts[self.procedure.ids.index(step.id)]

    def lacking(self, step: Step) -> list[Step] | None:
        """The repetitions that must come before this step's next one, or should have come before its last.

        None if it is too late for the step.
        """
        index = self.procedure.ids.index(step.id)
        if self.count(step) >= step.count:
            return [other for other in self.owed if self.comes_before(other, step)]
        if step in self.next_steps or (step.recurring and holds(step.guard, self.counts)):
            return []
        way = rules.way_to(self.procedure, self.counts, index)
        return [self.procedure.steps[i] for i in way] if way else None

    def comes_before(self, earlier: Step, later: Step) -> bool:
        ids = self.procedure.ids
        return ids.index(earlier.id) in rules.prerequisites(self.procedure, ids.index(later.id))
