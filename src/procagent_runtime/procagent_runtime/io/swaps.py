"""Changes several files of a folder as one, so that a crash or a full disk leaves all of the old or all of the new.

The new files are gathered in a hidden folder within it. Renaming that folder is the moment of the change. Whoever
next reads or changes the folder finishes the moves, or clears away a gathering that was never finished.
"""

import errno
import fcntl
import json
import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from .files import sync, write_new

GATHERING, DECIDED, REMOVALS = ".procagent-new-", ".procagent-swap", ".removals.json"


@contextmanager
def swapping(folder: Path, removed: Iterable[str] = ()) -> Iterator[Path]:
    """Yields an empty folder. What is written there takes its place in `folder`, and the files `removed` go."""
    folder.mkdir(parents=True, exist_ok=True)
    with _locked(folder, fcntl.LOCK_EX):
        _finish(folder)
        gathered = Path(tempfile.mkdtemp(prefix=GATHERING, dir=folder))
        try:
            yield gathered
            write_new(
                gathered / REMOVALS, json.dumps([one for one in removed if not (gathered / one).exists()]).encode()
            )
            for path in (*gathered.rglob("*"), gathered):
                sync(path)
                target = folder / path.relative_to(gathered)
                if (
                    target.exists() and target.is_dir() != path.is_dir()
                ):  # found later, it would stop the moves half way
                    raise FileExistsError(errno.EEXIST, f"{target.name} is in the way")
            gathered.rename(folder / DECIDED)
            sync(folder)
        finally:
            _finish(folder)


@contextmanager
def settled(folder: Path) -> Iterator[None]:
    """While this lasts, the folder's files belong together."""
    settle(folder)
    with _locked(folder, fcntl.LOCK_SH):
        yield


def settle(folder: Path) -> None:
    """Finishes a change that was cut off, if there is one."""
    with suppress(OSError):  # it may be read-only, or no folder
        if any(folder.glob(f"{GATHERING}*")) or (folder / DECIDED).exists():
            with _locked(folder, fcntl.LOCK_EX):
                _finish(folder)


@contextmanager
def _locked(folder: Path, kind: int) -> Iterator[None]:
    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
    try:
        with suppress(OSError):  # some network file systems have no locks
            fcntl.flock(descriptor, kind)
        yield
    finally:
        os.close(descriptor)


def _finish(folder: Path) -> None:
    for abandoned in folder.glob(f"{GATHERING}*"):
        shutil.rmtree(abandoned)
    if not (decided := folder / DECIDED).is_dir():
        return
    if (removals := decided / REMOVALS).exists():
        for name in json.loads(removals.read_bytes()):
            if (folder / name).parent.resolve().is_relative_to(folder.resolve()):
                (folder / name).unlink(missing_ok=True)
        removals.unlink()
    for path in [path for path in decided.rglob("*") if path.is_file()]:
        (target := folder / path.relative_to(decided)).parent.mkdir(parents=True, exist_ok=True)
        shutil.move(path, target)  # a folder within may be a link to another disk
    sync(folder)
    shutil.rmtree(decided)
