"""What follows a node's exit, and that both launchers carry it out."""

import os
import runpy
import signal
import subprocess
import sys
import time
from types import SimpleNamespace
from unittest.mock import MagicMock

import pytest

from procagent.bringup.graph import NodeSpec
from procagent.bringup.respawn import Decision, Supervisor
from procagent.nodes.launcher import NodeProcess
from procagent_runtime.errors import BAD_INPUT, RESTART, SUPERVISED
from procagent_runtime.host import memory
from procagent_runtime.ros.process import Stop
from tests.helpers.support import ROOT

# Of the ROS packages that the launch files import, the wheels have only the first.
ROS_LAUNCH = (
    "ament_index_python.packages",
    "launch",
    "launch.actions",
    "launch.logging",
    "launch_ros.actions",
    "launch_ros.parameter_descriptions",
)
HANGS_ONCE = """
import os, pathlib, threading
from procagent_runtime.ros import node, process, worker
worker.SOONEST_HUNG_S, mark = 0, pathlib.Path(os.environ["MARK"])
def stop(_):
    raise process.Stop(2)
def make():
    stuck = node.BaseNode("stuck")
    job = int if mark.exists() else threading.Event().wait
    mark.touch()
    worker.Worker(stuck, "model", 1, deadline_s=0.2).submit(job, stop)
    return stuck
def main():
    process.run_node(make)
"""


def supervisor(essential=True):
    return Supervisor(NodeSpec("procagent_agent", "agent", {}, essential, {}))


def test_a_requested_restart_is_at_once_and_silent_and_counts_neither_as_a_crash_nor_as_work():
    agent = supervisor()
    assert {agent.on_exit(RESTART) for _ in range(10)} == {Decision(respawn_in_s=0)}
    assert [agent.on_exit(1).respawn_in_s for _ in range(3)] == [0.4, 0.8, None]


def test_only_an_essential_node_that_never_worked_stops_the_graph():
    assert supervisor().on_exit(BAD_INPUT) == Decision(stop_status=BAD_INPUT)
    assert supervisor(essential=False).on_exit(BAD_INPUT) == Decision(messages=("warning: going on without the agent",))
    crashing, killed = supervisor(), supervisor()
    assert [crashing.on_exit(1).stop_status for _ in range(3)] == [None, None, 1]
    assert {killed.on_exit(-signal.SIGKILL).stop_status for _ in range(10)} == {None}


def test_the_commands_launcher_gives_a_hung_node_a_new_process(tmp_path, capfd):
    (tmp_path / "sample/nodes").mkdir(parents=True)
    (tmp_path / "sample/nodes/stuck.py").write_text(HANGS_ONCE)
    environment = {"PYTHONPATH": f"{tmp_path}:{os.environ.get('PYTHONPATH', '')}", "MARK": str(tmp_path / "mark")}
    node, processes = NodeProcess(NodeSpec("sample", "stuck", {}, True, environment), []), []
    deadline_s = time.monotonic() + 120
    with pytest.raises(Stop):
        while time.monotonic() < deadline_s:
            if node.process and node.process not in processes:
                processes.append(node.process)
            node.poll()
            time.sleep(0.05)
    assert [process.returncode for process in processes] == [RESTART, BAD_INPUT]
    assert "the model has hung" in (errors := capfd.readouterr().err) and "warning: the stuck node" not in errors


def test_the_launch_description_respawns_gives_up_and_shuts_down_as_decided(monkeypatch):
    """On stand-ins for ROS's launch classes."""
    for name in ROS_LAUNCH:
        monkeypatch.setitem(sys.modules, name, MagicMock())
    module = SimpleNamespace(**runpy.run_module("procagent.bringup.launch_description", alter_sys=True))

    def actions_after(status, essential=True, is_shutdown=False):
        module._node(supervisor(essential), "", module.Scope({}, {}))
        node = module.Node.call_args.kwargs
        assert SUPERVISED in node["env"]
        return node["on_exit"](SimpleNamespace(returncode=status), SimpleNamespace(is_shutdown=is_shutdown))

    for status, wait_s in ((RESTART, 0), (-signal.SIGKILL, 0.4)):
        assert actions_after(status) == [module.TimerAction.return_value]
        assert module.TimerAction.call_args.kwargs["period"] == wait_s
    assert actions_after(BAD_INPUT) == [module.Shutdown.return_value]
    assert actions_after(BAD_INPUT, essential=False) == actions_after(1, is_shutdown=True) == []


def test_the_launch_files_and_the_setup_need_nothing_from_the_virtual_environment():
    script = f"""
import pathlib, runpy, sys, unittest.mock
sys.path += {[str(path) for path in (ROOT, ROOT / "src/procagent", ROOT / "src/procagent_runtime")]}
sys.modules.update({{name: unittest.mock.MagicMock() for name in {ROS_LAUNCH}}})
import tools.setup.demo, tools.setup.llama, tools.setup.system, tools.setup.workspace
for path in pathlib.Path({str(ROOT)!r}).glob("launch/*.launch.py"):
    print(bool(runpy.run_path(str(path))["generate_launch_description"]()))
"""
    done = subprocess.run([sys.executable, "-I", "-S", "-c", script], capture_output=True, text=True)
    assert (done.stderr, done.stdout.split()) == ("", ["True"] * 4)


def test_a_node_that_linux_keeps_killing_for_memory_is_given_up_with_the_cause(tmp_path, monkeypatch):
    monkeypatch.setattr(memory, "VMSTAT", tmp_path / "vmstat")

    def killed(node, kills):
        memory.VMSTAT.write_text(f"pgfault 9\noom_kill {kills}\n")
        return node.on_exit(-signal.SIGKILL)

    agent, viewer, unlucky = supervisor(), supervisor(essential=False), supervisor()
    *first, last = (killed(agent, kills) for kills in (1, 2, 3))
    assert all(one.respawn_in_s and "out of memory" in one.messages[0] for one in first)
    assert last.stop_status == 1 and "does not fit in memory" in last.messages[0]
    last = [killed(viewer, kills) for kills in (1, 2, 3)][-1]
    assert (last.respawn_in_s, last.stop_status) == (None, None) and "going on without" in last.messages[-1]
    assert all(killed(unlucky, kills).respawn_in_s for kills in (1, 2, 2, 3, 4))  # the third was somebody's kill -9
