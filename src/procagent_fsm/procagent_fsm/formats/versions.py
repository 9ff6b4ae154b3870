"""The versions of a task that was taught from a document. `versions/N` holds what version N was made from."""

import shutil
from dataclasses import dataclass
from pathlib import Path

from procagent_runtime.io.files import replace_whole, unused
from procagent_runtime.io.text import read_bytes, read_text
from procagent_runtime.manuals.reading import is_document

from .task import TASK_FILE, TASK_FILES, Task, read_task

VERSIONS_FOLDER, DRAFT_FILE = "versions", "draft.yaml"


@dataclass(frozen=True)
class Version:
    """A task as it stands, with the draft and the document that it began as."""

    task: Task
    draft: str
    document: bytes

    @classmethod
    def of(cls, out: Path) -> "Version | None":
        """None if the folder holds no task that was taught from a document."""
        if not ((out / TASK_FILE).is_file() and (out / VERSIONS_FOLDER).is_dir()):
            return None
        task = read_task(out / TASK_FILE)
        folder = out / VERSIONS_FOLDER / str(task.procedure.version)
        if not (task.procedure.document and (folder / DRAFT_FILE).is_file()):
            return None
        document = folder / task.procedure.document
        return cls(task, read_text(folder / DRAFT_FILE), read_bytes(document) if document.is_file() else b"")


def last_number(out: Path) -> int:
    return max((int(one.name) for one in (out / VERSIONS_FOLDER).glob("*") if one.name.isdecimal()), default=0)


def keep_present_task(out: Path, number: int, made: Path) -> None:
    """Copies the task as it stands to a version's folder in `made`, under names that are free in that of `out`."""
    folder = Path(VERSIONS_FOLDER, str(number))
    for name in (name for name in TASK_FILES if (out / name).is_file()):
        (made / folder).mkdir(parents=True, exist_ok=True)
        shutil.copyfile(out / name, made / folder / unused(out / folder / name).name)


def record(out: Path, number: int, draft: str, name: str, document: bytes) -> None:
    """Keeps a new version's draft and document."""
    (folder := out / VERSIONS_FOLDER / str(number)).mkdir(parents=True)
    replace_whole(folder / name, document)
    replace_whole(folder / DRAFT_FILE, draft.encode())


def make_the_notes(out: Path, number: int, name: str, made: Path) -> tuple[list[str], list[str]]:
    """Has the document of the version that is recorded in `made` take the place of all earlier ones.

    Returns the files of `out` that are to go, and a line for each edited one that it has kept.
    """
    recorded = [path for root in (out, made) for path in (root / VERSIONS_FOLDER).glob("*/*") if is_document(path)]
    kept, moved = Path(VERSIONS_FOLDER, str(number), "replaced"), []
    outdated = sorted({one.name for one in recorded if (out / one.name).is_file()})
    for old in outdated:
        if all(read_bytes(out / old) != read_bytes(one) for one in recorded if one.name == old):
            (made / kept).mkdir(exist_ok=True)
            shutil.copyfile(out / old, made / kept / old)
            moved.append(f"Your {old} is no longer among the notes. It is in {out / kept}.")
    shutil.copyfile(made / kept.with_name(name), made / name)
    return outdated, moved
