"""A disk cache for finished pieces of slow work, so that an interrupted command does not do them again."""

import hashlib
import json
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib import resources
from pathlib import Path
from typing import Any, TypeVar, cast
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

from procagent_fsm.formats.task import Task
from procagent_perception.sources.source import Source
from procagent_runtime.io.files import write_cache
from procagent_runtime.language import language_dir

Result = TypeVar("Result")
WORK_FOLDER = ".work"  # the cache within a taught task's folder


class Memo:
    """Memoizes results in a folder, or with no folder keeps nothing.

    A key's repr must hold all that the result depends on.
    """

    def __init__(self, folder: Path | None = None) -> None:
        self._folder = folder

    def array(self, key: object, make: Callable[[], NDArray[Any]]) -> NDArray[Any]:
        return self._recall(key, ".npy", make, np.load, np.save)

    def arrays(self, key: object, make: Callable[[], dict[str, NDArray[Any]]]) -> dict[str, NDArray[Any]]:
        return self._recall(key, ".npz", make, lambda file: dict(np.load(file)), lambda file, by: np.savez(file, **by))

    def data(self, key: object, make: Callable[[], Result]) -> Result:
        """Memoizes a result that JSON can hold."""
        return self._recall(key, ".json", make, json.load, lambda file, value: file.write(json.dumps(value).encode()))

    def forget_data(self, key: object) -> None:
        if self._folder:
            with suppress(OSError):
                (self._folder / f"{digest(key)}.json").unlink()

    def _recall(
        self, key: object, suffix: str, make: Callable[[], Result], load: Callable[..., Any], save: Callable[..., Any]
    ) -> Result:
        if self._folder is None:
            return make()
        path = self._folder / (digest(key) + suffix)
        with suppress(OSError, ValueError, EOFError, BadZipFile), path.open("rb") as file:
            return cast(Result, load(file))
        result = make()
        write_cache(path, lambda file: save(file, result))
        return result


def digest(key: object) -> str:
    return hashlib.sha256(repr(key).encode(errors="replace")).hexdigest()[:24]


@cache
def code_fingerprint(*packages: str) -> str:
    """A cache key that changes when those packages' code does, or a sentence or a prompt."""
    code = [path for package in packages for path in sorted(Path(str(resources.files(package))).rglob("*.py"))]
    return digest([path.read_bytes() for path in (*code, *sorted(language_dir().glob("*/*.*")))])


def fingerprint(source: Source) -> object:
    """A cache key that changes when the recording does."""
    path = Path(source.video or source.bag).expanduser().resolve()
    stats = [file.stat() for file in (sorted(path.iterdir()) if path.is_dir() else [path])]
    return str(path), source.topic, [(stat.st_size, stat.st_mtime_ns) for stat in stats]


def task_fingerprint(task: Task) -> object:
    """A cache key that changes when the task, its training or its notes do."""
    files = [*task.notes, *filter(None, [task.weights])]
    return task.sha256, task.fit, [(path.name, path.stat().st_size, path.stat().st_mtime_ns) for path in files]
