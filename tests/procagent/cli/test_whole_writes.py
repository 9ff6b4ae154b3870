"""Each command that writes is killed at random moments, and runs out of disk: the old result or the new is there."""

import json
import random
import shutil
import signal
import subprocess
import sys
import time

import pytest

from procagent_fsm.formats.task_lookup import load_task
from procagent_runtime.host.claims import claim_output
from tests.helpers.support import ROOT, film, procagent, write_video

pytestmark = pytest.mark.patient
KILLS = 4
# The words of each command, in which {work} is the folder that it changes.
COMMANDS = {
    "teach": "teach {given}/new.csv --out {work}/task --force --no-verify",
    "revise": "teach {given}/lamp.md --out {work}/lamp",
    "train": "train {given}/task {given}/old.csv --out {work}/task --force",
    "approve": "approve {work}/lamp",
    "export": "export {work}/lamp --out {work}/lamp.guide.yaml",
    "bag": "bag {given}/v.mp4 --out {work}/bag",
}


@pytest.fixture(scope="module")
def run():
    command = [sys.executable, "-m", "tests.helpers.crashing"]
    with subprocess.Popen(command, cwd=ROOT, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as server:

        def run(words, folder, moment=0):
            print(json.dumps([words, str(folder), moment]), file=server.stdin, flush=True)
            return json.loads(server.stdout.readline())

        yield run


@pytest.fixture(scope="module")
def given(tmp_path_factory, shapes, run):
    """The inputs, and in `before` the folder as it stands before each command."""
    given = tmp_path_factory.mktemp("given")
    for folder in (given / "task", given / "before/task"):
        shutil.copytree(shapes.task, folder)
    (given / "task/notes.md").write_text("Hold a disc by its rim.")
    (given / "old.csv").write_text("start_s,end_s,step\n0,9,disc\n9,12,square\n12,19,triangle\n")
    (given / "new.csv").write_text("start_s,end_s,step\n0,4,sand\n4,9,paint\n")
    (given / "lamp.md").write_text("# Lamp\n\n1. Fit the bulb.\n2. Fit the shade.\n")
    assert run(["teach", str(given / "lamp.md"), "--out", str(given / "before/lamp")], given)[0] == 0
    (given / "lamp.md").write_text("# Lamp\n\n1. Fit the bulb.\n2. Wipe the bulb.\n3. Fit the shade.\n")
    write_video(given / "v.mp4", film([("disc", 1)]))
    return given


def reset(given, work):
    shutil.rmtree(work, ignore_errors=True)
    shutil.copytree(given / "before", work)


def contents(work):
    """Every file, once the tasks have been opened. A task's cache and a half-written single file are no result."""
    for name in ("task", "lamp"):
        load_task(work / name)
    until_s = time.monotonic() + 20
    while any(work.glob(".*")) and time.monotonic() < until_s:  # what a killed command leaves is being swept away
        time.sleep(0.05)
    paths = [path for path in work.rglob("*") if ".work" not in path.parts and path.suffix != ".tmp"]
    assert not [path for path in paths if path.name.startswith(".")]
    return {path.relative_to(work): path.read_bytes() for path in paths if path.is_file()}


@pytest.mark.parametrize("name", COMMANDS)
def test_a_killed_command_leaves_the_old_result_or_the_new(tmp_path, run, given, name):
    words = [word.format(given=given, work=(work := tmp_path / "work")) for word in COMMANDS[name].split()]
    reset(given, work)
    old, (status, changes), new = contents(work), run(words, work), contents(work)
    assert status == 0 and old != new
    for moment in random.Random(0).sample(range(1, changes + 1), min(KILLS, changes)):
        reset(given, work)
        assert run(words, work, moment)[0] == -signal.SIGKILL
        assert contents(work) in (old, new), moment


@pytest.mark.parametrize("name", COMMANDS)
def test_a_full_disk_leaves_the_old_result(tmp_path, run, given, name):
    (disk := tmp_path / "disk").mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=24m", "none", disk], capture_output=True).returncode:
        pytest.skip("a small disk cannot be mounted without root")
    try:
        reset(given, work := disk / "work")
        old, spare = contents(work), 0 if name in ("approve", "export") else 4096
        (disk / "filler").write_bytes(bytes(shutil.disk_usage(disk).free - spare))
        assert run([word.format(given=given, work=work) for word in COMMANDS[name].split()], work)[0] == 2
        assert contents(work) == old
    finally:
        subprocess.run(["umount", "--lazy", disk], check=True)


def test_a_second_command_for_the_same_folder_is_refused(tmp_path, given):
    with claim_output(tmp_path / "out"):
        done = procagent("teach", given / "lamp.md", "--out", tmp_path / "." / "out")
    assert done.returncode == 2 and "another command is writing" in done.stderr and not (tmp_path / "out").exists()
