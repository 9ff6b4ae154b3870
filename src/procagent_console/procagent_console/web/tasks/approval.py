"""Approves a draft: `procagent approve` judges a copy, which then takes the place of the approved task, whole."""

import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from procagent_console.web.api import Conflict
from procagent_console.web.station import Station
from procagent_fsm.formats import versions
from procagent_fsm.formats.task import FIT_FILE, TASK_FILE, TASK_FILES, WEIGHTS_FILE, read_task
from procagent_runtime.errors import InputError
from procagent_runtime.host.commands import start_command
from procagent_runtime.io.files import unused
from procagent_runtime.io.swaps import swapping

from . import drafts, sources
from .drafts import DraftState
from .folders import Folders
from .teaching import require_idle

OVERTAKEN = (
    "The approved task has changed since this draft began: a fit was accepted, or its files were edited. Approving "
    "would undo that. Note the changes that are listed here, press “Discard draft”, and make them again."
)


def approve(station: Station, folders: Folders, seen: str) -> None:
    """`seen` is the stamp of the draft that the approver has in front of them."""
    require_idle(station, folders)
    if not folders.newest or read_task(folders.newest / TASK_FILE).procedure.approved:
        raise Conflict("There is no draft to approve. Someone may just have approved or discarded it.")
    if seen != drafts.stamp(folders.newest):
        raise Conflict("Someone else has just changed this draft. Look at their changes, then approve it.")
    if drafts.needs_fit(folders.newest, set(sources.recordings(folders, station.captures))):
        raise InputError("The steps have changed since the camera learnt them. Fit it again first.")
    with TemporaryDirectory() as scratch:
        drafts.copy_as_draft(folders, made := Path(scratch))
        state = DraftState.read(made)
        _require_free(station, folders, state)
        if state.is_fit_stale and (made / WEIGHTS_FILE).exists():  # no step is watched any more
            for name in (WEIGHTS_FILE, FIT_FILE):
                (made / name).unlink(missing_ok=True)
        if folders.is_installed:
            _number(made, folders.approved)
        _run_approve(station, made, state)
        _require_free(station, folders, state)  # the command took a while
        with swapping(folders.approved, state.base) as swapped:
            drafts.copy_task(made, swapped)
    discard_draft(folders)
    station.tasks_changed()


def discard_draft(folders: Folders) -> None:
    (folders.draft / TASK_FILE).unlink(missing_ok=True)  # first, since without it the rest is no draft
    shutil.rmtree(folders.draft, ignore_errors=True)


def is_overtaken(folders: Folders, state: DraftState) -> bool:
    return drafts.digests(folders.approved) != state.base


def _require_free(station: Station, folders: Folders, state: DraftState) -> None:
    if (running := station.running_task()) and running.resolve() == (folders.approved / TASK_FILE).resolve():
        raise Conflict("Someone is running this task now. The draft is kept: approve it when that run has ended.")
    if is_overtaken(folders, state):
        raise Conflict(OVERTAKEN)


def _number(made: Path, approved: Path) -> None:
    """Gives the draft a version above the approved task's, and keeps that one under its own."""
    if not (earlier := read_task(approved / TASK_FILE).procedure).approved:
        return
    kept, own = made / versions.VERSIONS_FOLDER, read_task(made / TASK_FILE).procedure
    if own.version <= earlier.version:
        number = max(versions.last_number(made), earlier.version) + 1
        # A revision of the document looks under the task's version for what that was drafted from.
        if version := versions.Version.of(made):
            versions.record(made, number, version.draft, own.document, version.document)
        drafts.set_top(made, version=number)
    (folder := kept / str(earlier.version)).mkdir(parents=True, exist_ok=True)
    for name in (name for name in TASK_FILES if (approved / name).exists()):
        data = (approved / name).read_bytes()
        if (folder / name).exists() and (folder / name).read_bytes() != data:
            (folder / name).rename(unused(folder / name))
        (folder / name).write_bytes(data)


def _run_approve(station: Station, folder: Path, state: DraftState) -> None:
    words = ["approve", str(folder), f"--profile={station.profile}", "--json"]
    if state.has_other_steps:
        words.append("--keep-sight")
    process = start_command(words, subprocess.DEVNULL, subprocess.PIPE)
    errors = process.communicate()[1].decode(errors="replace")
    if process.returncode:
        cause = errors.strip().rpartition("\n")[2].removeprefix("error: ").replace(f"{folder}/", "")
        raise InputError(f"It cannot be approved: {cause}")
