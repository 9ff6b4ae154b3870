"""The whole graph as separate processes, through `procagent run`."""

import json
import os
import re
import signal
from collections import defaultdict
from contextlib import ExitStack
from pathlib import Path

import psutil
import pytest
from rosbags.highlevel import AnyReader

from procagent.doctor.privacy import addresses_of
from procagent_msgs.msg import TaskEvent
from tests.helpers.support import Live, film, json_lines, procagent, unexpected, write_bag, write_video

pytestmark = pytest.mark.realtime


@pytest.fixture
def live():
    with ExitStack() as stack:
        yield lambda *args: stack.enter_context(Live("run", *args))


def steps(lines):
    return [line["step"] for line in lines if line["kind"] == "step"]


def test_it_follows_a_video_like_track_asks_about_a_skip_and_looks_when_asked(live, shapes):
    run = live(shapes.task, "--video", shapes.skipping)
    run.until("step")
    run.type("What colour is this circle?")
    run.until("agent", "I have not seen you do square")
    end = run.until("end")
    assert (run.process.wait(30), unexpected(run.process.stderr.read())) == (0, [])
    offline = json_lines("track", shapes.task, shapes.skipping)
    assert steps(run.lines) == steps(offline) and end["missing"] == offline[-1]["missing"] == ["square"]
    first_live, first_offline = (next(x["t_s"] for x in lines if x["kind"] == "step") for lines in (run.lines, offline))
    assert first_live == pytest.approx(first_offline, abs=1.5)
    said = "\n".join(line["text"] for line in run.lines if line["kind"] == "agent")  # by several nodes, in any order
    assert re.search(r"\bred\b", said.lower())
    assert said.count("There is no microphone, so type instead.") == 1
    assert said.count("There is no loudspeaker, so I will only write.") == 1


def test_going_back_puts_a_mistake_right_from_a_bag_in_sim_time_and_it_is_all_recorded(live, shapes, tmp_path):
    script = [("idle", 2), ("disc", 4), ("triangle", 6), ("square", 4), ("triangle", 4), ("idle", 2)]
    bag, recorded = write_bag(tmp_path / "bag", {"/image/compressed": film(script)}), tmp_path / "my run"
    run = live(shapes.task, "--bag", bag, "--record-to", recorded)
    run.until("agent", "Is that right?")
    run.type("yes")
    run.until("agent", "You still need to do square. Hold it up.")
    run.until("agent", "put right")
    assert run.until("end")["missing"] == [] and run.process.wait(30) == 0

    topics = defaultdict(list)
    with AnyReader([recorded]) as reader:
        for connection, _, data in reader.messages():
            topics[connection.topic.removeprefix(f"/{run.namespace}/")].append(
                reader.deserialize(data, connection.msgtype)
            )
    assert [m.text for m in topics["dialogue/speech"]] == [x["text"] for x in run.lines if x["kind"] == "agent"]
    assert topics["task/events"][-1].kind == TaskEvent.ENDED and topics["viewer/graph"]
    assert all(0 <= message.header.stamp.sec - 1_700_000_000 < 60 for message in topics["dialogue/speech"])
    statuses = (s for array in topics["/diagnostics"] for s in array.status if s.name == f"/{run.namespace}/proposer")
    working = [values for s in statuses if "lag_s" in (values := {v.key: float(v.value) for v in s.values})]
    assert 1 < max(values["frame_rate_hz"] for values in working) < 5
    assert working[-1]["encoder_mean_s"] > 0 and min(values["lag_s"] for values in working) < 2
    assert steps(json_lines("track", shapes.task, recorded))[:2] == ["disc", "triangle"]
    again = procagent("run", shapes.task, "--bag", bag, "--record-to", recorded)
    assert again.returncode == 2 and "exists" in again.stderr


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_all_sockets_are_on_loopback_and_no_process_outlives_the_command(live, shapes, tmp_path, number):
    shared_before = set(Path("/dev/shm").glob("*fast*"))
    run = live(shapes.task, "--video", write_video(tmp_path / "long.mp4", film([("idle", 2), ("disc", 40)])))
    run.until("step")
    run.type("What do you see?")  # so that a model is at work
    run.until("person")
    nodes = psutil.Process(run.process.pid).children()
    assert len(nodes) == 10 and {os.getsid(node.pid) for node in nodes} == {os.getsid(0)}
    assert {address for node in nodes for address in addresses_of(node.pid)} == {"127.0.0.1"}
    if os.environ.get("ROS_DISTRO") != "humble":  # whose profile also has sockets that only send
        pids = {node.pid for node in nodes}
        assert {socket.laddr.ip for socket in psutil.net_connections() if socket.pid in pids} == {"127.0.0.1"}
    nodes = psutil.Process(run.process.pid).children(recursive=True)  # with any probe for a sound device
    os.killpg(run.process.pid, number)  # as a terminal does
    output, errors = run.process.communicate(timeout=30)
    psutil.wait_procs(nodes, timeout=1)
    assert all(not node.is_running() or node.status() == psutil.STATUS_ZOMBIE for node in nodes)
    assert unexpected(errors) == []
    left = set(Path("/dev/shm").glob("*fast*")) - shared_before
    for path in left:
        path.unlink()
    if number == signal.SIGINT:
        assert (run.process.returncode, left) == (130, set())
        assert json.loads(output.splitlines()[-1])["missing"][-2:] == ["square", "triangle"]


def test_a_node_that_cannot_start_stops_the_graph_with_its_one_message(shapes):
    done = procagent("run", shapes.task, "--topic", "camera/image", input="")
    [error] = [line for line in done.stderr.splitlines() if line.startswith(("error", "Traceback"))]
    assert done.returncode == 2 and "the camera node's own output" in error


def test_killed_nodes_come_back_and_so_does_a_run_whose_every_process_was_killed(shapes, tmp_path):
    script = [("idle", 2), ("disc", 6), ("square", 14), ("triangle", 6), ("idle", 4)]
    video = write_video(tmp_path / "v.mp4", film(script))
    command = ("run", shapes.task, "--video", video, "--microphone", "off", "--loudspeaker", "off")
    with Live(*command) as first:
        url = first.url()
        first.until("step")
        first.kill("task_model", "camera", "proposer", "console")
        assert first.until("agent", "I was interrupted")["counts"]["disc"] == 1 and first.url() == url
        first.until("step")
        for process in (*(parent := psutil.Process(first.process.pid)).children(), parent):
            process.kill()
    with Live(*command, namespace=first.namespace) as second:
        assert second.until("agent", "I was interrupted")["counts"] == {"disc": 1, "square": 1, "triangle": 0}
        end = second.until("end")
        assert second.process.wait(30) == 0
    assert steps(first.lines + second.lines) == ["disc", "square", "triangle"] and end["missing"] == []
    assert end["t_s"] == pytest.approx(29, abs=5)  # the video went on from where it was
