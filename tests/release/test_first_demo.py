"""`make demo` on a machine that has not compiled llama.cpp, with stand-ins for pip, the compiler and the demo."""

import os
import re
import signal
import subprocess
import sys

from tests.helpers.support import ROOT

SCRIPT = """
import pathlib, sys
from tools.setup import demo, llama, workspace
folder = pathlib.Path(sys.argv[1])
demo.ROOT, demo.LOG, demo.PROCAGENT = folder, folder / "log/rest.log", "echo"
workspace.install, llama.is_compiled, llama.install_bindings = lambda: None, lambda: False, None
start = demo.start_in_background
demo.start_in_background = lambda command: start(["sleep", "60"])
sys.exit(demo.run_demo())
"""


def test_the_demo_runs_and_ends_while_the_rest_is_installed_and_says_so(tmp_path):
    command = [sys.executable, "-c", SCRIPT, tmp_path]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=30)
    group = int(re.search(r"kill -- -(\d+)", done.stderr)[1])
    niceness = os.getpriority(os.PRIO_PGRP, group)
    os.killpg(group, signal.SIGTERM)
    assert (done.returncode, done.stdout, niceness) == (0, "demo --no-wait\n", 19)
    assert "compiling in the background" in done.stderr and "questions about the picture" in done.stderr
