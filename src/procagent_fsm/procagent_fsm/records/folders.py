"""Where a station keeps what belongs to a run besides its rows, and which runs are under way."""

import fcntl
from contextlib import suppress
from pathlib import Path
from typing import IO

PICTURES, SOUND = "pictures", "sound"
SUFFIXES = {PICTURES: ".mp4", SOUND: ".ogg"}


def run_folder(records: Path, run_id: str) -> Path:
    """It holds the run's pictures and sound, and all that has been worked out from them."""
    return records / "runs" / run_id


def proposals_folder(records: Path) -> Path:
    return records / "proposals"


def media_path(records: Path, run_id: str, kind: str, stamp_s: float) -> Path:
    """The file for pictures or sound that begin at this stamp. After a fault, a run gets a further one."""
    return run_folder(records, run_id) / f"{kind}_{round(stamp_s * 1000)}{SUFFIXES[kind]}"


def media_files(records: Path, run_id: str, kind: str) -> list[tuple[float, Path]]:
    """A run's files of pictures or of sound, in order, each with the stamp at which it begins."""
    paths = run_folder(records, run_id).glob(f"{kind}_*{SUFFIXES[kind]}")
    return sorted((int(stamp) / 1000, path) for path in paths if (stamp := path.stem.partition("_")[2]).isdecimal())


class LiveMark:
    """Marks a run as under way, by a lock that the system lets go of however the process ends."""

    def __init__(self, records: Path, run_id: str) -> None:
        self._path = _lock_path(records, run_id)
        self._path.parent.mkdir(parents=True, exist_ok=True)
        self._file: IO[bytes] = self._path.open("ab")
        fcntl.flock(self._file, fcntl.LOCK_EX)

    def release(self) -> None:
        with suppress(OSError):
            self._path.unlink()
        self._file.close()


def is_live(records: Path, run_id: str) -> bool:
    """Whether a process is following this run now."""
    try:
        with _lock_path(records, run_id).open("rb") as file:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except BlockingIOError:
        return True
    except OSError:
        return False
    return False


def any_live(records: Path) -> bool:
    return any(is_live(records, path.stem) for path in (records / "live").glob("*.lock"))


def forget_lock(records: Path, run_id: str) -> None:
    """Removes the file that a killed process has left."""
    with suppress(OSError):
        _lock_path(records, run_id).unlink()


def _lock_path(records: Path, run_id: str) -> Path:
    return records / "live" / f"{run_id}.lock"
