"""A replay scenario's manifest, in upstream's format, with its guide and its images."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, Field, JsonValue, model_validator

from procagent.jobs.destinations import make_new
from procagent_fsm.formats.task import Task, read_task
from procagent_fsm.formats.task_lookup import load_task
from procagent_fsm.model.patterns import compiling
from procagent_runtime.errors import InputError
from procagent_runtime.io.documents import Document, Strict
from procagent_runtime.io.images import Pixels, encode_png, fit_within, read_image
from procagent_runtime.io.text import hint, listed, read_bytes

from .pictures import Colour, Name, draw_scene

LONGEST_SIDE = 1280
# For each action, the keys of which it needs one, and the others that it takes.
ACTIONS = {
    "image": (("scene", "path"), ()),
    "observe": (("answers",), ("count", "timeout_s")),
    "say": (("text",), ("expect", "tools", "arguments", "timeout_s")),
    "wait_speech": (("expect",), ("timeout_s",)),
}


class Scene(Strict):
    """An image to draw: a coloured rectangle, some text, or both."""

    rectangle: Colour = ""
    text: str = ""


class Action(Strict):
    """One thing that a scenario does or waits for. `ACTIONS` says which keys go with which."""

    action: Literal["image", "observe", "say", "wait_speech"]
    scene: str = ""
    path: str = ""
    answers: tuple[str, ...] = ()
    count: int = Field(default=2, ge=1)
    text: str = Field(default="", max_length=500)
    expect: Annotated[str, AfterValidator(compiling)] = ""
    tools: tuple[str, ...] | None = None
    arguments: tuple[dict[str, JsonValue], ...] | None = None
    timeout_s: float = Field(default=90, gt=0)

    @model_validator(mode="after")
    def _has_its_keys(self) -> "Action":
        needed, others = ACTIONS[self.action]
        if sum(bool(getattr(self, key)) for key in needed) != 1:
            raise ValueError(f"'{self.action}' needs {listed(needed, 'or')}")
        if stray := sorted(self.model_fields_set - {"action", *needed, *others}):
            raise ValueError(f"'{stray[0]}' does not go with '{self.action}'")
        return self


class Manifest(Strict):
    """A scenario's file."""

    guides_dir: str = Field(min_length=1)
    guide: str = Field(min_length=1)
    scenes: dict[Name, Scene] = Field(default_factory=dict)
    actions: tuple[Action, ...] = Field(min_length=1)


@dataclass(frozen=True)
class Scenario:
    """A checked manifest, with its guide and its images loaded."""

    manifest: Manifest
    guide: Task
    scenes: dict[str, Pixels]
    files: dict[str, Pixels]

    def image(self, action: Action) -> Pixels:
        return self.scenes[action.scene] if action.scene else self.files[action.path]

    def save(self, output: Path) -> Task:
        """Write the scenario into a new folder. Returns the guide's copy there, which is the one to run."""
        make_new(output)
        (output / "guide.yaml").write_bytes(read_bytes(self.guide.path))
        written = self.manifest.model_dump(exclude_unset=True)
        (output / "manifest.json").write_text(json.dumps(written, indent=2, ensure_ascii=False) + "\n", "utf-8")
        for name, pixels in self.scenes.items():
            (output / f"{name}.png").write_bytes(encode_png(pixels))
        return read_task(output / "guide.yaml")


def load_scenario(path: Path) -> Scenario:
    document = Document.read(path)
    manifest, files = document.validate(Manifest), {}
    try:
        guide = load_task(manifest.guide, path.parent / manifest.guides_dir)
        guide.require_approval()
    except InputError as error:
        raise document.error(("guide",), str(error)) from None
    if not guide.procedure.guide:
        raise document.error(("guide",), f"'{manifest.guide}' is a task, not a guide")
    for i, action in enumerate(manifest.actions):
        if action.scene and action.scene not in manifest.scenes:
            advice = hint(action.scene, manifest.scenes) if manifest.scenes else "there are no scenes"
            raise document.error(("actions", i), f"no scene is called '{action.scene}'; {advice}")
        if action.path:
            try:
                files[action.path] = fit_within(read_image(path.parent / action.path), LONGEST_SIDE)
            except InputError as error:
                raise document.error(("actions", i), str(error)) from None
    scenes = {name: draw_scene(scene.rectangle, scene.text) for name, scene in manifest.scenes.items()}
    return Scenario(manifest, guide, scenes, files)
