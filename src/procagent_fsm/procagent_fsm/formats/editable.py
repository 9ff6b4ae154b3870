"""A task file that is changed in place, with its author's comments and layout kept."""

import io
import re
from typing import Any

from ruamel.yaml import YAML

from .task_file import FORMAT

Mapping = Any  # ruamel's, which holds the comments too

COMMENT_ABOVE = re.compile(r"(?m)((?:^ *#.*\n)+)\s*- \{?id: (\w+)")


class EditableTask:
    """The mappings of one task.yaml."""

    def __init__(self, text: str) -> None:
        self._yaml = YAML()
        self._yaml.preserve_quotes, self._yaml.width = True, 1 << 20
        self._yaml.indent(mapping=2, sequence=4, offset=2)
        self._given = text
        self.top: Mapping = self._yaml.load(text)

    @property
    def steps(self) -> dict[str, Mapping]:
        """By id, in order."""
        return {step["id"]: step for phase in self.top["phases"] for step in phase["steps"]}

    def phase_of(self, step_id: str) -> Mapping:
        return next(phase for phase in self.top["phases"] if any(step["id"] == step_id for step in phase["steps"]))

    def take_out(self, step_id: str) -> Mapping:
        """Removes a step, and its phase if it was the last there."""
        phase = self.phase_of(step_id)
        step = phase["steps"].pop([one["id"] for one in phase["steps"]].index(step_id))
        if not phase["steps"]:
            self.top["phases"].remove(phase)
        return step

    def give_to_the_camera(self, step: Mapping) -> None:
        """Has a step that waits for the person's word watched instead, and still announced."""
        del step["evidence"]
        step["repeatable"] = True  # pictures cannot show that going back to a step does harm
        if "coaching" not in self.top:
            self.set_top("format", FORMAT)
            self.set_top("coaching", "each_step")

    def set_top(self, key: str, value: object) -> None:
        """Sets a top-level key. A new one goes above the steps."""
        if key in self.top:
            self.top[key] = value
        else:
            self.top.insert(list(self.top).index("phases"), key, value)

    def text(self) -> str:
        self._yaml.dump(self.top, written := io.StringIO())
        text = written.getvalue()
        # A comment above a step is held by the step before it, and goes if that does.
        for comment, name in COMMENT_ABOVE.findall(self._given):
            if comment.strip() not in text and (step := re.search(rf"(?m)^ *- \{{?id: {re.escape(name)}\b", text)):
                text = text[: step.start()] + comment + text[step.start() :]
        return text
