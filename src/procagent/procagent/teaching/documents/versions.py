"""The versions of a task that was taught from a document. `versions/N` holds what version N was made from."""

import shutil
from dataclasses import dataclass
from pathlib import Path

from procagent_fsm.formats.task import FIT_FILE, TASK_FILE, WEIGHTS_FILE, Task, read_task
from procagent_runtime.io.files import replace_whole, unused
from procagent_runtime.io.text import read_bytes, read_text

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
    folders = (out / VERSIONS_FOLDER).glob("*")
    return (
        max((int(one.name) for one in folders if one.name.isdecimal()), default=0) if (out / TASK_FILE).exists() else 0
    )


def put_aside(out: Path, number: int, keeps_training: bool, new_document: str) -> None:
    """Copies the present task into its version's folder. Its document leaves the notes, since it no longer holds."""
    folder = out / VERSIONS_FOLDER / str(number)
    folder.mkdir(parents=True, exist_ok=True)
    for source in list(folder.iterdir()):
        copy = out / source.name
        if source.name not in (TASK_FILE, DRAFT_FILE, FIT_FILE, WEIGHTS_FILE, new_document) and copy.is_file():
            copy.replace(source if read_bytes(copy) == read_bytes(source) else unused(source))
    shutil.copyfile(out / TASK_FILE, folder / TASK_FILE)
    for name in (name for name in (FIT_FILE, WEIGHTS_FILE) if (out / name).is_file()):
        shutil.copyfile(out / name, folder / name)
        if not keeps_training:
            (out / name).unlink()


def record(out: Path, number: int, draft: str, name: str, document: bytes) -> None:
    """Keeps a new version's draft and document, and makes that document the task's notes."""
    folder = out / VERSIONS_FOLDER / str(number)
    folder.mkdir(parents=True, exist_ok=True)
    for path, data in ((folder / DRAFT_FILE, draft.encode()), (folder / name, document), (out / name, document)):
        replace_whole(path, data)
