"""Mines what must come before what. It orders repetitions, so a repeated group needs no rule of its own."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import mean, median

import numpy as np
from numpy.typing import NDArray

from procagent.datasets.step_files import Span
from procagent_agent.wording.words import content_stems

from .assembly import NEAR, is_assembly, may_wait_for
from .counting import Census, Takes

Repetition = tuple[str, int]  # a label, and which time, from 0
Relation = NDArray[np.bool_]
SLIPS = 0.12  # the share of takes that may break an order without lifting it
WANDERS = 2  # a step that swaps with this many others
MANY_TAKES = 8  # so many seldom agree on an order by chance


@dataclass(frozen=True)
class Order:
    """A partial order of the steps' repetitions."""

    repetitions: tuple[Repetition, ...]  # in the usual order
    before: Relation  # transitive
    freed: tuple[tuple[str, str], ...]  # pairs that every take kept in order, probably by chance

    @property
    def labels(self) -> list[str]:
        return list(dict.fromkeys(label for label, _ in self.repetitions))

    @cached_property
    def places(self) -> dict[str, list[int]]:
        """For each label, the indices of its repetitions."""
        found: dict[str, list[int]] = defaultdict(list)
        for i, (label, _) in enumerate(self.repetitions):
            found[label].append(i)
        return dict(found)

    def among(self, labels: Sequence[str]) -> Relation:
        """The direct links between the repetitions of these steps."""
        inside = self._inside(labels)
        return _direct(self.before & inside & inside[:, None])

    def directly_before(self, label: str, others: Sequence[str]) -> set[str]:
        """Those of `others` that have a repetition before one of this step's, with none of these steps between."""
        inside, found = self._inside([label, *others]), set()
        for own in self.places.get(label, ()):
            earlier = self.before[:, own] & inside
            direct = earlier & ~(self.before & earlier).any(axis=1)
            found |= {self.repetitions[i][0] for i in np.flatnonzero(direct)}
        return found - {label}

    def _inside(self, labels: Sequence[str]) -> Relation:
        inside = np.zeros(len(self.repetitions), bool)
        inside[[i for label in labels for i in self.places.get(label, ())]] = True
        return inside


def _numbers(census: Census, repetitions: Sequence[Span]) -> list[Repetition | None]:
    """Numbers a take's repetitions.

    Where it has another count than is usual, they cannot be told apart, and get None.
    """
    totals, seen = Counter(repetition.label for repetition in repetitions), Counter[str]()
    found: list[Repetition | None] = []
    for repetition in repetitions:
        step, total = census.steps[repetition.label], totals[repetition.label]
        counted = total - 1 if step.minor else 0  # of a preparation, the last one counts
        if step.count == total:
            found.append((repetition.label, seen[repetition.label]))
        elif step.count == 1 and seen[repetition.label] == counted:
            found.append((repetition.label, 0))
        else:
            found.append(None)
        seen[repetition.label] += 1
    return found


def mine_order(census: Census, takes: Takes, rounds: Sequence[frozenset[str]] = ()) -> Order:
    """The order that the takes agree on.

    Each group that is done in rounds is ordered as one step, and its members have no order among themselves.
    """
    groups = [members for labels in rounds if (members := _round_order(census, takes, labels))]
    leader = {label: members[0] for members in groups for label in members}
    order = _mine(census, [_path(census, census.repetitions(spans), leader) for spans in takes], takes)
    members_of = {members[0]: members for members in groups}
    repetitions, origins = [], []
    for i, (label, number) in enumerate(order.repetitions):
        own = [(label, number)]
        if label in members_of:
            own = [(member, n) for member in members_of[label] for n in range(census.steps[member].count)]
        repetitions += own
        origins += [i] * len(own)
    return Order(tuple(repetitions), order.before[np.ix_(origins, origins)], order.freed)


def _round_order(census: Census, takes: Takes, labels: frozenset[str]) -> list[str]:
    """The members of a round, by where each usually comes for the first time."""
    places: dict[str, list[int]] = defaultdict(list)
    for spans in takes:
        firsts = list(
            dict.fromkeys(repetition.label for repetition in census.repetitions(spans) if repetition.label in labels)
        )
        for label in firsts:
            places[label].append(firsts.index(label) - len(firsts))
    return sorted(places, key=lambda label: median(places[label]))


def _path(census: Census, repetitions: Sequence[Span], leader: Mapping[str, str]) -> list[Repetition]:
    """A take's numbered repetitions, in which a whole group of rounds is one repetition of its first member."""
    others = iter(_numbers(census, [repetition for repetition in repetitions if repetition.label not in leader]))
    path = [(leader[repetition.label], 0) if repetition.label in leader else next(others) for repetition in repetitions]
    return list(dict.fromkeys(repetition for repetition in path if repetition))


