"""A program on another host: opens a console, and counts stations' images until the first has sent plenty."""

import json
import ssl
import sys
import urllib.request

import rclpy
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import Image

ENOUGH = 40


def main(url, certificate, *stations):
    secure = urllib.request.HTTPSHandler(context=ssl.create_default_context(cafile=certificate))
    page = urllib.request.build_opener(urllib.request.ProxyHandler({}), secure).open(url, timeout=30).read().decode()
    rclpy.init(args=[])
    node, images = rclpy.create_node("onlooker"), {station: [] for station in stations}
    for station, heard in images.items():
        node.create_subscription(Image, f"/{station}/camera/image", heard.append, qos_profile_sensor_data)
    while len(images[stations[0]]) < ENOUGH:
        rclpy.spin_once(node, timeout_sec=1)
    print(json.dumps({"url": url, "page": page, "images": {name: len(heard) for name, heard in images.items()}}))


if __name__ == "__main__":
    main(*sys.argv[1:])
