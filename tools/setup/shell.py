"""The checkout's paths, and the running of long commands with their progress."""

import fcntl
import hashlib
import os
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
VENV = ROOT / ".venv"
PYTHON = VENV / "bin/python"
TAIL_LINES = 40


class SetupError(Exception):
    """A step failed; the message says which."""


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:12]


@contextmanager
def once(name: str, key: str) -> Iterator[bool]:
    """Yields whether a step has to run for this `key`, and remembers that it did unless it raises."""
    stamp = VENV / f".{name}.stamp"
    yield not (stamp.exists() and stamp.read_text() == key)
    stamp.write_text(key)


def wait_for_others() -> None:
    """Locks the checkout until this process ends, because two setups would spoil each other's files."""
    _lock(ROOT, "another setup of this folder")


@contextmanager
def locked(path: Path, awaited: str) -> Iterator[None]:
    """Locks a folder meanwhile. If it has to wait, it says that it is waiting for what is `awaited`."""
    folder = _lock(path, awaited)
    try:
        yield
    finally:
        os.close(folder)


def _lock(path: Path, awaited: str) -> int:
    folder = os.open(path, os.O_RDONLY)
    try:
        fcntl.flock(folder, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        print(f"setup: waiting for {awaited}", file=sys.stderr, flush=True)
        fcntl.flock(folder, fcntl.LOCK_EX)
    except OSError:
        pass  # a file system without locks
    return folder


def run(title: str, command: Sequence[object], extra_env: Mapping[str, str] | None = None) -> None:
    """Runs a command, showing its latest line as progress, and the end of its output if it fails."""
    print(f"setup: {title}", file=sys.stderr, flush=True)
    env = {**os.environ, "PATH": f"{VENV / 'bin'}:{os.environ['PATH']}", **(extra_env or {})}
    live = sys.stderr.isatty()
    lines: list[str] = []
    started = shown = time.monotonic()
    with subprocess.Popen(
        [str(word) for word in command],
        cwd=ROOT,
        env=env,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
    ) as process:
        for line in process.stdout or ():
            lines.append(line)
            now = time.monotonic()
            if live or now - shown > 20:
                shown = now
                status = f"  {now - started:4.0f} s  {line.strip()[:68]}"
                print(f"\r\033[K{status}" if live else f"{status}\n", end="", file=sys.stderr, flush=True)
    if live:
        print("\r\033[K", end="", file=sys.stderr)
    if process.returncode:
        raise SetupError(f"{''.join(lines[-TAIL_LINES:])}\nsetup: failed: {title}")
