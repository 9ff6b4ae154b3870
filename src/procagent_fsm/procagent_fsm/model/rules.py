"""What is legal, as pure functions over frozen progress. Steps are named by their index in the procedure."""

from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property, lru_cache
from itertools import islice
from operator import add

from .guards import Counts, holds
from .procedure import Procedure
from .way_search import WaySearch


@dataclass(frozen=True)
class Progress:
    """The counters of a run, by step."""

    counts: Counts  # how often each step has been begun
    skipped: Counts  # how often it was passed over and is still owed

    @classmethod
    def start(cls, procedure: Procedure) -> "Progress":
        return cls((0,) * len(procedure.steps), (0,) * len(procedure.steps))

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        """The hash, cached because it goes over every step and the rules are looked up by it."""
        return hash((self.counts, self.skipped))

    @cached_property
    def position(self) -> Counts:
        """The counts that guards are tested on. Skipped steps are included, so that one skip is one violation."""
        return tuple(map(add, self.counts, self.skipped)) if any(self.skipped) else self.counts


class Order(Enum):
    """How beginning a step now would stand with the rules."""

    LEGAL = auto()
    LATE = auto()  # it was skipped, and is being made up for
    EARLY = auto()  # its guard does not hold
    SPENT = auto()  # it has been done as often as it should be


@dataclass(frozen=True)
class Ruling:
    """What `judge` says of a step."""

    order: Order
    missing: tuple[int, ...] = ()  # for EARLY, the steps that would make it legal; none if it is too late for that


@lru_cache(maxsize=1 << 12)
def judge(procedure: Procedure, progress: Progress, step: int) -> Ruling:
    """Whether a step may begin now, and if it is early, what is missing."""
    if _owing(procedure, progress, step).skipped[step]:
        return Ruling(Order.LATE)
    if progress.counts[step] >= procedure.steps[step].most:
        return Ruling(Order.SPENT)
    if holds(procedure.steps[step].guard, progress.position):
        return Ruling(Order.LEGAL)
    return Ruling(Order.EARLY, way_to(procedure, progress.position, step) or ())


def is_legal(procedure: Procedure, progress: Progress, step: int) -> bool:
    """Whether `judge` would say LEGAL. It is cheaper, since it does not look for what an early step lacks."""
    if _owing(procedure, progress, step).skipped[step] or progress.counts[step] >= procedure.steps[step].most:
        return False
    return holds(procedure.steps[step].guard, progress.position)


def may_begin(procedure: Procedure, progress: Progress, step: int) -> bool:
    """Whether `judge` would say LEGAL or LATE, and as cheap as `is_legal`."""
    return bool(_owing(procedure, progress, step).skipped[step]) or is_legal(procedure, progress, step)


def advance(procedure: Procedure, progress: Progress, step: int) -> Progress:
    """Progress once a step has begun, legal or not; what it jumped over becomes skipped."""
    ruling = judge(procedure, progress, step)
    skipped = _plus(_owing(procedure, progress, step).skipped, ruling.missing)
    if ruling.order is Order.LATE:
        skipped = (*skipped[:step], skipped[step] - 1, *skipped[step + 1 :])
    return Progress(_plus(progress.counts, (step,)), skipped)


def _owing(procedure: Procedure, progress: Progress, step: int) -> Progress:
    """Progress with the debt of a step's alternative moved to the step, since doing either one pays it."""
    owed = [i for i in procedure.steps[step].alternatives if progress.skipped[i] and not progress.counts[i]]
    if not owed:
        return progress
    skipped = [0 if i in owed else count for i, count in enumerate(progress.skipped)]
    skipped[step] = procedure.steps[step].count
    return Progress(progress.counts, tuple(skipped))


def way_to(
    procedure: Procedure, position: Counts, step: int, avoid: frozenset[int] = frozenset()
) -> tuple[int, ...] | None:
    """A short run of legal steps after which the guard of `step` holds; None if a greedy search finds none."""
    search = WaySearch(procedure, position, avoid)
    return tuple(search.way) if search.reach(step) else None


@lru_cache(maxsize=1 << 6)
def allowed(procedure: Procedure, progress: Progress) -> tuple[int, ...]:
    """The steps that are short of their count and may begin now, owed ones included."""
    position, counts, found = progress.position, progress.counts, []
    for i, step in enumerate(procedure.steps):
        owed = _owing(procedure, progress, i).skipped[i] if step.alternatives else progress.skipped[i]
        if (owed and step.guard.holds(counts)) or (position[i] < step.count and step.guard.holds(position)):
            found.append(i)
    return tuple(found)


