"""The tasks and guides that a page may choose from."""

import hashlib
from contextlib import suppress
from pathlib import Path

from procagent_fsm.formats.task import TASK_FILE, Task, read_task
from procagent_fsm.formats.task_lookup import LOCAL_GUIDES, read_guides
from procagent_runtime.errors import InputError
from procagent_runtime.host.paths import config_dir
from procagent_runtime.language import sentence


def find_tasks(folder: Path, guides: str, current: str) -> dict[str, Task | str]:
    """The current task, those in or just under `folder`, the guides, then the shipped ones, each under an opaque key.

    In place of one that cannot be read stands the reason.
    """
    own = [*folder.glob(TASK_FILE), *sorted(folder.glob(f"*/{TASK_FILE}"))]
    if current:
        own.insert(0, Path(current))
    found: dict[Path, Task | str] = {}
    for files, guides_folder in (
        (own, Path(guides).expanduser() if guides else LOCAL_GUIDES),
        (sorted(config_dir().glob(f"tasks/*/{TASK_FILE}")), config_dir() / "guides"),
    ):
        for path in files:
            try:
                found.setdefault(path.resolve(), read_task(path))
            except InputError as error:
                found.setdefault(path.resolve(), str(error))
        with suppress(OSError):
            valid, invalid = read_guides(guides_folder)
            entries: dict[Path, Task | str] = {task.path: task for task in valid}
            for path, entry in (entries | invalid).items():
                found.setdefault(path.resolve(), entry)
    return {hashlib.sha256(bytes(path)).hexdigest()[:12]: entry for path, entry in found.items()}


def obstacle(entry: Task | str, has_proposer: bool, allow_draft: bool) -> str:
    """Why this entry cannot be started, or "" if it can."""
    if isinstance(entry, str):
        return entry
    if not (entry.procedure.approved or allow_draft):
        return sentence("console.draft")
    if entry.procedure.needs_proposer and not has_proposer:
        return sentence("console.needs_proposer")
    return ""
