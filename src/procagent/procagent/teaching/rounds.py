"""Finds the groups of steps that people do in rounds, as often and in whatever order the work needs."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from .counting import ENOUGH_TAKES, RARE, Census, Takes

ALIKE = 0.9  # of many takes, the share that must agree on the counts for a group to be held to them


def find_rounds(takes: Takes, census: Census) -> list[frozenset[str]]:
    """The labels of each such group. Other repeated groups keep exact counts and a strict order."""
    runs = [[label for label, _ in groupby(span.label for span in spans)] for spans in takes]
    rounds: list[frozenset[str]] = []
    for group in _interleaved(runs):
        if _is_loose(group, takes, census):
            inside = Counter(label for run in runs for label in set(_stretch(run, group)))
            members = frozenset(label for label, n in inside.items() if n >= RARE * len(takes)) | group
            touching = [other for other in rounds if other & members]
            rounds = [other for other in rounds if other not in touching] + [members.union(*touching)]
    return rounds


def _interleaved(runs: Sequence[list[str]]) -> Iterator[frozenset[str]]:
    """Groups of labels that come again in most takes, with repetitions of one between those of another."""
    labels = dict.fromkeys(label for run in runs for label in run)
    left = [label for label in labels if 2 * sum(run.count(label) > 1 for run in runs) > len(runs)]
    while left:
        group = {left.pop(0)}
        while joining := [label for label in left if _is_among(label, group, runs)]:
            group.update(joining)
            left = [label for label in left if label not in group]
        if len(group) > 1:
            yield frozenset(group)


def _is_among(label: str, group: set[str], runs: Sequence[list[str]]) -> bool:
    return 2 * sum(label in _stretch(run, group) for run in runs) > len(runs)


def _stretch(run: list[str], group: set[str] | frozenset[str]) -> list[str]:
    """The part of a take from the first repetition of any of the group to the last."""
    places = [i for i, label in enumerate(run) if label in group]
    return run[places[0] : places[-1] + 1] if places else []


def _is_loose(group: frozenset[str], takes: Takes, census: Census) -> bool:
    steps = sorted({census.owners[label] for label in group if label in census.owners})
    major = [label for label in steps if not census.steps[label].minor]
    counts = Counter(
        tuple(sum(repetition.label == label for repetition in census.repetitions(spans)) for label in major)
        for spans in takes
    )
    agreeing = max(counts.values()) / len(takes)
    if len(steps) <= 2 and len(major) <= 1:
        # One step and its preparation. Among many takes, a few other counts are slips of the labels.
        return len(takes) < ENOUGH_TAKES and agreeing < 1
    return len(takes) < ENOUGH_TAKES or agreeing < ALIKE
