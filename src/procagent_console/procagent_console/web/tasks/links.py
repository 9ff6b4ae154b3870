"""Keeps what steps say of one another sound while steps come, go and move."""

import re
from collections.abc import Iterable

from procagent_fsm.formats.editable import EditableTask, Mapping
from procagent_runtime.errors import InputError

from .drafts import Draft


def set_or_drop(entry: Mapping, key: str, value: object) -> None:
    if value:
        entry[key] = value
    else:
        entry.pop(key, None)


def set_after(step: Mapping, names: Iterable[str]) -> None:
    wanted = [name for name in dict.fromkeys(names) if name != step["id"]]
    if wanted != list(step.get("after", ())):
        set_or_drop(step, "after", wanted)


def pass_on(task: EditableTask, old: str, new: Iterable[str]) -> None:
    """Whatever waited for one step waits for those instead."""
    for step in task.steps.values():
        if old in (after := step.get("after", ())):
            set_after(step, [*(name for name in after if name != old), *new])


def names_in(guard: str) -> set[str]:
    return set(re.findall(r"\w+", guard))


def clauses(guard: str) -> list[str]:
    """The parts of a guard that must each hold."""
    if "(" in guard or "or" in names_in(guard.lower()):
        return [f"({guard})"]
    return re.split(r"(?i)\s+and\s+", guard) if guard else []


def rewrite_guards(draft: Draft, gone: str, heir: str = "") -> None:
    """Guards name the heir in place of a step. A clause that then says nothing goes, as do all that have no heir."""
    holders = [(step, "guard") for step in draft.task.steps.values()]
    holders += [(phase, "until") for phase in draft.task.top["phases"]]
    for entry, key in holders:
        if gone not in names_in(guard := entry.get(key) or ""):
            continue
        kept = []
        for clause in clauses(guard):
            if gone not in names_in(clause) or (heir and heir not in names_in(clause)):
                kept.append(re.sub(rf"\b{gone}\b", heir, clause))
            else:
                draft.note(f"Dropped the rule {clause}, since its step is gone.")
        set_or_drop(entry, key, " and ".join(kept))


def tied_to(task: EditableTask, name: str) -> list[str]:
    """A step, and those that guards make it take turns with."""
    steps, group = task.steps, [name]
    for member in group:
        for other, step in steps.items():
            is_tied = other in names_in(steps[member].get("guard") or "") or member in names_in(step.get("guard") or "")
            if is_tied and other not in group and step.get("count", 1) == steps[name].get("count", 1) > 1:
                group.append(other)
    return group


def require_no_branch(draft: Draft, name: str) -> None:
    """Refuses a step that a choice or a loop names, since no rule could say what should become of that."""
    for entry in (*draft.task.steps.values(), *draft.task.top["phases"]):
        retry = entry.get("retry") or {}
        named = [list(entry.get("when") or ()), entry.get("one_of"), *map(retry.get, ("redo", "repair", "otherwise"))]
        if name in names_in(str([one for one in named if one])):
            raise InputError(
                f"{draft.title(name)} is part of a choice or a loop, which only the task's file can change."
            )
