"""Bringing a task up to a new revision of its document.

Three versions meet: the last draft, the task as its author has since edited it, and the new draft. What the document
changed is applied to the author's file, and the rest of that stays as it is.
"""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from procagent_agent.wording.words import words_in
from procagent_fsm.formats.editable import EditableTask, Mapping

from .steps import DraftStep

SAME_STEP = 0.5  # the least likeness of a reworded step to its earlier self
LINKS = ("id", "source", "after")  # these change with a step's place, which is no change to the step


class Revision:
    """`task` is the author's file, which `apply` changes."""

    def __init__(self, last_draft: str, task: str) -> None:
        self._last, self.task = EditableTask(last_draft), EditableTask(task)
        own = {step.get("source"): name for name, step in self.task.steps.items() if name not in self._last.steps}
        renamed = {
            name: own.get(step["source"], name)
            for name, step in self._last.steps.items()
            if name not in self.task.steps
        }
        for step in self._last.steps.values():
            step["id"] = renamed.get(step["id"], step["id"])
            if "after" in step:
                step["after"] = [renamed.get(name, name) for name in step["after"]]
            if "deadline" in step:
                step["deadline"]["after"] = renamed.get(step["deadline"]["after"], step["deadline"]["after"])
        self.reworded: list[str] = []

    @property
    def ids(self) -> set[str]:
        """Those that a new step must not take."""
        return {*self._last.steps, *self.task.steps}

    def keep_ids(self, steps: Sequence[DraftStep]) -> None:
        """Gives each step that was in the last draft its id, the likest first and then the nearest."""
        last = [(name, words_in(f"{step['title']} {step.get('how', '')}")) for name, step in self._last.steps.items()]
        # Steps that are worded alike are told apart by their neighbours.
        texts = [step.get("how", "") for step in self._last.steps.values()], [step.entry["how"] for step in steps]
        for old, new, size in SequenceMatcher(None, *texts, autojunk=False).get_matching_blocks():
            for offset in range(size):
                steps[new + offset].id = last[old + offset][0]
        pairs = []
        for i, step in enumerate(steps):
            matcher = SequenceMatcher(None, b=words_in(f"{step.entry['title']} {step.entry['how']}"), autojunk=False)
            for j, (name, words) in enumerate(last):
                matcher.set_seq1(words)
                if matcher.quick_ratio() >= SAME_STEP and (likeness := matcher.ratio()) >= SAME_STEP:
                    pairs.append((-likeness, abs(i - j), i, name))
        for _, _, i, name in sorted(pairs):
            if not steps[i].id and all(step.id != name for step in steps):
                steps[i].id = name

    def apply(self, new_draft: str) -> list[str]:
        """Returns what changed, in plain words."""
        new = EditableTask(new_draft)
        changes = list(self._remove(new))
        changes += self._place(new)
        for name, step in new.steps.items():
            if name in self._last.steps and name in self.task.steps:
                changes += self._update(self._last.steps[name], self.task.steps[name], step)
        for name in (name for name in new.steps if name in self._last.steps and name in self.task.steps):
            last, own, title = self._last.phase_of(name), self.task.phase_of(name), new.phase_of(name).get("title")
            if title and last["steps"][0]["id"] == name and own.get("title") == last.get("title") != title:
                changes.append(f"Renamed the section '{own.get('title', own['id'])}' to '{title}'.")
                own["title"] = title
        if self.task.top["name"] == self._last.top["name"]:
            self.task.top["name"] = new.top["name"]
        self.task.top.update({key: new.top[key] for key in ("document", "version", "status")})
        return changes

    def _remove(self, new: EditableTask) -> Iterator[str]:
        for name in [name for name in self._last.steps if name not in new.steps and name in self.task.steps]:
            yield f"Removed: {self._take_out(name)['title']}."

    def _take_out(self, name: str) -> Mapping:
        """Whatever waited for a step then waits for what that did."""
        gone = self.task.take_out(name)
        for step in (step for step in self.task.steps.values() if name in step.get("after", ())):
            was_drafted = step["after"] == self._last.steps.get(step["id"], {}).get("after")
            earlier = [other for other in step["after"] if other != name]
            step["after"] = list(dict.fromkeys([*earlier, *gone.get("after", ())]))
            if was_drafted:
                self._last.steps[step["id"]]["after"] = step["after"]
        return gone

    def _place(self, new: EditableTask) -> Iterator[str]:
        """Puts each step that is new, or that the document has moved, behind the one that it now follows."""
        last, drafted = self._last.steps, new.steps
        order = list(drafted)
        matches = SequenceMatcher(None, list(last), order, autojunk=False).get_matching_blocks()
        in_place = {name for _, start, size in matches for name in order[start : start + size]}
        moved = {name: self._take_out(name) for name in order if name not in in_place and name in self.task.steps}
        for i, (name, step) in enumerate(drafted.items()):
            is_deleted = name in last and name not in self.task.steps and name not in moved
            if is_deleted and step.get("how") != last[name].get("how"):
                yield f"Changed, but you had deleted it, so it is still left out: {step.get('how', step['title'])}"
            if is_deleted:
                continue
            earlier = next((other for other in reversed(order[:i]) if other in self.task.steps), "")
            if step.get("after"):
                step["after"] = [earlier] if earlier else []
            if name in moved:
                moved[name]["after"] = last[name]["after"] = step.get("after", [])
                self._insert(moved[name], earlier, new)
                yield f"Moved: {moved[name]['title']}."
            elif name not in in_place:
                self._insert(step, earlier, new)
                yield f"Added: {step.get('how', step['title'])}"

    def _insert(self, step: Mapping, earlier: str, new: EditableTask) -> None:
        phases, drafted = self.task.top["phases"], new.phase_of(step["id"])
        before = self.task.phase_of(earlier) if earlier else None
        at = [one["id"] for one in before["steps"]].index(earlier) + 1 if before else 0
        if before and (new.phase_of(earlier) is drafted or at < len(before["steps"])):
            before["steps"].insert(at, step)
            return
        following = phases.index(before) + 1 if before else 0
        if following < len(phases) and any(
            one["id"] in {x["id"] for x in drafted["steps"]} for one in phases[following]["steps"]
        ):
            phases[following]["steps"].insert(0, step)
            return
        name = drafted["id"] if all(one["id"] != drafted["id"] for one in phases) else f"{drafted['id']}_{step['id']}"
        phases.insert(following, {**drafted, "id": name, "steps": [step]})

    def _update(self, last: Mapping, own: Mapping, new: Mapping) -> Iterator[str]:
        keys = [key for key in dict.fromkeys((*new, *last, *own)) if key != "id"]
        changed = [key for key in keys if new.get(key) != last.get(key)]
        edited = [key for key in keys if own.get(key) != last.get(key)]
        title, is_reworded = own["title"], "how" in changed
        if is_reworded:
            self.reworded.append(own["id"])
            yield f'Changed: {title}. It was "{last.get("how", "")}" and is now "{new.get("how", "")}"'
        if is_reworded and "evidence" not in own:
            changed, edited = [*changed, "evidence"], [key for key in edited if key != "evidence"]
            yield f"The camera no longer follows the step to {title}. Teach it again with takes."
        for key in dict.fromkeys(changed):
            if key == "after" and key in edited:
                # It keeps what the author made it wait for, and waits for the step that now comes before it too.
                added = [name for name in new.get(key, ()) if name not in last.get(key, ())]
                own[key] = list(dict.fromkeys([*own.get(key, ()), *added]))
                continue
            if key in edited and own.get(key) != new.get(key) and key not in LINKS:
                yield f"Replaced your '{key}' of the step to {title}. It was: {_shown(own.get(key))}"
            elif not is_reworded and key not in LINKS:
                yield f"Changed '{key}' of the step to {title}, from {_shown(last.get(key))} to {_shown(new.get(key))}"
            if key in new:
                own[key] = new[key]
            else:
                own.pop(key, None)
        if is_reworded and (kept := [key for key in edited if key not in (*changed, *LINKS)]):
            yield f"Check your edits to the step to {title}, which were kept: {', '.join(kept)}."


def _shown(value: object) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{key} {_shown(item)}" for key, item in value.items())
    return "; ".join(map(_shown, value)) if isinstance(value, list) else "nothing" if value is None else str(value)
