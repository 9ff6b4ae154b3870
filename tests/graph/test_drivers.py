"""Cameras that other programs drive."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from rclpy.qos import ReliabilityPolicy, qos_profile_sensor_data
from sensor_msgs.msg import Image

from procagent_msgs.msg import CameraStatus
from procagent_runtime.host.network import sockets_hold_a_frame
from procagent_runtime.ros import names, qos
from procagent_runtime.ros.frames import to_image
from tests.conftest import free_port
from tests.helpers.hosts import OPEN, hosts
from tests.helpers.peer import graph
from tests.helpers.rtsp_server import PASSWORD, USER, network_camera
from tests.helpers.support import draw, film, write_video


def test_a_driver_is_read_as_reliably_as_it_offers_even_when_it_comes_back_changed():
    with graph(camera={"topic": "driver/image"}) as peer:
        images = peer.hear(Image, names.IMAGE, qos.FRAMES_IN)
        for stamp_s, offer in enumerate((qos.FRAMES_OUT, qos_profile_sensor_data), 1):
            driver = peer.node.create_publisher(Image, "driver/image", offer)

            def is_through(driver=driver, stamp_s=stamp_s):
                image = to_image(draw("disc", len(images) + stamp_s), 1.8e9 + 100 * stamp_s, "camera")
                image.header.stamp.nanosec = 123456789  # more digits than a float keeps
                driver.publish(image)
                return images and images[-1].header.stamp == image.header.stamp

            peer.wait(is_through)
            readers = peer.node.get_subscriptions_info_by_topic(driver.topic_name)
            is_reliable = ReliabilityPolicy.RELIABLE in [reader.qos_profile.reliability for reader in readers]
            assert is_reliable == (offer is qos.FRAMES_OUT)
            peer.node.destroy_publisher(driver)


def test_a_network_camera_that_drops_is_reported_and_taken_up_again(tmp_path):
    video, port = write_video(tmp_path / "v.mp4", film([("disc", 60)])), free_port()
    address = f"rtsp://{USER}:{PASSWORD}@127.0.0.1:{port}/live"
    with network_camera(video, port) as server, graph(camera={"camera": address}) as peer:
        images = peer.hear(Image, names.IMAGE, qos.FRAMES_IN)
        statuses = peer.hear(CameraStatus, names.CAMERA_STATUS, qos.LATCHED)
        peer.wait(lambda: len(images) > 3)
        server.kill()
        peer.wait(lambda: statuses and statuses[-1].problem)
        images.clear()
        with network_camera(video, port):
            peer.wait(lambda: len(images) > 3 and not statuses[-1].problem)


@pytest.mark.long
@pytest.mark.parametrize("reliability", ["RELIABLE", "BEST_EFFORT"])
def test_a_driver_with_default_dds_settings_gets_its_720p_frames_through(tmp_path, reliability):
    if reliability == "BEST_EFFORT" and not sockets_hold_a_frame():
        pytest.skip("net.core.rmem_max is too small")
    (profile := tmp_path / "p.yaml").write_text("format: 1\nbase: test\ncamera: {width: 64, fps: 120}\n")
    with hosts() as (here, _):  # such a driver announces itself on every interface
        driver = Path(__file__).parents[1] / "helpers/default_driver.py"
        command = [*here, *OPEN, "-u", "ROS_AUTOMATIC_DISCOVERY_RANGE", sys.executable, driver, reliability, profile]
        counts = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True, timeout=120).stdout)
    assert counts["passed_on"] >= 0.95 * counts["sent"] > 0 and counts["seconds"] < 1.1 * counts["sent"] / 30
