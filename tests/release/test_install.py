"""`pip install`, into a new environment outside the checkout. `make test-install` runs these."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from procagent_runtime.host.paths import cache_dir
from tests.helpers.support import ROOT, new_namespace

pytestmark = [pytest.mark.install, pytest.mark.timeout(3600)]
SOURCED = ("PYTHONPATH", "LD_LIBRARY_PATH", "VIRTUAL_ENV", "_ROS_WHEELS_BOOTSTRAP_COMPLETE")


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_the_demo_runs_after_pip_install(origin, tmp_path):
    env = {name: value for name, value in os.environ.items() if name not in SOURCED and "PREFIX_PATH" not in name}

    def run(*command):
        done = subprocess.run(command, cwd=tmp_path, env=env, stdin=subprocess.DEVNULL, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
        return done

    programs, wanted = tmp_path / "env/bin", f"git+{ROOT.as_uri()}"
    run(sys.executable, "-m", "venv", programs.parent)
    if origin == "wheel":
        run(programs / "pip", "wheel", "--no-deps", ROOT)
        [wanted] = tmp_path.glob("procagent-*.whl")
    # The llama.cpp that `make setup` compiled saves compiling it again.
    run(
        programs / "pip",
        "install",
        "--no-compile",
        *(f"--find-links={d}" for d in cache_dir().glob("builds/*")),
        wanted,
    )
    demo = run(programs / "procagent", "demo", "--json", "--profile", "cpu", "--namespace", new_namespace())
    lines = [json.loads(line) for line in demo.stdout.splitlines()]
    assert "console: http://127.0.0.1" in demo.stderr and "Traceback" not in demo.stderr
    assert [line["step"] for line in lines if line["kind"] == "alarm"] == ["flip_table"] and lines[-1]["kind"] == "end"
    assert next(programs.parent.glob("lib/*/site-packages/procagent_console/web/static/index.html"))
    shutil.rmtree(programs.parent)  # it is several GB
