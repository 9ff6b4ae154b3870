"""Edits that change which steps there are, and their order. They go by ids, which others' edits leave as they are."""

from itertools import pairwise
from typing import Annotated, Literal

from pydantic import BaseModel, Field, JsonValue, StringConstraints

from procagent_console.web.api import Conflict
from procagent_fsm.formats.editable import Mapping
from procagent_fsm.formats.review import Label, StepSource
from procagent_runtime.errors import InputError
from procagent_runtime.io.text import listed

from . import links
from .drafts import Draft
from .field_edits import fields_of, quoted, set_evidence, step_of, texts
from .folders import identifier
from .refusals import FIELD_NAMES

Title = Annotated[str, StringConstraints(strip_whitespace=True, max_length=500)]
WORD = {"word": True}
JOINED_WITHIN_S = 2.0
ID_WORDS = 4
ALLOWANCES = {
    "optional": "may be left out",
    "minor": "is minor",
    "repeatable": "may be done again",
    "recurring": "recurs",
}


class AddStep(BaseModel):
    """Adds a step, on the person's word, behind another."""

    edit: Literal["add"]
    step: str
    title: Title

    def apply(self, draft: Draft) -> None:
        added = _insert_behind(draft, step_of(draft, self.step), self.title)
        added["evidence"] = dict(WORD)
        draft.note(f"Added {draft.title(added['id'])}.")


class DeleteStep(BaseModel):
    """Deletes a step, unless it has changed since the page saw it as `was`."""

    edit: Literal["delete"]
    step: str
    was: dict[str, JsonValue]

    def apply(self, draft: Draft) -> None:
        task, step = draft.task, step_of(draft, self.step)
        if fields_of(step) != self.was:
            raise Conflict("Someone else has just changed that step. Look at it again before you delete it.")
        links.require_no_branch(draft, self.step)
        gone = [self.step, *(name for name, other in task.steps.items() if other.get("undoes") == self.step)]
        if len(gone) == len(task.steps):
            raise InputError("A task needs at least one step.")
        draft.note(f"Deleted {draft.title(self.step)}.")
        for name in gone:
            task.take_out(name)
            draft.review.steps.pop(name, None)
        links.pass_on(task, self.step, step.get("after", ()))
        links.rewrite_guards(draft, self.step)
        for name, other in task.steps.items():
            if (other.get("deadline") or {}).get("after") == self.step:
                del other["deadline"]
                draft.note(f"Dropped the deadline of {draft.title(name)}, which counted from that step.")
        for labels in draft.review.takes.values():
            labels[:] = [label for label in labels if label.step not in gone]


class SplitStep(BaseModel):
    """Makes two steps of one. Each of its stretches in the takes is cut in the middle."""

    edit: Literal["split"]
    step: str
    was: dict[Literal["title", "how"], str] = Field(min_length=2)  # what the page saw of all that is overwritten
    titles: tuple[Title, Title]
    hows: tuple[str, str]

    def apply(self, draft: Draft) -> None:
        first = step_of(draft, self.step)
        now = fields_of(first)
        if theirs := [f"“{FIELD_NAMES[key]}” to “{now[key]}”" for key, was in self.was.items() if now[key] != was]:
            raise Conflict(f"Someone else has just changed {listed(theirs)}. Split it again to use your words.")
        title, second = draft.title(self.step), _insert_behind(draft, first, self.titles[1])
        first["title"] = quoted(self.titles[0])
        for step, how in zip((first, second), self.hows, strict=True):
            links.set_or_drop(step, "how", quoted(how.strip()))
        for key in ("count", "optional", "repeatable", "recurring", "source"):
            links.set_or_drop(second, key, first.get(key))
        links.set_or_drop(second, "when", quoted(first.get("when")))
        if first.get("evidence"):
            second["evidence"] = dict(WORD)
        if first.get("count", 1) > 1:  # the halves take turns
            del second["after"]
            second["guard"] = f"{second['id']} < {first['id']}"
            first["guard"] = " and ".join(
                [*links.clauses(first.get("guard") or ""), f"{first['id']} == {second['id']}"]
            )
        if source := draft.review.steps.get(self.step):
            draft.review.steps[second["id"]] = StepSource(passages=source.passages)
        for labels in draft.review.takes.values():
            labels[:] = [half for label in labels for half in self._halves(label, second["id"])]
        draft.note(f"Split {title} into {draft.title(self.step)} and {draft.title(second['id'])}.")

    def _halves(self, label: Label, second: str) -> list[Label]:
        if label.step != self.step:
            return [label]
        middle_s = (label.start_s + label.end_s) / 2
        return [label.model_copy(update={"end_s": middle_s}), Label(start_s=middle_s, end_s=label.end_s, step=second)]


