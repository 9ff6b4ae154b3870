"""The launch files, under the real `ros2` command. The ROS wheels lack it, so these need a ROS install."""

import os
import shutil
import signal
import subprocess
from contextlib import contextmanager

import psutil
import pytest

from tests.helpers.peer import graph
from tests.helpers.support import ROOT, new_namespace

pytestmark = [pytest.mark.realtime, pytest.mark.skipif(not shutil.which("ros2"), reason="needs `ros2 launch`")]
QUIET = ("microphone:=off", "loudspeaker:=off", "console:=off")


def ros2(*words):
    return subprocess.run(["ros2", *map(str, words)], capture_output=True, text=True, timeout=120)


def as_in_a_terminal():
    os.setpgrp()
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # a shell's background job ignores it, and so would `ros2 launch`


@contextmanager
def launched(*words):
    with subprocess.Popen(["ros2", "launch", "procagent", *words], preexec_fn=as_in_a_terminal) as launch:
        try:
            yield psutil.Process(launch.pid)
        finally:
            nodes = psutil.Process(launch.pid).children()
            os.killpg(launch.pid, signal.SIGINT)  # as a terminal does
            assert launch.wait(60) == 0 and not any(node.is_running() for node in nodes)


@pytest.mark.parametrize("file", sorted(path.name for path in ROOT.glob("launch/*.launch.py")))
def test_every_file_lists_its_arguments_and_refuses_a_bad_one_before_any_node_starts(file):
    assert "'namespace'" in ros2("launch", "procagent", file, "--show-args").stdout
    done = ros2("launch", "procagent", file, "guide:=tea_making", "profile:=absent")
    assert done.returncode and "absent" in done.stderr and "process started" not in done.stdout


def test_a_launched_graph_follows_a_video_and_a_killed_node_comes_back(shapes):
    namespace = new_namespace()
    arguments = (f"task:={shapes.task}", f"video:={shapes.skipping}", f"namespace:={namespace}", *QUIET)
    with launched("procagent.launch.py", *arguments) as launch, graph(namespace=namespace) as peer:
        peer.wait(lambda: peer.states and peer.states[-1].steps and peer.count("disc"))
        [task_model] = [node for node in launch.children() if "/task_model " in " ".join(node.cmdline())]
        task_model.kill()
        peer.heard("I was interrupted")
        peer.heard("square")
        assert peer.count("disc") == 1
