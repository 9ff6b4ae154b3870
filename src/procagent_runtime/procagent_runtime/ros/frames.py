"""Converts image messages to pixels and back."""

from array import array
from typing import cast

from rclpy.node import Node
from sensor_msgs.msg import CompressedImage, Image

from procagent_runtime.errors import InputError
from procagent_runtime.io.images import ENCODINGS, Pixels, decode_image

from .stamps import to_stamp

IMAGE_TYPES = {"sensor_msgs/msg/Image": Image, "sensor_msgs/msg/CompressedImage": CompressedImage}


def to_pixels(message: Image | CompressedImage) -> Pixels:
    """The message's pixels. The common encodings need no cv_bridge, which breaks under NumPy 2."""
    if isinstance(message, CompressedImage) or message.encoding.lower() in ENCODINGS:
        return decode_image(message)
    try:
        from cv_bridge import CvBridge

        return cast(Pixels, CvBridge().imgmsg_to_cv2(message, "rgb8"))
    except Exception:  # absent, built for another NumPy, or as ignorant of the encoding as we are
        raise InputError(
            f"the image encoding '{message.encoding}' needs a working cv_bridge; "
            f"without one, set the driver to one of {', '.join(ENCODINGS)}"
        ) from None


def pixels_or_warning(node: Node, message: Image) -> Pixels | None:
    """The message's pixels, or None with a throttled warning if it cannot be decoded."""
    try:
        return to_pixels(message)
    except InputError as error:
        node.get_logger().warning(str(error), throttle_duration_sec=30)
        return None


def to_image(pixels: Pixels, t_s: float, frame_id: str) -> Image:
    height, width = pixels.shape[:2]
    message = Image(height=height, width=width, encoding="rgb8", step=width * 3)
    message.header.stamp, message.header.frame_id = to_stamp(t_s), frame_id
    message.data = array("B", pixels.tobytes())  # anything else is checked byte by byte
    return message