class MergeSteps(BaseModel):
    """Makes one step of a step and the next, with the words of both."""

    edit: Literal["merge"]
    step: str
    next: str

    def apply(self, draft: Draft) -> None:
        task, (first, second) = draft.task, _neighbours(draft, self.step, self.next)
        self._require_alike(draft, first, second)
        draft.note(f"Merged {draft.title(self.step)} and {draft.title(self.next)}.")
        draft.state.is_fit_stale |= not (first.get("evidence") and second.get("evidence"))
        self._join_deadlines(draft, first, second)
        if first.get("picture") and second.get("picture") not in (None, "", first["picture"]):
            draft.note(f"Dropped the picture of {draft.title(self.next)}, since a step has only one.")
        allowed = [key for key in ALLOWANCES if first.get(key) or second.get(key)]
        task.take_out(self.next)
        self._join_words(first, second)
        # A value or a timer says more than the camera, and the camera more than the person's word.
        theirs = second.get("evidence")
        if theirs != WORD and (theirs or first.get("evidence") == WORD):
            set_evidence(draft, first, theirs)
        for key in ("optional", "minor"):
            links.set_or_drop(first, key, first.get(key) and second.get(key))
        for key in (key for key in allowed if not first.get(key)):
            draft.note(f"Dropped that a part of {draft.title(self.step)} {ALLOWANCES[key]}.")
        links.set_after(first, [*first.get("after", ()), *second.get("after", ())])
        links.pass_on(task, self.next, [self.step])
        guards = [clause for step in (first, second) for clause in links.clauses(step.get("guard") or "")]
        links.set_or_drop(first, "guard", " and ".join(guards))
        links.rewrite_guards(draft, self.next, self.step)
        for other in task.steps.values():
            if other.get("undoes") == self.next:
                other["undoes"] = self.step
            if (other.get("deadline") or {}).get("after") == self.next:
                other["deadline"]["after"] = self.step
        if source := draft.review.steps.pop(self.next, None):
            own = draft.review.steps.setdefault(self.step, StepSource())
            own.passages += [passage for passage in source.passages if passage not in own.passages]
            own.doubts += source.doubts
        for labels in draft.review.takes.values():
            labels[:] = self._joined(labels)

    def _require_alike(self, draft: Draft, first: Mapping, second: Mapping) -> None:
        links.require_no_branch(draft, self.next)
        if first.get("when") != second.get("when") or second.get("retry"):
            raise InputError("These steps differ in a choice or a loop, which only the task's file can change.")
        if first.get("count", 1) != second.get("count", 1):
            raise InputError("These steps are done a different number of times. Make that the same first.")
        if all(step.get("evidence") not in (None, WORD) for step in (first, second)):
            raise InputError(
                "Each of these steps has a check of its own, such as a value or a timer, and one would be lost."
            )

    def _join_deadlines(self, draft: Draft, first: Mapping, second: Mapping) -> None:
        for name, other in draft.task.steps.items():
            if name != self.next and (other.get("deadline") or {}).get("after") == self.step:
                draft.note(f"The deadline of {draft.title(name)} now counts from the whole merged step.")
        own, theirs = first.get("deadline"), second.get("deadline")
        if not theirs:
            return
        if theirs["after"] == self.step:
            draft.note(f"Dropped the deadline of {draft.title(self.next)}, which counted from the other half.")
        elif not own:
            first["deadline"] = theirs
        elif own["after"] != theirs["after"]:
            raise InputError("These steps have deadlines that count from different steps. Remove one first.")
        elif own != theirs:
            first["deadline"] = min(own, theirs, key=lambda deadline: deadline["within_s"])
            draft.note(f"Kept the shorter of their deadlines, {first['deadline']['within_s']} s.")

    def _join_words(self, first: Mapping, second: Mapping) -> None:
        first["title"] = quoted(f"{first['title'].rstrip('.')} and {second['title']}")
        for key in ("how", "done_when", "recovery"):
            links.set_or_drop(first, key, quoted(" ".join(filter(None, (first.get(key), second.get(key))))))
        for key, between in (("looks_like", ", then "), ("source", "; ")):
            both = dict.fromkeys(filter(None, (first.get(key), second.get(key))))
            links.set_or_drop(first, key, quoted(between.join(both)))
        for key in ("warnings", "parts", "tools", "mistakes"):
            links.set_or_drop(first, key, quoted(list(dict.fromkeys([*texts(first, key), *texts(second, key)]))))
        for key in ("acknowledge", "picture"):
            links.set_or_drop(first, key, first.get(key) or second.get(key))
        # So step files with the old labels still fit. The first alias is the stage that a repetition begins with.
        stages = [*(texts(first, "aliases") or [self.step]), self.next, *texts(second, "aliases")]
        first["aliases"] = quoted(list(dict.fromkeys(stages)))

    def _joined(self, labels: list[Label]) -> list[Label]:
        joined: list[Label] = []
        for label in labels:
            if label.step != self.next:
                joined.append(label)
            elif joined and joined[-1].step == self.step and label.start_s - joined[-1].end_s < JOINED_WITHIN_S:
                joined[-1].end_s = max(joined[-1].end_s, label.end_s)
            else:
                joined.append(label.model_copy(update={"step": self.step}))
        return joined


