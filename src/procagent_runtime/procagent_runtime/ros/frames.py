"""Converts image messages to pixels and back."""

from array import array

from rclpy.node import Node
from sensor_msgs.msg import Image

from procagent_runtime.errors import InputError
from procagent_runtime.io.images import Pixels, decode_image

from .stamps import to_stamp


def pixels_or_warning(node: Node, message: Image) -> Pixels | None:
    """The message's pixels, or None with a throttled warning if it cannot be decoded."""
    try:
        return decode_image(message)
    except InputError as error:
        node.get_logger().warning(str(error), throttle_duration_sec=30)
        return None


def to_image(pixels: Pixels, t_s: float, frame_id: str) -> Image:
    height, width = pixels.shape[:2]
    message = Image(height=height, width=width, encoding="rgb8", step=width * 3)
    message.header.stamp, message.header.frame_id = to_stamp(t_s), frame_id
    message.data = array("B", pixels.tobytes())  # anything else is checked byte by byte
    return message
