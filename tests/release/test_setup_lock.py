"""Two setups at once."""

import subprocess
import sys

from tests.helpers.support import ROOT


def test_a_second_setup_waits_for_the_first(tmp_path):
    script = f"from tools.setup import shell; shell.ROOT = {str(tmp_path)!r}; shell.wait_for_others(); print(); input()"
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-uc", script], cwd=ROOT, text=True, **pipes) as first:
        first.stdout.readline()
        with subprocess.Popen(first.args, cwd=ROOT, text=True, **pipes) as second:
            assert "waiting for another setup" in second.stderr.readline()
            first.communicate("\n")
            assert second.communicate("\n") == ("\n", "")
