"""Telling from their words alone that one label undoes another, as "detach a from b" does "attach a to b"."""

import re
from collections.abc import Iterable
from functools import lru_cache

from procagent_fsm.model.procedure import Procedure, fold_label
from procagent_runtime.language import word_pattern


def undone_by(label: str, others: Iterable[str]) -> list[str]:
    """The labels among `others` that `label` would undo. Those with its own verb, less the prefix, are preferred."""
    match = word_pattern("removals.removal").fullmatch(fold_label(label))
    if not match or not (things := _things(match["what"])):
        return []
    found: dict[bool, list[str]] = {True: [], False: []}
    for other in others:
        verb, _, what = fold_label(other).partition(" ")
        is_own_verb = verb == match["verb"]
        is_fitting = is_own_verb or word_pattern("removals.fitting").fullmatch(verb)
        if is_fitting and _begins(things, _things(what)) and not is_removal(other):
            found[is_own_verb].append(other)
    exact = [other for other in (*found[True], *found[False]) if _things(fold_label(other).partition(" ")[2]) == things]
    return [other for other in found[True] if other in exact] or exact or found[True] or found[False]


def is_removal(label: str) -> bool:
    """Whether a label is worded as taking something off."""
    return bool(word_pattern("removals.removal").fullmatch(fold_label(label)))


@lru_cache(maxsize=1 << 10)
def step_removed_by(procedure: Procedure, label: str) -> int | None:
    """The one step that a label undoes, if the label names no step of its own."""
    if procedure.labelled(label) is not None:
        return None
    names = {
        name: i
        for i, step in enumerate(procedure.steps)
        for name in (step.id, step.title, *step.aliases)
        if not step.is_removal
    }
    steps = {names[name] for name in undone_by(label, names)}
    return steps.pop() if len(steps) == 1 else None


def _things(text: str) -> list[str]:
    return [word for word in re.findall(r"\w+", text) if not word_pattern("removals.small_word").fullmatch(word)]


def _begins(things: list[str], others: list[str]) -> bool:
    """Whether they are the same things, or the first of them: "remove the cover" undoes "fit the cover to the pump"."""
    return others[: len(things)] == things
