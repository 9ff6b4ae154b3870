"""Puts a task that was made aside into its folder, as one change."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from procagent_fsm.formats.task import IMAGES_FOLDER, TASK_FILE, TASK_FILES, Task, reference_images
from procagent_runtime.errors import InputError
from procagent_runtime.io.swaps import swapping
from procagent_runtime.io.text import read_text


@dataclass
class NewTask:
    """A scratch folder for the task's files, and the names of the old files that are to go."""

    folder: Path
    removed: list[str] = field(default_factory=lambda: [*TASK_FILES])


@contextmanager
def installing(out: Path, made_from: Task | None = None) -> Iterator[NewTask]:
    """All that is slow or may fail is done within this. Only then is `out` touched.

    If the new task is `made_from` the one there, and someone has edited that meanwhile, it is refused.
    """
    try:
        with tempfile.TemporaryDirectory() as scratch:
            yield (new := NewTask(Path(scratch)))
            _keep_their_pictures(new.folder, out)
            with swapping(out, new.removed) as made:
                if made_from and read_text(made_from.path) != made_from.source:
                    raise InputError(f"{made_from.path} was edited meanwhile; run the same command again")
                for path in (path for path in new.folder.rglob("*") if path.is_file()):
                    (copy := made / path.relative_to(new.folder)).parent.mkdir(parents=True, exist_ok=True)
                    shutil.copyfile(path, copy)
    except OSError as error:
        raise InputError(f"cannot write to {out}: {error.strerror}") from None


def _keep_their_pictures(new: Path, out: Path) -> None:
    """A step that has a picture keeps it, since it may be the user's own."""
    source, there = read_text(new / TASK_FILE), reference_images(out / TASK_FILE)
    for path in (new / IMAGES_FOLDER).glob("*"):
        if (out / IMAGES_FOLDER / path.name).exists() or (path.stem in there and path.name not in source):
            path.unlink()
