"""The tasks and guides that a page may choose from."""

import hashlib
from contextlib import suppress
from pathlib import Path

from procagent_fsm.formats.task import TASK_FILE, Task, read_task
from procagent_fsm.formats.task_lookup import LOCAL_GUIDES, read_guides
from procagent_runtime.errors import InputError
from procagent_runtime.host.paths import config_dir


def find_tasks(folder: Path, guides: str, current: str) -> dict[str, Task | str]:
    """The current one, those in or just under `folder`, then the shipped ones. Text says why one is unreadable."""
    own = [*[Path(current)] * bool(current), *folder.glob(TASK_FILE), *sorted(folder.glob(f"*/{TASK_FILE}"))]
    found: dict[Path, Task | str] = {}
    for files, shelf in (
        (own, Path(guides).expanduser() if guides else LOCAL_GUIDES),
        (sorted(config_dir().glob(f"tasks/*/{TASK_FILE}")), config_dir() / "guides"),
    ):
        for path in files:
            try:
                found.setdefault(path.resolve(), read_task(path))
            except InputError as error:
                found.setdefault(path.resolve(), str(error))
        with suppress(OSError):
            valid, invalid = read_guides(shelf)
            entries: dict[Path, Task | str] = {task.path: task for task in valid}
            for path, entry in (entries | invalid).items():
                found.setdefault(path.resolve(), entry)
    return {hashlib.sha256(bytes(path)).hexdigest()[:12]: entry for path, entry in found.items()}


def obstacle(entry: Task | str, has_proposer: bool, allow_draft: bool) -> str:
    """Why it cannot be started, if it cannot."""
    if isinstance(entry, str):
        return entry
    if not (entry.procedure.approved or allow_draft):
        return "A draft: review it, then run procagent approve."
    if entry.procedure.needs_proposer and not has_proposer:
        return "Needs the proposer: start with procagent console."
    return ""
