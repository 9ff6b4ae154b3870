"""Receives a file into a task's sources, within limits. A refused or broken upload leaves nothing."""

import re
import shutil
import tempfile
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path

from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request

from procagent_runtime.errors import InputError
from procagent_runtime.io.files import sync
from procagent_runtime.io.media import open_media
from procagent_runtime.io.text import listed
from procagent_runtime.manuals import reading

MB = 1_000_000
MOST_FILES = 60  # of one task, beside its document
FREE_BYTES = 500 * MB  # that stay free for the records of runs
LONGEST_NAME = 150  # in bytes, less the suffix
DOCUMENTS = "documents"  # holds a numbered folder for each, since revisions often share a name
CONTAINERS = {"mov", "matroska", "avi", "mpegts", "mpeg"}  # and no playlist, which would name other files


@dataclass(frozen=True)
class Kind:
    """A kind of file that may be uploaded."""

    name: str
    suffixes: tuple[str, ...]
    most_bytes: int


DOCUMENT = Kind("document", reading.SUFFIXES, 50 * MB)
VIDEO = Kind("video", (".mp4", ".mov", ".m4v", ".mkv", ".webm", ".avi", ".mts", ".mpg"), 2000 * MB)
STEP_FILE = Kind("step file", (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods", ".eaf", ".json"), 2 * MB)
SUBTITLES = Kind("subtitle file", (".srt", ".vtt"), 2 * MB)
KINDS = (DOCUMENT, VIDEO, STEP_FILE, SUBTITLES)


def limits() -> dict[str, object]:
    return {"kinds": [asdict(kind) for kind in KINDS], "most_files": MOST_FILES, "free_bytes": FREE_BYTES}


def files_of(folder: Path, *kinds: Kind) -> list[Path]:
    suffixes = {suffix for kind in kinds for suffix in kind.suffixes}
    return sorted(path for path in folder.glob("[!.]*") if path.suffix.lower() in suffixes)


def document_in(folder: Path) -> Path | None:
    """The document that was uploaded last."""
    found = (path for path in (folder / DOCUMENTS).glob("*/*") if path.parent.name.isdecimal())
    return max(found, key=lambda path: int(path.parent.name), default=None)


def safe_name(given: str) -> str:
    """A file's name with no folder in it, and nothing that a command or a disk would take amiss."""
    name = Path(re.split(r"[/\\]", given)[-1])
    stem = re.sub(r"[^\w .,()+&-]", "_", name.stem).encode()[:LONGEST_NAME].decode(errors="ignore").strip(". -")
    return (stem or "file") + name.suffix.lower()


def admit(folder: Path, name: str, size: int) -> Kind:
    """The kind of a file that is within the limits. Any other is refused."""
    suffix = Path(name).suffix
    if suffix in reading.OTHER_SUFFIXES and suffix not in STEP_FILE.suffixes:
        raise InputError(f"A {suffix} file cannot be read. Save it as Word (.docx) or PDF, and add that.")
    if not (kind := next((kind for kind in KINDS if suffix in kind.suffixes), None)):
        raise InputError(f"This is no {listed([kind.name for kind in KINDS], 'or')} of a kind that can be read.")
    if size > kind.most_bytes:
        raise InputError(f"It is too large: a {kind.name} may have at most {kind.most_bytes // MB:,} MB.")
    if kind is not DOCUMENT and len(files_of(folder, *KINDS)) >= MOST_FILES:
        raise InputError(f"A task may have at most {MOST_FILES} files. Discard some first.")
    _require_room(folder, size)
    return kind


async def receive(request: Request, folder: Path, name: str, keep: Callable[[Path, Kind], Path]) -> Path:
    """Streams the request's body to the disk. `keep` gives the file its name, only once it is whole and sound."""
    kind = admit(folder, name, int(request.headers.get("content-length", 0)))
    with tempfile.TemporaryDirectory(prefix=".upload-", dir=folder) as aside, Path(aside, "file").open("wb") as file:
        try:
            async for chunk in request.stream():
                if file.tell() + len(chunk) > kind.most_bytes:
                    admit(folder, name, file.tell() + len(chunk))
                _require_room(folder, len(chunk))
                await run_in_threadpool(file.write, chunk)
        except ClientDisconnect:
            raise InputError("The upload was cut off.") from None
        if not file.tell():
            raise InputError("This file is empty.")
        file.flush()
        await run_in_threadpool(_check, Path(file.name), name, kind)
        return await run_in_threadpool(keep, Path(file.name), kind)


def _require_room(folder: Path, size: int) -> None:
    if shutil.disk_usage(folder).free - size < FREE_BYTES:
        raise InputError(f"The station's disk is too full for this: {FREE_BYTES // MB:,} MB must stay free.")


def _check(received: Path, name: str, kind: Kind) -> None:
    if kind is VIDEO:
        _require_video(received)
    # The commands pass over any other JSON in silence.
    if name.endswith(".json") and not all(word in received.read_bytes() for word in (b'"annotations"', b'"result"')):
        raise InputError("This is not Label Studio's JSON export, which is the only JSON that can be read.")
    sync(received)


def _require_video(path: Path) -> None:
    refusal = InputError("This is not a video that can be read. It may be damaged, or not wholly copied.")
    try:
        container = open_media(path, "")
    except InputError:
        raise refusal from None
    with container:
        if not (container.streams.video and CONTAINERS & set(container.format.name.split(","))):
            raise refusal
