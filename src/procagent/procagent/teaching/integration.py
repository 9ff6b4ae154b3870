"""The last stage of teaching: turns the mined counts and order into counters, guards and phases."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from procagent_agent.wording.words import is_function_word, words_in
from procagent_fsm.model.procedure import MAX_STEPS, fold_label
from procagent_runtime.errors import InputError

from .counting import Census, Takes, Tally, count_steps
from .findings import Action
from .ordering import Order, mine_order
from .rework import Rework, find_rework
from .rounds import find_rounds

ID_WORDS = 4


@dataclass(frozen=True)
class Rule:
    """One step of the draft, with what must come before it."""

    id: str
    tally: Tally
    after: tuple[str, ...]
    guard: str


@dataclass(frozen=True)
class Plan:
    """The draft's steps by phase, and the counts and order that they were made from."""

    census: Census
    order: Order
    phases: tuple[tuple[Rule, ...], ...]
    rework: Rework
    removal_ids: dict[str, str]  # by label, for the removals of steps that were kept

    def undone_by(self, removal: str) -> str:
        """The label of the step that a removal takes back."""
        return self.census.owners[self.rework.undoes[removal]]

    @cached_property
    def rules(self) -> dict[str, Rule]:
        """Each step's rule by its label, in the usual order."""
        return {rule.tally.label: rule for phase in self.phases for rule in phase}


def integrate(takes: Takes, actions: Mapping[str, Action]) -> Plan:
    rework = find_rework(takes, actions)
    takes = [standing for spans in takes if (standing := rework.standing(spans))]
    if not takes:
        raise InputError("every step that the takes show is taken back again")
    census = count_steps(takes)
    if rounds := find_rounds(takes, census):
        census = count_steps(takes, frozenset().union(*rounds))
    if len(census.steps) > MAX_STEPS:
        raise InputError(f"the takes show {len(census.steps)} different steps, and a task has at most {MAX_STEPS}")
    order = mine_order(census, takes, rounds)
    labels = list(dict.fromkeys([*order.labels, *census.steps]))
    removals = [label for label, undone in rework.undoes.items() if undone in census.owners][: MAX_STEPS - len(labels)]
    ids, phases = _ids([*labels, *removals], actions), []
    for members in _phases(census, order, labels):
        required = [label for label in members if not census.steps[label].optional]
        phases.append(tuple(_rule(label, required, census, order, ids) for label in members))
    return Plan(census, order, tuple(phases), rework, {label: ids[label] for label in removals})


def _rule(label: str, required: Sequence[str], census: Census, order: Order, ids: Mapping[str, str]) -> Rule:
    """A step's rule within its phase. Nothing waits for an optional step, and earlier phases go without saying."""
    awaited, own, after, guards = order.directly_before(label, required), ids[label], [], []
    for other in (other for other in required if other in awaited):
        # Of the other, for each repetition of this.
        needs = [int(order.before[order.places[other], column].sum()) for column in order.places[label]]
        if needs[0] == census.steps[other].count:
            after.append(ids[other])
        elif len(needs) > 1 and needs == list(range(needs[0], needs[0] + len(needs))):
            lead = {0: f"{own} <= ", 1: f"{own} < "}.get(needs[0], f"{own} + {needs[0]} <= ")
            guards.append(lead + ids[other])
        else:
            rises = [(k, n) for k, n in enumerate(needs) if n > (needs[k - 1] if k else 0)]
            guards += [f"({own} < {k} or {ids[other]} >= {n})" if k else f"{ids[other]} >= {n}" for k, n in rises]
    return Rule(own, census.steps[label], tuple(after), " and ".join(guards))


def _phases(census: Census, order: Order, labels: Sequence[str]) -> list[list[str]]:
    """The labels of each phase.

    A phase can end only where all so far comes before all the rest. It does where a new piece of work starts there: a
    repeated group, a choice of order, or a brief step that prepares for the next.
    """
    earlier = np.zeros(len(order.repetitions), bool)
    needed = np.array([not census.steps[label].optional for label, _ in order.repetitions], bool)
    blocks: list[list[str]] = [[]]
    for i, label in enumerate(labels):
        blocks[-1].append(label)
        earlier[order.places.get(label, [])] = True
        mid_round = i + 1 < len(labels) and all(census.steps[one].recurring for one in labels[i : i + 2])
        if (order.before[earlier & needed] | earlier).all() and not mid_round:
            blocks.append([])
    phases: list[list[str]] = [[]]
    for block in filter(None, blocks):
        steps = [step for label in block if not (step := census.steps[label]).optional]
        starts = len(steps) > 1 or any(step.count > 1 or step.minor for step in steps)
        if starts and any(not (census.steps[label].optional or census.steps[label].minor) for label in phases[-1]):
            phases.append([])
        phases[-1] += block
    return phases


def _ids(labels: Sequence[str], actions: Mapping[str, Action]) -> dict[str, str]:
    """A step id for each label. An id is also a label, so it must not be another step's."""
    owners = {fold_label(written): key for key, action in actions.items() for written in action.labels}
    ids = {}
    for label in labels:
        words = words_in(unicodedata.normalize("NFKC", label))
        telling = [word for word in words if not (is_function_word(word) or word.isdigit())]
        stem = "_".join(
            words
            if len(words) <= ID_WORDS and "".join(words).isidentifier() and actions[label].labels
            else telling[:ID_WORDS]
        )
        stem = stem if stem.isidentifier() and not re.fullmatch("and|or|not", stem) else "step"
        names = (f"{stem}_{n}" if n > 1 else stem for n in range(1, 2 * len(actions) + 2))
        ids[label] = next(name for name in names if owners.setdefault(fold_label(name), label) == label)
    return ids
