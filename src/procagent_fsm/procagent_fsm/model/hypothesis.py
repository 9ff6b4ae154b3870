"""Whole stories of a run, judged by the rules. The ledger holds one; the belief and a correction weigh many."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property

from .procedure import Procedure
from .rules import Order, Progress, advance, judge

Go = tuple[int, int]  # a step, and which time that it is done, from 1


@dataclass(frozen=True)
class Account:
    """One story of a run so far. Two are equal if they differ only in the order of steps that were legal."""

    progress: Progress
    faults: frozenset[Go] = frozenset()  # begun against their guard, or once too often
    path: tuple[int, ...] = field(default=(), compare=False)

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        """The belief looks accounts up many times a second."""
        return hash((self.progress, self.faults))

    def then(self, procedure: Procedure, *steps: int) -> "Account":
        progress, faults = self.progress, self.faults
        for step in steps:
            if judge(procedure, progress, step).order in (Order.EARLY, Order.SPENT):
                faults |= {(step, progress.counts[step] + 1)}
            progress = advance(procedure, progress, step)
        return Account(progress, faults, self.path + steps)


def account_of(procedure: Procedure, path: tuple[int, ...]) -> Account:
    return Account(Progress.start(procedure)).then(procedure, *path)


def goes(path: tuple[int, ...]) -> list[Go]:
    seen: Counter[int] = Counter()
    numbered = []
    for step in path:
        seen[step] += 1
        numbered.append((step, seen[step]))
    return numbered


def lacked_by(procedure: Procedure, account: Account, go: Go) -> tuple[int, ...]:
    """What should have come before that go, and had not."""
    before = account_of(procedure, account.path[: goes(account.path).index(go)])
    return judge(procedure, before.progress, go[0]).missing


def innocent_version(procedure: Procedure, account: Account, fault: Go) -> Account:
    """The same story with what a fault lacked done in time, or, if it lacked nothing, without that go."""
    at, lacked = goes(account.path).index(fault), lacked_by(procedure, account, fault)
    after = list(account.path[at:] if lacked else account.path[at + 1 :])
    for step in lacked:
        if step in after[1:] and not account.progress.skipped[step]:
            del after[after.index(step, 1)]  # it had been made up for
    return account_of(procedure, (*account.path[:at], *lacked, *after))


def without(procedure: Procedure, account: Account, unmade: Go) -> Account:
    """The story in which that go never happened, nor any later one of its step, nor any that needed it."""
    kept = Account(Progress.start(procedure))
    for go in goes(account.path):
        if go[0] != unmade[0] or go[1] < unmade[1]:
            longer = kept.then(procedure, go[0])
            if longer.faults <= account.faults:
                kept = longer
    return kept