class SwapSteps(BaseModel):
    """Puts a step behind the next. Of the two, the one that is `moved` goes into the other's phase."""

    edit: Literal["swap"]
    step: str
    next: str
    moved: str

    def apply(self, draft: Draft) -> None:
        task, (first, second) = draft.task, _neighbours(draft, self.step, self.next)
        if self.step in links.names_in(second.get("guard") or ""):
            raise InputError(
                f"A further rule makes {draft.title(self.next)} wait for {draft.title(self.step)}. Change that first."
            )
        if (second.get("deadline") or {}).get("after") == self.step:
            raise InputError(
                f"The deadline of {draft.title(self.next)} counts from {draft.title(self.step)}. Change that first."
            )
        if self.step in second.get("after", ()) or task.phase_of(self.step) is not task.phase_of(self.next):
            earlier = [name for name in second.get("after", ()) if name != self.step]
            links.set_after(second, [*first.get("after", ()), *earlier])
            links.pass_on(task, self.next, [self.step])
            links.set_after(first, [self.next])
        if self.moved == self.step:
            _place(draft, task.take_out(self.step), self.next, 1)
        else:
            _place(draft, task.take_out(self.next), self.step, 0)
        draft.note(f"Put {draft.title(self.next)} before {draft.title(self.step)}.")


def _neighbours(draft: Draft, first: str, second: str) -> tuple[Mapping, Mapping]:
    pair = step_of(draft, first), step_of(draft, second)
    order = [name for name, step in draft.task.steps.items() if not step.get("undoes")]
    if (first, second) not in pairwise(order):
        raise Conflict("Someone else has just changed the order. Look at it again.")
    return pair


def _place(draft: Draft, step: Mapping, beside: str, offset: int) -> None:
    steps = draft.task.phase_of(beside)["steps"]
    steps.insert([one["id"] for one in steps].index(beside) + offset, step)


def _insert_behind(draft: Draft, earlier: Mapping, title: str) -> Mapping:
    """A new step, which takes over whatever waited for the earlier one."""
    labels = [label for name, step in draft.task.steps.items() for label in (name, *texts(step, "aliases"))]
    taken = {"_".join(label.casefold().split()) for label in labels}
    name = identifier(" ".join(title.split()[:ID_WORDS]), taken, "step")
    links.pass_on(draft.task, earlier["id"], [name])
    _place(draft, {"id": name, "title": quoted(title), "after": [earlier["id"]]}, earlier["id"], 1)
    return draft.task.steps[name]
