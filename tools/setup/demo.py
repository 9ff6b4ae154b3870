"""`make demo`: runs the demo as soon as it can follow and talk, while the rest is installed in the background."""

import os
import signal
import subprocess
import sys
from collections.abc import Sequence

from . import llama, workspace
from .shell import ROOT, VENV, locked

PROCAGENT = VENV / "bin/procagent"
LOG = ROOT / "log/setup-rest.log"
CHECKOUT = "another setup of this folder"


def run_demo() -> int:
    """Sets up what the demo needs, and runs it. Returns its exit status."""
    with locked(ROOT, CHECKOUT):
        workspace.install()
        if llama.is_compiled():
            llama.install_bindings()
    rest = start_in_background([sys.executable, "-m", "tools.setup", "rest"])
    if not llama.is_compiled():
        _say("llama.cpp is compiling in the background (once; 5 to 15 minutes). The demo does not wait for it.")
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C is for the demo, which then ends by itself
    status = subprocess.call([PROCAGENT, "demo", "--no-wait"])
    if rest.poll() is None:
        _say(
            "questions about the picture, guides and teaching need llama.cpp and the large models, which are still "
            f"being installed in the background. {LOG} shows how far that is, and `kill -- -{rest.pid}` stops it."
        )
    elif rest.returncode:
        _say(f"llama.cpp or a large model could not be installed; see {LOG}, and run `make demo` again.")
    return status


def install_rest() -> int:
    """Installs llama-cpp-python and every model of the profile. Returns an exit status."""
    llama.compile_bindings()  # with the checkout unlocked, so that the demo can be run again meanwhile
    with locked(ROOT, CHECKOUT):
        llama.install_bindings()
    if status := subprocess.call([PROCAGENT, "models", "--fetch"]):
        return status
    _say("everything is installed")
    return 0


def start_in_background(command: Sequence[str]) -> subprocess.Popen[bytes]:
    """Starts a command that yields to the demo and outlives it, with its output in LOG."""

    def detach() -> None:
        os.setpgrp()  # not a session, among which Linux shares the cores equally
        os.nice(19)
        signal.signal(signal.SIGHUP, signal.SIG_IGN)

    LOG.parent.mkdir(exist_ok=True)
    with LOG.open("ab") as log:
        return subprocess.Popen(command, cwd=ROOT, stdin=subprocess.DEVNULL, stdout=log, stderr=log, preexec_fn=detach)


def _say(text: str) -> None:
    print(f"setup: {text}", file=sys.stderr, flush=True)
