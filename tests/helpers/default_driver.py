"""A driver with default DDS settings: sends 720p at 30 frames a second, and counts what is passed on."""

import json
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import rclpy
from rclpy.qos import QoSProfile, ReliabilityPolicy
from sensor_msgs.msg import Image

from procagent_runtime.ros.frames import to_image
from procagent_runtime.ros.stamps import to_stamp

CAMERA_NODE = Path(__file__).parents[2] / "install/procagent_perception/lib/procagent_perception/camera"
FRAMES = 300


def main(reliability, profile):
    rclpy.init(args=[])
    node, passed_on = rclpy.create_node("driver"), []
    images = node.create_publisher(Image, "raw", QoSProfile(depth=5, reliability=ReliabilityPolicy[reliability]))
    node.create_subscription(Image, "camera/image", passed_on.append, FRAMES)
    frames = [to_image(np.full((720, 1280, 3), grey, np.uint8), 0.0, "camera") for grey in (100, 200)]

    def spin_until(end_s):
        while (left_s := end_s - time.monotonic()) > 0:
            rclpy.spin_once(node, timeout_sec=left_s)

    with subprocess.Popen([CAMERA_NODE, "--ros-args", "-p", "topic:=raw", "-p", f"profile:={profile}"]) as camera:
        while not images.get_subscription_count() and camera.poll() is None:
            time.sleep(0.1)
        spin_until(started_s := time.monotonic() + 1)
        for number in range(1, FRAMES + 1):
            frames[number % 2].header.stamp = to_stamp(number / 30)
            images.publish(frames[number % 2])
            spin_until(started_s + number / 30)
        seconds = time.monotonic() - started_s
        spin_until(time.monotonic() + 1)
        camera.terminate()
    print(json.dumps({"sent": FRAMES, "passed_on": len(passed_on), "seconds": round(seconds, 1)}))


if __name__ == "__main__":
    main(*sys.argv[1:])
