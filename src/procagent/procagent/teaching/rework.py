"""Finds the labels that take a step back, and what is left standing in a take once they have."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import median

from procagent.datasets.step_files import Span
from procagent_fsm.text.removals import is_removal, undone_by

from .counting import MOSTLY, Takes
from .findings import Action


@dataclass(frozen=True)
class Rework:
    """The removals that the takes show."""

    undoes: dict[str, str]  # from each removal to the action that it takes back; to "" if no take shows that
    one_by_one: frozenset[str] = frozenset()  # actions that are usually done several times, so a removal undoes one

    def standing(self, spans: Sequence[Span]) -> list[Span]:
        """A take as it would have been with no wrong attempt and no removal."""
        kept: list[Span] = []
        for span in spans:
            if span.label not in self.undoes:
                kept.append(span)
                continue
            undone = self.undoes[span.label]
            attempts = [i for i, earlier in enumerate(kept) if earlier.label == undone]
            gone = attempts[-1:] if undone in self.one_by_one else attempts
            kept = [earlier for i, earlier in enumerate(kept) if i not in gone]
        return kept


def find_rework(takes: Takes, actions: Mapping[str, Action]) -> Rework:
    """Pairs each removal with its step by their words, unless taking that thing off is part of the procedure."""
    names = {name: key for key, action in actions.items() for name in (action.title, *action.labels)}
    paths = [[span.label for span in spans] for spans in takes]
    undoes, unpaired = {}, []
    for key, action in actions.items():
        own = [name for name in (action.title, *action.labels) if is_removal(name)]
        undone = {names[other] for name in own for other in undone_by(name, names)} - {key}
        if len(undone) == 1 and not _is_planned(key, step := undone.pop(), paths):
            undoes[key] = step
        elif own and not undone and sum(key in path for path in paths) <= len(paths) / 2:
            unpaired.append(key)
    # Where "detach" undoes other steps, it also undoes one that was done before the take began.
    verbs = {key.split()[0] for key in undoes}
    undoes |= {key: "" for key in unpaired if key.split()[0] in verbs}
    return Rework(undoes, frozenset(step for step in undoes.values() if _usual_count(step, undoes, paths) > 1))


def _is_planned(removal: str, step: str, paths: Sequence[list[str]]) -> bool:
    """Whether it is a step of its own: a cover that comes off first, or a clamp that comes off for good."""
    stories = [[label for label in path if label in (removal, step)] for path in paths]
    having = [story for story in stories if removal in story]
    is_first_or_last = sum(removal in (story[0], story[-1]) for story in having) > len(having) / 2
    return len(having) >= MOSTLY * len(paths) and is_first_or_last


def _usual_count(step: str, undoes: Mapping[str, str], paths: Sequence[list[str]]) -> float:
    counts = [path.count(step) - sum(undoes.get(label) == step for label in path) for path in paths if step in path]
    return median(counts) if counts else 0
