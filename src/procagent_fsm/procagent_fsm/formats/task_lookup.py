"""Finds the file of a task or a guide from the name that a user gives."""

import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from procagent_runtime.errors import InputError
from procagent_runtime.host.paths import config_dir
from procagent_runtime.io.swaps import settle
from procagent_runtime.io.text import decode, hint, listed, read_bytes

from .parsing import GUIDE_SUFFIXES
from .task import LARGEST_TASK, TASK_FILE, Task, read_task

LOCAL_GUIDES = Path("guides")
MOST_PROBLEMS = 3


def shipped_tasks() -> list[str]:
    return sorted(path.parent.name for path in (config_dir() / "tasks").glob(f"*/{TASK_FILE}"))


def load_task(name: str | Path, guides: str | Path = "") -> Task:
    """Load what `name` names: a task folder, a shipped task's id, a file, or a guide's name or id, in that order.

    Guides are looked for in `guides`; without one, in ./guides and then among the shipped ones.
    """
    try:
        return _find(str(name), Path(name).expanduser(), guides)
    except (OSError, RuntimeError):  # too long for a path, or ~ before a user who does not exist
        raise InputError(f"no task, folder or guide is called '{str(name)[:80]}'") from None


def _find(name: str, path: Path, guides: str | Path) -> Task:
    if not name.strip():
        raise InputError(f"no task is given; {hint('', shipped_tasks())}, a task folder or a guide")
    settle(path)
    if (path / TASK_FILE).is_file():
        return read_task(path / TASK_FILE)
    if name in shipped_tasks() and not (guides and _select(name, read_guides(Path(guides).expanduser())[0])):
        return read_task(config_dir() / "tasks" / name / TASK_FILE)
    if path.exists() and not path.is_dir():
        return read_task(path)
    folders = [Path(guides).expanduser()] if guides else [LOCAL_GUIDES, config_dir() / "guides"]
    if guides and not folders[0].is_dir():
        raise InputError(f"{guides}: there is no such folder of guides")
    known, problems = shipped_tasks(), list[str]()
    for folder in folders:
        valid, invalid = read_guides(folder)
        if task := _select(name, valid):
            return task
        # A broken copy of a shipped guide must not give way to the shipped one unnoticed.
        if mine := [problem for file, problem in invalid.items() if _is_named_after(file, name)]:
            raise InputError(mine[0])
        known, problems = known + [task.procedure.id for task in valid], problems + list(invalid.values())
    if path.is_dir():
        raise InputError(f"{name}: this folder has no {TASK_FILE}")
    if path.suffix or len(path.parts) > 1:
        raise InputError(f"{name}: no such task file or folder")
    invalid_guides = _invalid_guides(problems)
    raise InputError(f"no task, folder or guide is called '{name}'; {hint(name, known)}{invalid_guides}")


def read_guides(folder: Path) -> tuple[list[Task], dict[Path, str]]:
    """The valid guides at any depth, and what is wrong with each of the others."""
    valid, invalid = [], {}
    installed = folder == config_dir() / "guides"  # colcon may have made these links
    for path in sorted(path for path in folder.rglob("*.guide.y*ml") if path.name.endswith(GUIDE_SUFFIXES)):
        try:
            is_plain = path.is_file() and not path.is_symlink() and path.resolve().is_relative_to(folder.resolve())
            if not (is_plain or installed):
                raise InputError(f"{path}: a guide must be a plain file inside its folder, not a link")
            valid.append(read_task(path))
        except InputError as error:
            invalid[path] = str(error)
    return valid, invalid


def _select(name: str, guides: Sequence[Task]) -> Task | None:
    found = [task for task in guides if name.strip().casefold() in (task.procedure.id, task.procedure.name.casefold())]
    if len(found) > 1:
        raise InputError(f"'{name}' is ambiguous: it names {listed([str(task.path) for task in found])}")
    return found[0] if found else None


def _is_named_after(file: Path, name: str) -> bool:
    """Whether a broken guide has this name, as its file's or in any `id` or `name` line. It may not even be YAML."""
    text = ""
    with suppress(InputError):
        text = decode(read_bytes(file, LARGEST_TASK), file) if file.is_file() else ""
    names = [name, file.name.split(".guide.")[0], *re.findall(r"^ +(?:id|name):([^#\n]*)", text, re.MULTILINE)]
    wanted, *own = ("".join(filter(str.isalnum, one.casefold())) for one in names)
    return wanted in own


def _invalid_guides(problems: Sequence[str]) -> str:
    if not problems:
        return ""
    shown = list(problems[:MOST_PROBLEMS])
    if len(problems) > MOST_PROBLEMS:
        shown.append(f"and {len(problems) - MOST_PROBLEMS} more")
    return f" (invalid guides: {'; '.join(shown)})"
