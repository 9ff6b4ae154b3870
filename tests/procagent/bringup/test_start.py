"""What a graph's start does without, and the processes that are forked for its nodes."""

import subprocess
import sys

import pytest

from procagent.bringup.graph import OFF, GraphOptions, describe_graph
from procagent.bringup.preflight import prepare
from procagent_runtime.errors import InputError
from procagent_runtime.host.paths import config_dir
from procagent_runtime.models import store
from tests.helpers.guides import write_guide
from tests.helpers.support import task_text

QUIET = {"microphone": OFF, "loudspeaker": OFF, "console": OFF}
FORKS = """
import os, sys, psutil
from procagent.nodes import spares
def main():
    title = " ".join(psutil.Process().cmdline()).strip()
    print(sys.argv[1:], os.environ["WORD"], title, repr(sys.stdin.read()), flush=True)
    os._exit(7)
spares.fork_spares(3)
dead = spares._waiting[-1]
dead.kill()
dead.wait()
node = spares.take_spare()
node.become("__main__", ["-p", "a b"], {"WORD": "given"})
spares.dismiss_spares()
print(node.wait(30), dead.poll(), spares.take_spare(), psutil.Process().children())
"""


@pytest.fixture
def fetched(monkeypatch):
    names = []
    monkeypatch.setattr(store, "ensure", lambda spec: names.append(spec.name))
    monkeypatch.setattr("procagent.bringup.preflight.ensure_encoder", lambda *_: None)
    return names


def test_only_a_guide_a_judged_step_or_the_papers_design_needs_the_language_model(fetched, tmp_path):
    guide = str(write_guide(tmp_path / "lamp.guide.yaml"))
    evidence = {"ask": "Is the lamp lit?", "judge": "It is done when the lamp is lit."}
    (judged := tmp_path / "task.yaml").write_text(task_text({"id": "lamp", "evidence": evidence}))
    tasks = [
        ("handwash", "cpu", False),
        ("handwash", "cpu+paper", True),
        (guide, "cpu", True),
        (str(judged), "cpu", True),
    ]
    for task, profile, is_needed in tasks:
        fetched.clear()
        video = str(config_dir() / "demo/rendered_lack.mp4")
        prepare(GraphOptions(task, video=video, profile=profile, **QUIET))
        assert ("smollm2-1.7b" in fetched) == is_needed


def test_without_llama_cpp_the_demo_can_do_without_its_verifier_and_a_run_says_what_to_do(fetched, monkeypatch):
    folder = config_dir() / "demo"
    demo = GraphOptions(str(folder / "task"), video=str(folder / "rendered_lack.mp4"), **QUIET)
    assert prepare(demo, waits_for_large_models=False).large_models
    fetched.clear()
    monkeypatch.setattr(store, "has_llama_cpp", lambda: False)
    nodes = {spec.executable: spec for spec in describe_graph(prepare(demo, waits_for_large_models=False))}
    assert "proposer" in nodes and "verifier" not in nodes and not nodes["agent"].parameters["large_models"]
    assert sorted(fetched) == ["dinov2-small", "minilm-l6"]
    with pytest.raises(InputError, match="run `make setup`"):
        prepare(demo)


def test_a_spare_becomes_a_node_with_its_own_name_arguments_and_environment_and_the_rest_end():
    done = subprocess.run([sys.executable, "-c", FORKS], input="typed", capture_output=True, text=True, timeout=60)
    assert (done.stdout, done.stderr) == ("7 -9 None []\n", "['-p', 'a b'] given __main__ ''\n")