@lru_cache(maxsize=1 << 10)
def plan(procedure: Procedure, position: Counts, last: int | None = None) -> tuple[int, ...]:
    """One legal way from here to the end, taking an optional step only where another needs it.

    `last` is the step that was begun last, which says how far the round has got.
    """
    way: tuple[int, ...] = ()
    while True:
        short = short_of_count(procedure, position)
        legal = (step for step in short if holds(procedure.steps[step].guard, position))
        # Outside rounds the first is taken, so the others need not be tested.
        ready = in_turn(procedure, tuple(legal if procedure.has_rounds else islice(legal, 1)), way[-1] if way else last)
        more = ready[:1] or next((lead for step in short if (lead := way_to(procedure, position, step))), ())
        if not more:
            return way
        way, position = way + more, _plus(position, more)


def in_turn(procedure: Procedure, steps: tuple[int, ...], last: int | None) -> tuple[int, ...]:
    """These steps, with only one of the recurring ones: the next required one in the file's order, going round."""
    recurring = [step for step in steps if procedure.steps[step].recurring]
    required = [step for step in recurring if not procedure.steps[step].optional]
    due = [step for step in required if last is not None and step > last] or required
    return tuple(step for step in steps if step not in recurring or step in due[:1])


def footing(procedure: Procedure, progress: Progress) -> Counts:
    """The counts to plan from. Owed steps are not taken as done, except minor ones that would block the rest."""
    counts = progress.counts
    for step in (i for i, owed in enumerate(progress.skipped) for _ in range(owed) if procedure.steps[i].minor):
        if short_of_count(procedure, _plus(counts, plan(procedure, counts))):
            counts = _plus(counts, (step,))
    return counts


def phase_of(procedure: Procedure, progress: Progress) -> int:
    """The index of the first phase that is not over; the number of phases once all are."""
    position = progress.position
    return next(
        (i for i, phase in enumerate(procedure.phases) if not holds(phase.until, position)), len(procedure.phases)
    )


@lru_cache(maxsize=1 << 10)
def required(procedure: Procedure, counts: Counts) -> Counts:
    """How often each step has to be done. Of a choice that is still open, that is its first way."""
    steps = procedure.steps
    needed = procedure.full_counts
    if waived := {i for i in procedure.waivable if holds(steps[i].waived, counts)}:
        needed = tuple(0 if i in waived else count for i, count in enumerate(needed))
    for phase in (phase for phase in procedure.phases if phase.is_custom):
        while True:
            reached = tuple(map(max, counts, needed))
            helpers = [i for i in phase.until.helpers(reached) if steps[i].optional and reached[i] < steps[i].count]
            if not helpers:
                break
            needed = tuple(reached[i] + 1 if i == helpers[0] else count for i, count in enumerate(needed))
    return needed


def short_of_count(procedure: Procedure, counts: Counts) -> tuple[int, ...]:
    """The required steps that have been done less often than they have to be."""
    return tuple(i for i, needed in enumerate(required(procedure, counts)) if counts[i] < needed)


def missed(procedure: Procedure, counts: Counts) -> tuple[int, ...]:
    """The steps that are short of their count, and the other ways of each choice that was not made."""
    short = short_of_count(procedure, counts)
    others = [other for step in short if not counts[step] for other in procedure.steps[step].alternatives]
    if any(procedure.steps[step].optional for step in short):
        helpers = (i for phase in procedure.phases if phase.is_custom for i in phase.until.helpers(counts))
        others += [i for i in helpers if counts[i] < procedure.steps[i].count]
    return tuple(sorted({*short, *others}))


@lru_cache(maxsize=1 << 10)
def prerequisites(procedure: Procedure, step: int) -> tuple[int, ...]:
    """The steps without which `step` cannot begin for the first time."""
    start, plain = Progress.start(procedure).counts, _plainly_needed(procedure, step)
    used = sorted(set(way_to(procedure, start, step) or ()))
    return tuple(i for i in used if i in plain or way_to(procedure, start, step, frozenset({i})) is None)


def _plainly_needed(procedure: Procedure, step: int) -> set[int]:
    """The prerequisites that can be read off the guards, with no search."""
    found: set[int] = set()
    waiting = [step]
    while waiting:
        further = procedure.steps[waiting.pop()].guard.needs - found
        found |= further
        waiting += further
    return found


def dead_ends(procedure: Procedure, first: tuple[int, ...] = ()) -> tuple[list[int], list[int]]:
    """The steps that fall short of their count, and the phases that do not end, on the way that `plan` finds.

    That way begins with the steps `first`.
    """
    start = _plus(Progress.start(procedure).counts, first)
    end = _plus(start, plan(procedure, start))
    for step in (i for i, one in enumerate(procedure.steps) if one.optional for _ in range(one.count)):
        if end[step] < procedure.steps[step].count and holds(procedure.steps[step].guard, end):
            end = _plus(end, (step,))
    stuck = [i for i, phase in enumerate(procedure.phases) if not holds(phase.until, end)]
    return list(short_of_count(procedure, end)), stuck


def _plus(counts: Counts, steps: tuple[int, ...]) -> Counts:
    if not steps:
        return counts
    raised = list(counts)
    for step in steps:
        raised[step] += 1
    return tuple(raised)
