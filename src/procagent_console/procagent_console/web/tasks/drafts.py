"""A task's draft: a copy of the task that is changed apart from the approved one."""

import hashlib
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from pydantic import BaseModel, Field

from procagent_console.web.api import Conflict
from procagent_fsm.formats.editable import EditableTask
from procagent_fsm.formats.review import REVIEW_DATA, Review
from procagent_fsm.formats.task import IMAGES_FOLDER, REVIEW_FILE, TASK_FILE, TASK_FILES, WEIGHTS_FILE, read_task
from procagent_fsm.formats.task_file import FORMAT
from procagent_fsm.formats.versions import VERSIONS_FOLDER
from procagent_runtime.errors import InputError
from procagent_runtime.io.files import replace_whole
from procagent_runtime.io.swaps import settled, swapping
from procagent_runtime.io.text import saved_like
from procagent_runtime.manuals.reading import is_document

from .folders import Folders
from .refusals import checked

STATE_FILE = ".draft.json"
MOST_CHANGES = 200


class DraftState(BaseModel):
    """What a draft remembers beside its task."""

    base: dict[str, str] = Field(default_factory=dict)  # the approved folder's digests, when the draft began
    is_fit_stale: bool = False  # the steps or their labels have changed since the camera learnt them
    has_other_steps: bool = False  # steps have come or gone, which need not make the fit stale
    changes: list[str] = Field(default_factory=list)

    @classmethod
    def read(cls, folder: Path) -> "DraftState":
        path = folder / STATE_FILE
        return cls.model_validate_json(path.read_bytes()) if path.exists() else cls()

    def write(self, folder: Path) -> None:
        replace_whole(folder / STATE_FILE, self.model_dump_json().encode())


@dataclass(frozen=True)
class Learnt:
    """All that the camera's weights depend on."""

    steps: set[str]
    watched: set[str]
    labels: object


@dataclass
class Draft:
    """A task in memory, as an edit sees it."""

    task: EditableTask
    review: Review
    state: DraftState

    @classmethod
    def read(cls, folder: Path) -> "Draft":
        return cls(EditableTask(read_task(folder / TASK_FILE).source), Review.read(folder), DraftState.read(folder))

    def note(self, change: str) -> None:
        if change not in self.state.changes[-1:]:
            self.state.changes = [*self.state.changes, change][-MOST_CHANGES:]

    def title(self, step_id: str) -> str:
        return f"“{self.task.steps[step_id]['title']}”"

    @property
    def what_is_learnt(self) -> "Learnt":
        watched = {name for name, step in self.task.steps.items() if not step.get("evidence")}
        return Learnt(set(self.task.steps), watched, self.review.model_dump()["takes"])


def own_files(folder: Path) -> list[str]:
    """The files that make up a task. Whatever else is in its folder is neither copied nor touched."""
    named = (*TASK_FILES, REVIEW_FILE, REVIEW_DATA)
    paths = [path for path in folder.glob("[!.~]*") if path.name in named or is_document(path)]
    paths += [path for inner in (IMAGES_FOLDER, VERSIONS_FOLDER) for path in (folder / inner).rglob("*")]
    return sorted(str(path.relative_to(folder)) for path in paths if path.is_file())


def digests(folder: Path) -> dict[str, str]:
    return {name: hashlib.sha256((folder / name).read_bytes()).hexdigest() for name in own_files(folder)}


def stamp(folder: Path) -> str:
    """Changes whenever the task or its labels do."""
    paths = (folder / name for name in (TASK_FILE, REVIEW_DATA))
    return hashlib.sha256(b"".join(path.read_bytes() for path in paths if path.exists())).hexdigest()[:16]


def newest_stamp(folders: Folders) -> str:
    return stamp(folders.newest) if folders.newest else ""


def labelled_takes(folders: Folders) -> set[str]:
    """The takes that have a timeline, in the draft or in the approved task."""
    names: set[str] = set()
    for folder in (folders.draft, folders.approved):
        with suppress(InputError):  # that task's own screen says that it is damaged
            names.update(Review.read(folder).takes)
    return names


def require_no_draft(folders: Folders) -> None:
    """Refuses a change to the approved task, after which its draft could never be approved."""
    if folders.has_draft:
        raise Conflict("This task has a draft, which this would spoil. Under Tasks, approve or discard it first.")


def copy_task(source: Path, target: Path) -> None:
    with settled(source):
        for name in own_files(source):
            (target / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source / name, target / name)


def copy_as_draft(folders: Folders, target: Path) -> None:
    """Fills a folder with the draft, or else with what a new draft begins as."""
    if folders.has_draft:
        copy_task(folders.draft, target)
        DraftState.read(folders.draft).write(target)
    elif folders.is_installed:
        copy_task(folders.approved, target)
        DraftState(base=digests(target)).write(target)
        set_top(target, format=FORMAT, status="draft")


def set_top(folder: Path, **values: object) -> None:
    """Sets top-level keys of the task in a folder that nobody else reads."""
    task = EditableTask(read_task(folder / TASK_FILE).source)
    for key, value in values.items():
        task.set_top(key, value)
    (folder / TASK_FILE).write_bytes(saved_like(task.text(), folder / TASK_FILE))


def replace_draft(folders: Folders, source: Path) -> None:
    """Makes the task in `source` the draft, all at once."""
    with swapping(folders.draft, own_files(folders.draft)) as made:
        copy_task(source, made)
        DraftState.read(source).write(made)


@contextmanager
def editing(folders: Folders) -> Iterator[Draft]:
    """Yields the draft, and saves it if the parser accepts the result. A refused edit begins no draft."""
    if folders.newest is None:
        raise InputError("This task has no steps yet. Teach it first.")
    draft = Draft.read(folders.newest)
    before = draft.what_is_learnt
    titles = {name: step["title"] for name, step in draft.task.steps.items()}
    draft.task.set_top("format", FORMAT)
    draft.task.set_top("status", "draft")
    yield draft
    source = checked(draft.task.text(), titles | {name: step.get("title") for name, step in draft.task.steps.items()})
    now = draft.what_is_learnt
    draft.state.is_fit_stale |= now.labels != before.labels or not now.watched <= before.watched
    draft.state.has_other_steps |= now.steps != before.steps
    if not folders.has_draft:
        with TemporaryDirectory() as scratch:
            copy_as_draft(folders, Path(scratch))
            replace_draft(folders, Path(scratch))
        draft.state.base = DraftState.read(folders.draft).base
    with swapping(folders.draft) as made:
        (made / TASK_FILE).write_bytes(saved_like(source, folders.draft / TASK_FILE))
        draft.review.write(made)
        draft.state.write(made)


def needs_fit(folder: Path, takes: set[str]) -> bool:
    """Whether the camera must learn the steps again before the task can be approved. `takes` are those at hand."""
    if not (DraftState.read(folder).is_fit_stale and read_task(folder / TASK_FILE).procedure.needs_proposer):
        return False
    return (folder / WEIGHTS_FILE).exists() or any(Review.read(folder).takes.get(take) for take in takes)
