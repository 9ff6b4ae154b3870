"""Benchmarks of the time from `procagent run` to a graph that is ready, beside a plain start of the same graph."""

import json
import os
import signal
import subprocess
import sys
import tempfile
import time
import uuid
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import median

from procagent_runtime.errors import ModelError
from procagent_runtime.host import startup

from .graph import write_silence
from .workload import Row, Workload

MOST_REPEATS = 3
TARGET = 0.5


def measure(workload: Workload) -> Iterator[Row]:
    """The rows for a task that the camera follows, and for one on the person's word. Both have speech and a console."""
    run = ["run", str(workload.task.path), "--profile", workload.profile_name]
    for name, source in (("graph_start", ["--video", workload.source.video]), ("word_task_start", ["--camera", "off"])):
        times: dict[str, list[float]] = {startup.QUICK: [], startup.PLAIN: []}
        for _ in range(min(workload.repeats, MOST_REPEATS)):
            for start, found in times.items():
                found.append(_seconds_to_ready([*run, *source], start))
        quick_s, plain_s = median(times[startup.QUICK]), median(times[startup.PLAIN])
        detail = f"{quick_s:.1f} s, against {plain_s:.1f} s with an interpreter for each node and every model loaded"
        yield Row(name, quick_s / plain_s, TARGET, detail, at_most=True)


def _seconds_to_ready(arguments: Sequence[str], start: str) -> float:
    """The time until the agent has opened the run and the console has given its address."""
    with tempfile.TemporaryDirectory() as scratch:
        write_silence(silence := Path(scratch, "silence.wav"))
        command = [sys.executable, "-m", "procagent", *arguments, "--json", "--console", "0"]
        command += ["--microphone", str(silence), "--loudspeaker", f"{scratch}/speech.wav"]
        command += ["--namespace", f"bench_{uuid.uuid4().hex[:8]}"]
        settings = {"PROCAGENT_RECORDS": f"{scratch}/records", "PROCAGENT_JOURNALS": f"{scratch}/journals"}
        settings |= {"PROCAGENT_POOL": "", startup.SETTING: start}
        started_s, line, has_console, has_greeted = time.perf_counter(), "", False, False
        with subprocess.Popen(
            command,
            env=os.environ | settings,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        ) as process:
            try:
                for line in process.stdout or ():
                    has_console |= line.startswith("console: ")
                    has_greeted |= line.startswith("{") and json.loads(line)["kind"] == "agent"
                    if has_console and has_greeted:
                        return time.perf_counter() - started_s
            finally:
                process.send_signal(signal.SIGINT)
                process.communicate()
    raise ModelError(f"the graph did not start: {line.strip()}")
