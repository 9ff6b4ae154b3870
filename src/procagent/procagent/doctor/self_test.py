"""A short live run: the whole graph, on the first steps of the rendered demo."""

import json
import os
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from typing import IO

from procagent.offline.inputs import proposer_task_of
from procagent_fsm.formats.task_lookup import load_task
from procagent_perception.proposer.proposer import load_head
from procagent_runtime.host.paths import config_dir
from procagent_runtime.models import store
from procagent_runtime.models.profiles import Profile

from .findings import Finding

LONGEST_S, STOP_S = 240.0, 30.0
LAST_ERRORS = 30
QUESTION = "How many steps are left?"


def check_live_run(profile: Profile, profile_name: str) -> Iterator[Finding]:
    """Runs until a step has been counted and a typed question answered. It uses no device, and fetches nothing."""
    demo = config_dir() / "demo"
    head = load_head(proposer_task_of(load_task(str(demo / "task"))))
    assert head is not None
    needed = [head.info.encoder, *(profile.local_models().get(role) for role in ("verifier", "agent", "router"))]
    if missing := [spec.name for spec in needed if spec and not store.is_ready(spec)]:
        yield Finding("live", "warn", f"no live run without {', '.join(missing)}", "Run `procagent demo` once.")
        return
    command = [sys.executable, "-m", "procagent", "run", str(demo / "task"), f"--video={demo / 'rendered_lack.mp4'}"]
    command += ["--microphone=off", "--loudspeaker=off", "--console=off", "--json"]
    command += [f"--profile={profile_name}", f"--namespace=doctor_{os.getpid()}"]
    with tempfile.TemporaryDirectory() as journals, tempfile.TemporaryFile("w+", errors="replace") as errors:
        reached = _run(command, {"PROCAGENT_JOURNALS": journals}, errors)
        errors.seek(0)
        printed = [line.strip() for line in errors if line.strip() != "loading the models"]
    text = ", ".join(f"{what} after {seconds:.1f} s" for what, seconds in reached.items()) or "nothing happened"
    if "answered" in reached:
        yield Finding("live", "ok", f"on the rendered demo the graph {text}")
    else:
        yield Finding("live", "fail", f"the graph did not get through the demo: {text}", "Run `procagent demo`.")
    if printed:
        yield Finding("live", "warn", " | ".join(printed[-LAST_ERRORS:]), "The graph printed this.")


def _run(command: list[str], env: dict[str, str], errors: IO[str]) -> dict[str, float]:
    """What the run has reached, each with the seconds since the one before."""
    reached: dict[str, float] = {}
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=errors, env=os.environ | env, text=True) as run:
        assert run.stdin is not None and run.stdout is not None
        watchdog, last_s = threading.Timer(LONGEST_S, run.kill), time.monotonic()
        watchdog.start()
        try:
            lines = (json.loads(line) for line in run.stdout if line.startswith("{"))
            stages = {"spoke": "agent", "counted a step": "step", "heard": "person", "answered": "agent"}
            for what, kind in stages.items():
                if not any(line["kind"] == kind for line in lines):
                    break
                reached[what], last_s = time.monotonic() - last_s, time.monotonic()
                if kind == "step":
                    print(QUESTION, file=run.stdin, flush=True)
        finally:
            watchdog.cancel()
            run.terminate()
            with suppress(subprocess.TimeoutExpired):
                run.communicate(timeout=STOP_S)
            run.kill()  # its nodes end with it
    return reached
