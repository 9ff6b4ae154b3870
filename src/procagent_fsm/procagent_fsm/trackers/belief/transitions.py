"""Which step is likely to come next in a task that has rounds, going by the order of steps in its takes."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from procagent_fsm.model.procedure import Procedure
from procagent_fsm.model.rules import Progress, plan

from .durations import Table
from .tuning import Tuning


@dataclass(frozen=True)
class Context:
    """Where a sequence of steps has got to."""

    last: int | None
    before_last: int | None
    number: int  # of the last step's repetition, up to that step's count


class Transitions:
    """Counts of which step followed which in the takes."""

    def __init__(self, procedure: Procedure, sequences: Sequence[Sequence[str]], tuning: Tuning, graded: bool) -> None:
        self._procedure, self._tuning = procedure, tuning
        self._openness = 1.0 if graded else tuning.unshown_in_labels
        paths = [tuple(procedure.ids.index(name) for name in names if name in procedure.ids) for names in sequences]
        self._seen: dict[int | None, list[tuple[Context, int]]] = defaultdict(list)
        for path in paths or [plan(procedure, Progress.start(procedure).counts)]:
            for at, following in enumerate((*path, len(procedure.steps))):
                context = self.context(path[:at])
                self._seen[context.last].append((context, following))
        self._known: dict[Context, Table] = {}

    def context(self, path: tuple[int, ...]) -> Context:
        if not path:
            return Context(None, None, 0)
        number = min(path.count(path[-1]), self._procedure.steps[path[-1]].count)
        return Context(path[-1], path[-2] if len(path) > 1 else None, number)

    def after(self, path: tuple[int, ...]) -> Table:
        """The probability of each step, then of the end. A moment of a take counts for more if it is like this one."""
        context, tuning = self.context(path), self._tuning
        if context not in self._known:
            votes = np.zeros(len(self._procedure.steps) + 1)
            for seen, following in self._seen[context.last]:
                weight = 1.0 if seen.before_last == context.before_last else tuning.other_lead
                votes[following] += weight * (1.0 if seen.number == context.number else tuning.other_round)
            votes += self._openness * (tuning.unshown + tuning.unshown_share * votes.sum()) / len(votes)
            self._known[context] = votes / votes.sum()
        return self._known[context]
