"""Edits that set values: a step's fields, the task's settings and a take's labels.

Each says what the page last saw. So edits of different things all land, and one of the same thing is a clash.
"""

import re
from typing import Any, Literal

from pydantic import BaseModel, Field, JsonValue
from ruamel.yaml.scalarstring import DoubleQuotedScalarString

from procagent_console.web.api import Conflict
from procagent_fsm.formats.editable import Mapping
from procagent_fsm.formats.review import Label
from procagent_runtime.errors import InputError
from procagent_runtime.io.text import listed

from .drafts import Draft
from .links import set_or_drop, tied_to
from .refusals import FIELD_NAMES, Clash

DEFAULTS: dict[str, Any] = {"count": 1, "optional": False, "evidence": None, "deadline": None}
LISTS = ("warnings", "parts", "tools", "after")
OF_EVIDENCE = re.compile(r"\b(?:limits?|wait)\b")  # in a doubt of the teacher's, which new evidence settles


class Change(BaseModel):
    """One field's value as the page last saw it, and as it is to be."""

    was: JsonValue
    now: JsonValue


class SetFields(BaseModel):
    """Sets some of a step's fields."""

    edit: Literal["fields"]
    step: str
    changes: dict[str, Change]

    def apply(self, draft: Draft) -> None:
        step = step_of(draft, self.step)
        if unknown := sorted(set(self.changes) - set(FIELD_NAMES)):
            raise InputError(f"A step has no field called {unknown[0]}.")
        _require_no_clash(fields_of(step), self.changes)
        for key, change in self.changes.items():
            if key == "count":
                self._set_count(draft, change.now)
            elif key == "evidence":
                set_evidence(draft, step, change.now)
                if source := draft.review.steps.get(self.step):
                    source.doubts = [doubt for doubt in source.doubts if not OF_EVIDENCE.search(doubt)]
            elif key == "title":
                step[key] = quoted(change.now)
            else:
                set_or_drop(step, key, quoted(change.now))
        if not step.get("warnings"):
            step.pop("acknowledge", None)
        draft.note(f"Changed {draft.title(self.step)}: {listed([FIELD_NAMES[key] for key in self.changes])}.")

    def _set_count(self, draft: Draft, count: JsonValue) -> None:
        # Steps that take turns can only be done equally often.
        for name in tied_to(draft.task, self.step):
            draft.task.steps[name]["count"] = count
            if name != self.step:
                draft.note(f"Changed {draft.title(name)} to {count} times too, since the two take turns.")


class SetTask(BaseModel):
    """Renames the task, or says whether its runs keep pictures."""

    edit: Literal["task"]
    changes: dict[Literal["name", "keeps_pictures"], Change]

    def apply(self, draft: Draft) -> None:
        keep = list(draft.task.top.get("keep") or ())
        _require_no_clash({"name": draft.task.top["name"], "keeps_pictures": "pictures" in keep}, self.changes)
        if name := self.changes.get("name"):
            draft.task.set_top("name", quoted(name.now))
            draft.note(f"Renamed the task to “{name.now}”.")
        if pictures := self.changes.get("keeps_pictures"):
            others = [kind for kind in keep if kind != "pictures"]
            draft.task.set_top("keep", ["pictures", *others] if pictures.now else others)
            draft.note("Its runs keep pictures." if pictures.now else "Its runs keep no pictures.")


class SetLabels(BaseModel):
    """Puts some labels of a take in the place of others: it moves a boundary, or marks or unmarks a step."""

    edit: Literal["labels"]
    take: str
    was: list[Label]
    now: list[Label] = Field(max_length=100)

    def apply(self, draft: Draft) -> None:
        labels = draft.review.takes.get(self.take)
        if labels is None or any(label not in labels for label in self.was):
            raise Conflict("Someone else has changed that part of the take meanwhile. The timeline now shows theirs.")
        for label in self.now:
            step_of(draft, label.step)
            if label.end_s <= label.start_s:
                raise InputError("A step must end after it starts.")
        kept = [label for label in labels if label not in self.was]
        draft.review.takes[self.take] = sorted([*kept, *self.now], key=lambda label: label.start_s)
        draft.note(f"Changed the timeline of {self.take}.")


def step_of(draft: Draft, name: str) -> Mapping:
    if name not in draft.task.steps:
        raise Conflict("Someone else has deleted that step, or merged it into another.")
    return draft.task.steps[name]


def fields_of(step: Mapping) -> dict[str, Any]:
    """What the editor shows of a step."""
    fields = {key: step.get(key) or DEFAULTS.get(key, "") for key in FIELD_NAMES}
    return fields | {key: texts(step, key) for key in LISTS}


def texts(step: Mapping, key: str) -> list[str]:
    """A list of which the file may give one item bare."""
    given = step.get(key) or []
    return [given] if isinstance(given, str) else list(given)


def quoted(value: Any) -> Any:
    """With every text in quotes, since the reader takes more bare words than the writer for something else."""
    if isinstance(value, dict):
        return {key: quoted(item) for key, item in value.items()}
    if isinstance(value, list):
        return [quoted(item) for item in value]
    return DoubleQuotedScalarString(value) if isinstance(value, str) else value


def set_evidence(draft: Draft, step: Mapping, evidence: Any) -> None:
    """With None, the camera follows the step."""
    if not evidence:
        if step.get("evidence"):
            draft.task.give_to_the_camera(step)
        return
    for key in ("minor", "recurring"):  # only a watched step can be these
        step.pop(key, None)
    step["evidence"] = quoted(evidence)


def _require_no_clash(present: dict[str, Any], changes: dict[Any, Change]) -> None:
    if theirs := {key: present[key] for key, one in changes.items() if present[key] not in (one.was, one.now)}:
        raise Clash(theirs)
