"""Clusters the stretches, within and across takes, that show the same step."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from procagent_fsm.text.removals import is_removal
from procagent_perception.encoders.vectors import Vectors

from .narration import contradict

LOOKS, PLACE = 0.5, 0.8  # their weights beside the words'
ALIKE_IN_WORDS, ALIKE_IN_LOOKS = 0.5, 0.05
REPEATED_IN_WORDS, REPEATED_IN_LOOKS = 0.95, 0.7  # one take's steps are all different, unless plainly not
SAME_LABEL = 0.75
SLOT = 0.3  # what standing between the same steps makes up for
NEVER = -1e3


@dataclass(frozen=True)
class Item:
    """A stretch of one take, or all the stretches that share a label."""

    takes: frozenset[int]
    place: float  # how far through its take, from 0 to 1
    text: str = ""
    meaning: Vectors | None = None
    looks: Vectors | None = None
    is_label: bool = False


def merge(items: Sequence[Item]) -> list[list[int]]:
    """The indices of the items in each cluster. A take's stretches must come in order.

    It is average linkage, for as long as two groups are more alike than not.
    """
    groups = [[i] for i in range(len(items))]
    margins = np.array([[_margin(a, b) if a is not b else -np.inf for b in items] for a in items], np.float64)
    while len(items) > 1:
        a, b = sorted(int(i) for i in np.unravel_index(margins.argmax(), margins.shape))
        if margins[a, b] <= 0:
            if not (pairs := [pair for pair in _in_one_slot(items, groups) if margins[pair] > -SLOT]):
                break
            a, b = max(pairs, key=margins.__getitem__)
        sizes = len(groups[a]), len(groups[b])
        margins[a] = margins[:, a] = (sizes[0] * margins[a] + sizes[1] * margins[b]) / sum(sizes)
        margins[b] = margins[:, b] = -np.inf
        groups[a], groups[b] = groups[a] + groups[b], []
    return [sorted(group) for group in groups if group]


def _in_one_slot(items: Sequence[Item], groups: Sequence[list[int]]) -> Iterator[tuple[int, int]]:
    """Groups of different takes that stand between the same two others."""
    owner = {i: number for number, group in enumerate(groups) for i in group}

    def beside(i: int, offset: int) -> int | None:
        other = i + offset
        return owner[other] if other in owner and items[other].takes == items[i].takes else None

    slots = [{(beside(i, -1), beside(i, 1)) for i in group if not items[i].is_label} for group in groups]
    takes = [{take for i in group for take in items[i].takes} for group in groups]
    for a, b in combinations([number for number, slot in enumerate(slots) if slot], 2):
        if slots[a] & slots[b] and not takes[a] & takes[b]:
            yield a, b


def _margin(a: Item, b: Item) -> float:
    """How alike two items are. Above 0, they are taken for one step."""
    together, are_labels = not a.takes.isdisjoint(b.takes), a.is_label and b.is_label
    if are_labels and together:
        return NEVER
    looks, words, apart = _cosine(a.looks, b.looks), _cosine(a.meaning, b.meaning), PLACE * abs(a.place - b.place)
    if are_labels and (words is None or words - apart < SAME_LABEL):
        return NEVER
    # What a removal undoes is told by its exact words, which other wordings would blur.
    if contradict(a.text, b.text) or (are_labels and (is_removal(a.text) or is_removal(b.text))):
        return NEVER
    if are_labels and words is not None:
        return words
    if words is not None:
        score = words + LOOKS * (looks or 0.0)
        if together:
            return score - REPEATED_IN_WORDS if score > REPEATED_IN_WORDS else -1.0
        return max(score - apart - ALIKE_IN_WORDS, score - REPEATED_IN_WORDS)
    if looks is None:
        return 0.0
    return looks - REPEATED_IN_LOOKS if together else max(looks - apart - ALIKE_IN_LOOKS, looks - REPEATED_IN_LOOKS)


def _cosine(a: Vectors | None, b: Vectors | None) -> float | None:
    if a is None or b is None:
        return None
    return float(a @ b / max(float(np.linalg.norm(a) * np.linalg.norm(b)), 1e-9))
