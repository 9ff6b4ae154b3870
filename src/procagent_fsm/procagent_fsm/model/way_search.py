"""The greedy search for legal steps that lead up to another step."""

from collections.abc import Iterator

from .guards import AllOf, Counts, Guard
from .procedure import Procedure


class WaySearch:
    """One search. It changes its counts in place, so that its cost goes by the length of the way."""

    def __init__(self, procedure: Procedure, position: Counts, avoid: frozenset[int]) -> None:
        self._steps, self._counts, self._avoid = procedure.steps, list(position), set(avoid)
        self._settled: set[int] = set()  # by id(): guards that hold, and that no further step can break
        self.way: list[int] = []

    def reach(self, step: int) -> bool:
        """Extend `way` until the guard of `step` holds. If that fails, `way` is left as it was."""
        guard, length = self._steps[step].guard, len(self.way)
        avoided = {step} - self._avoid
        self._avoid |= avoided
        is_possible = True
        while is_possible and not self._holds(guard):
            for helper in self._helpers(guard):
                if helper in self._avoid or self._counts[helper] >= self._steps[helper].most:
                    continue
                if self.reach(helper):
                    self.way.append(helper)
                    self._counts[helper] += 1
                    break
                # Trying a dead end once keeps the search from growing exponentially.
                avoided.add(helper)
                self._avoid.add(helper)
            else:
                self._go_back(length)
                is_possible = False
        self._avoid -= avoided
        return is_possible

    def _holds(self, guard: Guard) -> bool:
        if not isinstance(guard, AllOf):
            return guard.holds(self._counts)
        for part in guard.parts:
            if id(part) not in self._settled:
                if not self._holds(part):
                    return False
                if part.is_lasting:
                    self._settled.add(id(part))
        return True

    def _helpers(self, guard: Guard) -> Iterator[int]:
        if not isinstance(guard, AllOf):
            yield from guard.helpers(self._counts)
            return
        for part in guard.parts:
            if id(part) not in self._settled:
                yield from self._helpers(part)

    def _go_back(self, length: int) -> None:
        while len(self.way) > length:
            self._counts[self.way.pop()] -= 1
            self._settled.clear()
