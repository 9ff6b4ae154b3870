"""Long trials of the live graph, which only `make test-soak` runs."""

import random
import time
from pathlib import Path
from statistics import median

import psutil
import pytest
from diagnostic_msgs.msg import DiagnosticArray
from sensor_msgs.msg import Image

from procagent_msgs.msg import CaptureStatus, TaskState, Utterance
from procagent_msgs.srv import Correct
from procagent_perception.capture import reader
from procagent_runtime.host.paths import config_dir
from procagent_runtime.ros import names, qos
from procagent_runtime.ros.frames import to_image
from tests.helpers.peer import graph
from tests.helpers.support import FLIP, LEG, draw, make_task

from .test_faults import served

pytestmark = [pytest.mark.soak, pytest.mark.timeout(3600)]
RUNS = 10
SHIFT_HOURS = 8


def test_ten_builds_in_a_row_leave_memory_and_lag_flat_and_nothing_in_shared_memory():
    demo, before = config_dir() / "demo", set(Path("/dev/shm").iterdir())
    figures = []
    nodes = ("camera", "proposer", "verifier", "task_model", "agent", "viewer", "console")
    parameters = {node: {"profile": "cpu"} for node in nodes} | {"viewer": {}}
    parameters["camera"]["video"], parameters["agent"]["autostart"] = demo / "rendered_lack.mp4", "false"
    with graph(**parameters) as peer:
        arrays = peer.hear(DiagnosticArray, names.DIAGNOSTICS)
        for _ in range(RUNS):
            result = peer.send(str(demo / "task")).get_result_async()
            peer.heard("I am watching")
            for question, reply in (("What do you see?", ""), ("How do I screw in a leg?", ""), ("Status", "done")):
                peer.linger(10)
                peer.say(question, reply)
            peer.wait(result.done, timeout_s=180)
            read = [(s.name, {v.key: float(v.value) for v in s.values}) for a in arrays for s in a.status]
            memory = sum({name: values["memory_mb"] for name, values in read if "memory_mb" in values}.values())
            lag = median(values["lag_s"] for name, values in read if name.endswith("task_model") and "lag_s" in values)
            figures.append((memory, lag))
            arrays.clear()
    print("MB and seconds of lag:", [(round(memory), round(lag, 3)) for memory, lag in figures])
    assert figures[-1][0] < 1.03 * figures[2][0] and figures[-1][1] < figures[2][1] + 0.2
    assert set(Path("/dev/shm").iterdir()) <= before


def test_a_hundred_kills_of_live_nodes_lose_nothing_that_was_acknowledged(tmp_path):
    (tmp_path / "task.yaml").write_text(make_task({"id": "a", "count": 100}, {"id": "b"}).source)
    dice, said = random.Random(0), []
    with graph(task_model={}) as peer:
        peer.start(str(tmp_path))
        client = peer.node.create_client(Correct, names.CORRECT)
        for kills in range(1, 51):
            count = dice.randrange(1, 99)
            assert peer.call(Correct, names.CORRECT, step="a", count=count).code == Correct.Response.OK
            client.call_async(Correct.Request(step="a", count=count + 1))
            time.sleep(dice.uniform(0, 0.03))
            peer.crash("task_model")
            peer.wait(lambda n=kills: (peer.states[-1].recoveries, peer.states[-1].status) == (n, TaskState.RUNNING))
            assert peer.count("a") in (count, count + 1)
    with served(tmp_path) as (_, profile), graph(capture=profile | {"output_root": tmp_path}) as peer:
        statuses = peer.hear(CaptureStatus, names.CAPTURE_STATUS, qos.TRANSCRIPT)
        camera = peer.node.create_publisher(Image, names.IMAGE, 2)
        peer.node.create_timer(0.1, lambda: camera.publish(to_image(draw("disc", time.time()), time.time(), "")))
        peer.heard("Say start capture")
        peer.say("start capture", "Capture started")
        folder = Path(peer.wait(lambda: statuses[-1].packet))
        for kills in range(50):
            said.append(text := f"Line {kills}.")
            peer.utterances.publish(Utterance(text=text))
            peer.wait(lambda line=text: line in (folder / "transcript.jsonl").read_text())
            peer.linger(dice.uniform(0, 0.5))
            peer.crash("capture")
            peer.heard("still capturing")
        peer.say("stop capture", "Capture stopped")
    reader.verify(packet := reader.read_packet(folder))
    assert [row.text for row in packet.transcript.rows] == said


def test_memory_stays_flat_over_a_simulated_shift_of_eight_hours():
    """The stamps say eight hours. The scores are made up, so no camera or proposer runs."""
    nodes = {name: {"profile": "cpu"} for name in ("task_model", "agent", "console", "archive")} | {"viewer": {}}
    nodes["agent"]["autostart"], nodes["console"]["console"] = "false", "'0'"
    hourly_mb, builds = [], 0
    with graph(**nodes) as peer:
        began_s = peer.t_s
        while peer.t_s < began_s + SHIFT_HOURS * 3600:
            goal = peer.start("lack_side_table")
            peer.heard("I am watching")
            for question in ("What is next?", "How tight should the leg be?", "How many steps are left?", "Status"):
                peer.show(*LEG)
                peer.linger(0.1)
                peer.speech.clear()
                peer.say(question, "")
            peer.show(*FLIP, ("", 20))
            peer.result(goal.get_result_async())
            builds += 1
            if peer.t_s >= began_s + (len(hourly_mb) + 1) * 3600:
                hourly_mb.append(sum(psutil.Process(one.pid).memory_info().rss for one in peer.processes) / 1e6)
    print(f"MB after each hour, over {builds} builds:", [round(memory) for memory in hourly_mb])
    assert hourly_mb[-1] < 1.03 * hourly_mb[1]
