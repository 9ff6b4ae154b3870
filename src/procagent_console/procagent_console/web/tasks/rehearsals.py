"""Rehearsals under way, each a `procagent rehearse` that a page types to. They are few, and end when left alone."""

import json
import os
import queue
import secrets
import subprocess
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any

from procagent_console.web.api import NotFound
from procagent_runtime.errors import InputError
from procagent_runtime.host.commands import start_command

MOST_REHEARSALS = 2  # each holds a language model
IDLE_S, TURN_S = 600.0, 180.0
OVER = "This rehearsal has ended: it was left alone, or others were begun. Start it again."
Line = dict[str, Any]


class Rehearsal:
    """One command, and the lines that it has printed."""

    def __init__(self, words: list[str]) -> None:
        self._lines: queue.Queue[Line | None] = queue.Queue()
        self._turns: queue.Queue[str | None] = queue.Queue()
        self._one_turn, self.is_over = threading.Lock(), False
        threading.Thread(target=self._run, args=(words,), daemon=True).start()

    def turn(self, text: str | None) -> list[Line]:
        """What a line of input causes, up to the `ready` line. With None, what the start does."""
        with self._one_turn:
            if self.is_over and text is not None:
                raise NotFound(OVER)
            if text is not None:
                self._turns.put(" ".join(text.split()))
            lines: list[Line] = []
            with suppress(queue.Empty):
                while line := self._lines.get(timeout=TURN_S):
                    lines.append(line)
                    if line["kind"] == "ready":
                        return lines
            self.close()
            raise InputError(next((line["text"] for line in lines if line["kind"] == "error"), OVER))

    def close(self) -> None:
        self.is_over = True
        self._turns.put(None)

    def _run(self, words: list[str]) -> None:
        os.nice(10)  # for this thread and the command, so that a run comes first
        with suppress(OSError), start_command(words, subprocess.PIPE, subprocess.STDOUT, subprocess.PIPE) as process:
            assert process.stdin
            (reader := threading.Thread(target=self._read, args=(process,), daemon=True)).start()
            with suppress(queue.Empty, OSError):
                while (text := self._turns.get(timeout=IDLE_S)) is not None:
                    process.stdin.write(f"{text}\n".encode())
                    process.stdin.flush()
            process.kill()
            reader.join()
        self.is_over = True
        self._lines.put(None)

    def _read(self, process: subprocess.Popen[bytes]) -> None:
        for raw in process.stdout or ():
            text = raw.decode(errors="replace").strip()
            if text.startswith("error: "):
                self._lines.put({"kind": "error", "text": text.removeprefix("error: ")})
            elif text.startswith("{"):
                with suppress(ValueError):
                    self._lines.put(json.loads(text))
        self.close()


class Rehearsals:
    """The rehearsals of a station. A new one ends the oldest, if there is no room."""

    def __init__(self, profile: str) -> None:
        self._profile, self._lock = profile, threading.Lock()
        self._open: dict[str, Rehearsal] = {}

    def begin(self, folder: Path) -> tuple[str, list[Line]]:
        key = secrets.token_hex(8)
        with self._lock:
            self._open = {name: one for name, one in self._open.items() if not one.is_over}
            while len(self._open) >= MOST_REHEARSALS:
                self._open.pop(next(iter(self._open))).close()
            words = ["rehearse", str(folder), f"--profile={self._profile}", "--json", "--ready"]
            rehearsal = self._open[key] = Rehearsal(words)
        return key, rehearsal.turn(None)

    def turn(self, key: str, text: str) -> list[Line]:
        if not (rehearsal := self._open.get(key)):
            raise NotFound(OVER)
        return rehearsal.turn(text)

    def end(self, key: str) -> None:
        if rehearsal := self._open.get(key):
            rehearsal.close()
