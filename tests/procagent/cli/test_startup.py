"""What the command loads before it needs a model."""

import subprocess
import sys

import pytest

pytestmark = pytest.mark.patient


def test_help_and_check_load_no_torch():
    script = "import atexit, sys; atexit.register(lambda: print('torch' in sys.modules))\n"
    script += "from procagent.__main__ import main; main()"
    for words in (["--help"], ["check", "lack_side_table"]):
        done = subprocess.run([sys.executable, "-c", script, *words], capture_output=True, text=True, check=True)
        assert done.stdout.endswith("False\n")
