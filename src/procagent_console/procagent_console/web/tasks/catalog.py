"""The station's tasks as a list, and the making and deleting of one."""

import shutil
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any

from pydantic import BaseModel, StringConstraints

from procagent_console.web.api import Conflict, NotFound
from procagent_console.web.station import Station
from procagent_fsm.formats.task import TASK_FILE, read_task
from procagent_fsm.formats.task_file import FORMAT
from procagent_runtime.errors import InputError
from procagent_runtime.host.paths import config_dir
from procagent_runtime.io.text import printable

from . import drafts
from .approval import discard_draft
from .field_edits import quoted
from .folders import Folders, keys_in, unused_folders
from .sources import About
from .teaching import job_key, require_idle, work_under_way


class NewTask(BaseModel):
    """A task's name, and the shipped task that it begins as, if any."""

    name: Annotated[str, StringConstraints(max_length=100)]
    copy_of: str = ""


def listing(station: Station) -> dict[str, object]:
    rows = [summary(station, Folders(station.tasks, key)) for key in keys_in(station.tasks)]
    shipped = {key: read_task(folder / TASK_FILE).procedure for key, folder in _shipped().items()}
    examples = [{"key": key, "name": one.name, "steps": len(one.steps)} for key, one in shipped.items()]
    return {"tasks": sorted(rows, key=lambda row: row["name"].casefold()), "shipped": examples}


def summary(station: Station, folders: Folders) -> dict[str, Any]:
    """Where a task stands. `version` is that of the approved task, or 0."""
    row: dict[str, Any] = {"key": folders.key, "name": About.read(folders).name or folders.key, "problem": ""}
    row |= {"work": work_under_way(station, folders), "version": 0, "is_draft": False, "step_count": 0}
    row |= {"has_draft": folders.has_draft, "is_installed": folders.is_installed}
    try:
        if folders.is_installed and (installed := read_task(folders.approved / TASK_FILE).procedure).approved:
            row["version"] = installed.version
        if folders.newest:
            newest = read_task(folders.newest / TASK_FILE).procedure
            if newest.guide:
                raise InputError("this is a guide, which is edited as a file")
            row |= {"name": newest.name, "is_draft": not newest.approved}
            row["step_count"] = sum(not step.is_removal for step in newest.steps)
    except InputError as error:
        row["problem"] = folders.without_paths(str(error))
    return row


def create(station: Station, wanted: NewTask) -> Folders:
    if not (name := " ".join(printable(wanted.name).split())):
        raise InputError("Give the task a name first.")
    ids = set(_shipped())
    for key in keys_in(station.tasks):
        if summary(station, other := Folders(station.tasks, key))["name"].casefold() == name.casefold():
            raise Conflict(f"There is already a task called “{name}”. Open that one, or choose another name.")
        with suppress(InputError):
            ids |= {read_task(other.newest / TASK_FILE).procedure.id} if other.newest else set()
    folders = unused_folders(station.tasks, name, ids)
    if wanted.copy_of:
        if not (source := _shipped().get(wanted.copy_of)):
            raise NotFound("There is no such example.")
        with TemporaryDirectory() as scratch:
            drafts.copy_task(source, Path(scratch))
            drafts.set_top(Path(scratch), format=FORMAT, id=folders.key, name=quoted(name), status="draft")
            drafts.replace_draft(folders, Path(scratch))
    About(name=name).write(folders)
    return folders


def discard(station: Station, folders: Folders, seen: str) -> None:
    """Discards the draft. A task that was never approved goes altogether, with its uploads."""
    require_idle(station, folders)
    if seen != drafts.newest_stamp(folders):
        raise Conflict("Someone else has just changed this draft. Look at their changes before you discard it.")
    discard_draft(folders)
    if not folders.is_installed:
        shutil.rmtree(folders.sources, ignore_errors=True)
    station.jobs.forget(job_key(folders))


def _shipped() -> dict[str, Path]:
    return {path.parent.name: path.parent for path in sorted(config_dir().glob(f"tasks/*/{TASK_FILE}"))}
