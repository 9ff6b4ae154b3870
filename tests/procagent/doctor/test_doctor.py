"""`procagent doctor`."""

import json
import os
import re
import subprocess

import numpy as np
import pytest
import yaml
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import Image

from procagent.doctor.devices import judge_frames
from procagent.doctor.resources import judge_memory
from procagent.doctor.speed import judge_gpu
from procagent_runtime.models import store
from procagent_runtime.models.catalog import load_model_spec
from procagent_runtime.ros.frames import to_image
from tests.conftest import free_port
from tests.helpers.peer import graph
from tests.helpers.room import open_room
from tests.helpers.support import PROCAGENT, draw, procagent


def examine(peer, *args, env):
    """The findings by check, while the peer goes on publishing."""
    with subprocess.Popen([PROCAGENT, "doctor", "--json", *args], stdout=subprocess.PIPE, env=env) as doctor:
        peer.wait(lambda: doctor.poll() is not None, timeout_s=300)
        findings = [json.loads(line) for line in doctor.stdout]
    assert all(finding["mend"] for finding in findings if finding["status"] != "ok")
    assert doctor.returncode == any(finding["status"] == "fail" for finding in findings)
    return lambda check: " | ".join(f"{f['status']}: {f['text']}" for f in findings if f["check"] == check)


@pytest.mark.long
def test_it_measures_a_machine_that_works(tmp_path):
    store.ensure(load_model_spec("dinov2-small"))  # the demo's encoder
    with graph() as peer, open_room() as room:
        driver = peer.node.create_publisher(Image, "image", qos_profile_sensor_data)
        peer.node.create_timer(0.1, lambda: driver.publish(to_image(draw("disc"), 1.0, "camera")))
        devices = ("--topic", driver.topic_name, "--microphone", "default")
        found = examine(peer, *devices, "--report-to", tmp_path / "report.json", env=room.env)
    assert [found(check)[:3] for check in ("ros", "models", "gpu", "live")] == ["ok:"] * 4
    assert len(re.findall(" on the [CG]PU, ", (tmp_path / "report.json").read_text())) == 6
    assert "320x180" in found("camera") and "loopback only" in found("dds") and "warn" not in found("dds")
    assert "pure silence" in found("audio") and "ok: the loudspeaker" in found("audio")
    assert all(unit in found("speed") for unit in ("frames a second", "s over a picture", "tokens a second"))


def test_it_names_what_is_wrong_on_a_machine_that_does_not(tmp_path):
    shell = os.environ | {"PROCAGENT_MODELS": str(tmp_path), "ROS_STATIC_PEERS": "127.0.0.1"}
    with graph() as peer:
        peer.node.create_publisher(Image, "image", qos_profile_sensor_data)
        peer.hear(Image, "image")
        found = examine(peer, "--camera", str(tmp_path / "video9"), "--microphone", "absent", env=shell)
    assert "peer gets nothing from peer" in found("qos") and "such as a camera driver" in found("dds")
    assert [found(check)[:5] for check in ("camera", "audio", "models")] == ["fail:"] * 3
    assert not found("speed") and not list(tmp_path.iterdir())


def test_a_report_has_the_findings_and_the_machine_and_no_secret(tmp_path):
    server = f"http://127.0.0.1:{free_port()}?key=hunter2"
    (tmp_path / "p.yaml").write_text(yaml.safe_dump({"format": 1, "base": "test", "agent": {"url": server}}))
    secrets = {"PROCAGENT_CONSOLE_TOKEN": "hunter2" * 3, "HF_TOKEN": "hunter2", "PROCAGENT_MODELS": str(tmp_path)}
    options = ("--profile", "p.yaml", "--camera", f"rtsp://me:hunter2@127.0.0.1:{free_port()}/live")
    done = procagent("doctor", "--report", "--json", *options, cwd=tmp_path, env=os.environ | secrets)
    [path] = tmp_path.glob("procagent_report_*")
    report = json.loads(path.read_text())
    assert done.returncode == 1 and path.name in done.stderr and "hunter2" not in path.read_text()
    assert len(report["findings"]) == len(done.stdout.splitlines()) and report["unfinished_check"] is None
    texts = " ".join(finding["text"] for finding in report["findings"])
    assert "no answer from the server at http://127.0.0.1" in texts and "no live run without" in texts
    assert report["versions"]["python_packages"]["numpy"] == np.__version__ and report["devices"]["cores_allowed"]
    assert report["dds"]["in_a_node"]["FASTRTPS_DEFAULT_PROFILES_FILE"].endswith("loopback.xml")
    assert report["models"]["listener"]["name"] == "whisper-tiny"
    again = procagent("doctor", "--report-to", path)
    assert again.returncode == 2 and "exists" in again.stderr and json.loads(path.read_text()) == report


def test_what_this_machine_cannot_show_is_judged_too(profile):
    assert [finding.status for finding in judge_gpu(True, False, "no kernel image")] == ["fail", "fail"]
    assert [finding.status for finding in judge_gpu(True, True, "")] == ["ok", "ok"]
    assert [judge_memory(needed, 10, 16).status for needed in (8, 12, 25)] == ["ok", "warn", "fail"]
    assert "black" in judge_frames("camera", np.zeros((9, 16, 3), np.uint8), 30, profile).text
    assert judge_frames("camera", draw("disc"), 1, profile).status == "warn"
