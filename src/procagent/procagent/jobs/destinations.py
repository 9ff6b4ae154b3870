"""Checks the folders that a command is about to write to, before the slow work, so that none of it is lost."""

import os
import tempfile
from pathlib import Path

from procagent_runtime.errors import InputError


def check_writable(folder: Path) -> None:
    """Raises InputError unless the folder, which need not exist yet, can be written to."""
    try:
        nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
        tempfile.TemporaryFile(dir=nearest).close()
    except OSError as error:
        raise InputError(f"cannot write to {folder}: {error.strerror}") from None


def check_new(folder: Path, kind: str = "folder") -> None:
    if os.path.lexists(folder):
        raise InputError(f"{folder} exists; name a new {kind}, so that no earlier result is overwritten")
    check_writable(folder)


def make_new(folder: Path) -> None:
    check_new(folder)
    try:
        folder.mkdir(parents=True)
    except OSError as error:
        raise InputError(f"cannot write to {folder}: {error.strerror}") from None
