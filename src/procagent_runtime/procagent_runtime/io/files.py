"""Writing files so that a crash or a full disk leaves nothing half done."""

import itertools
import os
import shutil
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO


def write_new(path: Path, data: bytes) -> None:
    """Writes a file that must not exist yet through to the disk. After a failure it does not exist."""
    try:
        with path.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
    except FileExistsError:
        raise
    except OSError:
        path.unlink(missing_ok=True)
        raise


def replace_whole(path: Path, data: bytes) -> None:
    """Replaces a file atomically: after a crash it holds either the old data or the new."""
    aside = path.with_name(f"{path.name}.tmp")
    aside.unlink(missing_ok=True)
    write_new(aside, data)
    with suppress(OSError):  # it may be new, or on a disk without permissions
        shutil.copymode(path, aside)
    aside.replace(path)
    sync(path.parent)  # until its folder is on the disk too, a power cut brings the old file back


def sync(path: Path) -> None:
    """Writes a file or a folder through to the disk."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    except OSError:
        if not path.is_dir():  # some file systems cannot do so for a folder
            raise
    finally:
        os.close(descriptor)


def write_cache(path: Path, write: Callable[[BinaryIO], object]) -> None:
    """Writes a file that only saves time, so no failure is an error. Several processes may do so at once."""
    aside = path.with_name(f"{path.name}.{os.getpid()}.tmp")
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with aside.open("wb") as file:
                write(file)
            aside.replace(path)
        finally:
            aside.unlink(missing_ok=True)


def unused(path: Path) -> Path:
    """That path, or else the first with _2, _3 and so on that is free, so a respawned node overwrites nothing."""
    numbered = (path.with_name(f"{path.stem}_{number}{path.suffix}") for number in itertools.count(2))
    return next(one for one in itertools.chain([path], numbered) if not one.exists())
