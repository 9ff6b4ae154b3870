"""What the labels of an assembly say: which parts each step joins, and so which steps can depend on one another.

People build the same sub-assemblies in any order, so in a few takes many steps keep their order by chance.
"""

from collections import Counter
from collections.abc import Collection, Sequence

from procagent_runtime.language import word_pattern

MOST = 0.85  # of the steps
NEAR = 2  # places apart in a take


def is_assembly(labels: Collection[str]) -> bool:
    """Whether nearly every step puts a part on. None of them is then minor, or a mere stage of another."""
    fittings = [label for label in labels if word_pattern("removals.joining").fullmatch(label.split()[0].lower())]
    return len(labels) > 2 and len(fittings) >= MOST * len(labels)


def parts_of(label: str) -> frozenset[str]:
    """The parts that a label such as "attach the cabin to the chassis" names."""
    names = word_pattern("removals.between_parts").split(label.lower().partition(" ")[2], maxsplit=1)
    small = word_pattern("removals.small_word")
    return frozenset(" ".join(word for word in name.split() if not small.fullmatch(word)) for name in names)


def may_wait_for(first: str, second: str, gaps: Sequence[int], takes: Sequence[Sequence[str]]) -> bool:
    """Whether it is more than chance that every take has `second` after `first`, by these numbers of places.

    A step that joins two sub-assemblies closes in what was done to them, however long ago. One that only adds a part,
    such as a wheel, waits for no step but one that is always done just before it.
    """
    parts = parts_of(second)
    if len(parts) < 2:
        return max(gaps) <= NEAR
    if not all(parts_of(first) & _joined_to(parts, take[: take.index(second)]) for take in takes):
        return False
    usual = [label for label, n in Counter(x for take in takes for x in set(take)).items() if n > len(takes) / 2]
    is_only_added = any(sum(part in parts_of(label) for label in usual) <= 1 for part in parts)
    return (max(gaps) if is_only_added else min(gaps)) <= NEAR


def _joined_to(parts: frozenset[str], earlier: Sequence[str]) -> frozenset[str]:
    """These parts, and those that earlier steps have joined directly to them."""
    return parts.union(*(parts_of(label) for label in earlier if parts_of(label) & parts))
