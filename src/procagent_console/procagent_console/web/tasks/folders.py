"""Where a task's approved files, its draft and its sources are kept."""

import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path

from procagent_console.web.api import NotFound
from procagent_fsm.formats.task import TASK_FILE
from procagent_runtime.io.text import printable

DRAFTS, SOURCES = "drafts", "sources"
ABOUT_FILE = ".about.json"
LONGEST_KEY = 50


@dataclass(frozen=True)
class Folders:
    """The three folders of one task. Any of them may be absent."""

    root: Path
    key: str  # the name that they share

    @property
    def approved(self) -> Path:
        return self.root / self.key

    @property
    def draft(self) -> Path:
        return self.root / DRAFTS / self.key

    @property
    def sources(self) -> Path:
        return self.root / SOURCES / self.key

    @property
    def has_draft(self) -> bool:
        return (self.draft / TASK_FILE).is_file()

    @property
    def is_installed(self) -> bool:
        """Whether the Run place lists it. One that was put there by hand may still be marked as a draft."""
        return (self.approved / TASK_FILE).is_file()

    @property
    def newest(self) -> Path | None:
        """The folder that the editor shows, or None before there are any steps."""
        if self.has_draft:
            return self.draft
        return self.approved if self.is_installed else None

    def without_paths(self, text: str) -> str:
        """A command's words, with files called by their names alone."""
        return re.sub(
            rf"{re.escape(str(self.root))}/(?:(?:{DRAFTS}|{SOURCES})/)?{re.escape(self.key)}/(?:documents/\d+/|\.\w+/)?",
            "",
            text,
        )


def keys_in(root: Path) -> list[str]:
    patterns = (f"*/{TASK_FILE}", f"{DRAFTS}/*/{TASK_FILE}", f"{SOURCES}/*/{ABOUT_FILE}")
    names = {path.parent.name for pattern in patterns for path in root.glob(pattern)}
    return sorted(name for name in names if not name.startswith(".") and name == printable(name))


def find(root: Path, key: str) -> Folders:
    """Only a name that is listed is taken, so none can lead elsewhere."""
    if key not in keys_in(root):
        raise NotFound("There is no such task here. Someone may have deleted it.")
    return Folders(root, key)


def identifier(words: str, taken: set[str], otherwise: str) -> str:
    """A name from those words that will do for a folder, a task's id and a step's id."""
    plain = unicodedata.normalize("NFKD", words).encode("ascii", "ignore").decode().lower()
    name = "_".join(re.findall(r"[a-z0-9]+", plain))[:LONGEST_KEY].rstrip("_") or otherwise
    if name[0].isdigit() or name in ("and", "or", "not", "no", "yes", "on", "off", "true", "false", "null"):
        name = f"{otherwise}_{name}"
    return next(one for one in (name, *(f"{name}_{n}" for n in range(2, len(taken) + 3))) if one not in taken)


def unused_folders(root: Path, name: str, ids: set[str]) -> Folders:
    """The folders for a new task. Its key is also its id, by which its runs are found, so it is none of `ids`."""
    beside = (path.name for folder in (root, root / DRAFTS, root / SOURCES) for path in folder.glob("*"))
    return Folders(root, identifier(name, {DRAFTS, SOURCES, *beside, *ids}, "task"))
