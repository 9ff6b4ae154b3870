"""Checks the folders that a command is about to write to, before the slow work, so that none of it is lost."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from procagent_runtime.errors import InputError
from procagent_runtime.host.claims import claim_output
from procagent_runtime.io.swaps import settle


def check_writable(folder: Path) -> None:
    """Raises InputError unless the folder, which need not exist yet, can be written to."""
    try:
        nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
        tempfile.TemporaryFile(dir=nearest).close()
    except OSError as error:
        raise InputError(f"cannot write to {folder}: {error.strerror}") from None


def reserve(path: Path) -> None:
    """Keeps other commands from writing there for as long as this one runs."""
    claim_output(path).detach()
    settle(path)


@contextmanager
def folder_beside(path: Path) -> Iterator[Path]:
    """A scratch folder on the disk of a path that is reserved. It goes even if this process is killed."""
    aside = path.absolute().with_name(f".{path.absolute().name}.partial")
    shutil.rmtree(aside, ignore_errors=True)  # from a power cut
    sweeper = ["sh", "-c", 'read -r _; rm -rf -- "$0"', str(aside)]
    with subprocess.Popen(sweeper, stdin=subprocess.PIPE, start_new_session=True):
        aside.mkdir(parents=True)
        yield aside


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