def _mine(census: Census, paths: Sequence[list[Repetition]], takes: Takes) -> Order:
    places: dict[Repetition, list[float]] = defaultdict(list)
    for path in paths:
        for i, repetition in enumerate(path):
            places[repetition].append(i / len(path))
    repetitions = sorted(places, key=lambda repetition: mean(places[repetition]))
    votes = np.zeros((len(repetitions), len(repetitions)), int)
    numbers = {repetition: i for i, repetition in enumerate(repetitions)}
    for path in paths:
        own = np.array([numbers[repetition] for repetition in path], int)
        votes[np.ix_(own, own)] += ~np.tri(len(own), dtype=bool)
    supported = (votes > 0) & (SLIPS * (votes + votes.T) >= votes.T)
    is_loose = is_assembly(census.steps) and len(paths) < MANY_TAKES and bool((votes * votes.T).any())
    if is_loose:
        supported &= _in_an_assembly(repetitions, paths, takes)
    before = _without_circles(supported, votes)
    swaps = (votes > 0) & (votes.T > 0) & ~before & ~before.T
    freed = [] if is_loose else _free_coincidences(census, repetitions, before, swaps)
    usual = _first_order(before)
    return Order(tuple(repetitions[i] for i in usual), before[np.ix_(usual, usual)], tuple(freed))


def _without_circles(links: Relation, votes: NDArray[np.int64]) -> Relation:
    """All that follows from the links. Takes that share few steps can close a circle, which loses its weakest link."""
    before = links.copy()
    for middle in range(len(before)):
        before[before[:, middle]] |= before[middle]
    if not before.diagonal().any():
        return before
    before, itself = np.zeros_like(links), np.eye(len(links), dtype=bool)
    for a, b in sorted(np.argwhere(links).tolist(), key=lambda pair: -votes[pair[0], pair[1]]):
        if not (before[a, b] or before[b, a]):
            before[before[:, a] | itself[a]] |= before[b] | itself[b]
    return before


def _first_order(before: Relation) -> list[int]:
    """The indices in an order that keeps to `before`, the lowest first wherever there is a choice."""
    awaited, order = before.sum(axis=0), []
    for _ in range(len(before)):
        first = int(np.flatnonzero(awaited == 0)[0])
        awaited -= before[first]
        awaited[first] = -1
        order.append(first)
    return order


def _in_an_assembly(repetitions: Sequence[Repetition], paths: Sequence[list[Repetition]], takes: Takes) -> Relation:
    """The pairs that every take has in this order, with a reason in how their parts are joined."""
    labels = [[span.label for span in spans] for spans in takes]  # a label that became no step still joins parts
    related = np.zeros((len(repetitions), len(repetitions)), bool)
    places = [{repetition: i for i, repetition in enumerate(path)} for path in paths]
    shared = [i for i, one in enumerate(repetitions) if all(one in own for own in places)]
    at = np.array([[own[repetitions[i]] for own in places] for i in shared], int).reshape(len(shared), len(paths))
    gaps = at[None] - at[:, None]
    for a, b in np.argwhere(gaps.min(axis=2) > 0).tolist():
        first, second, apart = repetitions[shared[a]][0], repetitions[shared[b]][0], gaps[a, b].tolist()
        # A step waits for none that is far off in every take, which spares nearly all pairs a look at their parts.
        is_near = min(apart) <= NEAR and all(second in take for take in labels)  # a round's first may be missing
        related[shared[a], shared[b]] = first == second or (is_near and may_wait_for(first, second, apart, labels))
    return related


def _free_coincidences(
    census: Census, repetitions: Sequence[Repetition], before: Relation, swaps: Relation
) -> list[tuple[str, str]]:
    """Removes from `before` the links that look like chance, and returns them.

    A few takes show only a few of the orders that are right, and every needless link is a false alarm. So two steps
    that both move about are freed if they handle nothing in common, or are the same thing done to different things.
    """
    single = np.array([census.steps[label].count == 1 and not census.steps[label].optional for label, _ in repetitions])
    moves = (swaps & single).sum(axis=1) * single
    words = [[stem for stem in content_stems(label) if not stem.isdigit()] or [label] for label, _ in repetitions]

    def is_chance(a: int, b: int) -> bool:
        (verb, *things), (other_verb, *others) = words[a], words[b]
        unrelated = not ({verb, *things} & set(others)) - {other_verb} and bool(things and others)
        return bool(
            min(moves[a], moves[b]) >= (1 if verb == other_verb else WANDERS) and (verb == other_verb or unrelated)
        )

    freed = []
    while pairs := [(a, b) for a, b in np.argwhere(_direct(before)).tolist() if is_chance(a, b)]:
        for a, b in pairs:
            before[a, b] = False
            freed.append((repetitions[a][0], repetitions[b][0]))
    return freed


def _direct(before: Relation) -> Relation:
    return np.asarray(before & ~(before.astype(np.float32) @ before.astype(np.float32) > 0))
