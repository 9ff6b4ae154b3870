"""A subscription to another program's image topic."""

from collections.abc import Callable
from typing import Any

from rclpy.node import Node
from rclpy.qos import QoSProfile, ReliabilityPolicy
from sensor_msgs.msg import CompressedImage, Image

from procagent_runtime.errors import InputError

IMAGE_TYPES = {"sensor_msgs/msg/Image": Image, "sensor_msgs/msg/CompressedImage": CompressedImage}
DEPTH = 5


class DriverTopic:
    """Reads raw or compressed images, and reliably if the driver offers that: a large frame then comes whole."""

    def __init__(self, node: Node, name: str, on_image: Callable[[Any], None]) -> None:
        try:
            self.name: str = node.resolve_topic_name(name)
        except Exception:  # the class of this error differs by distribution
            raise InputError(f"'{name}' is not a valid topic name") from None
        self._node, self._on_image = node, on_image
        self._subscription: Any = None
        self._offer: tuple[str, ReliabilityPolicy] | None = None

    @property
    def is_best_effort(self) -> bool:
        return self._offer is not None and self._offer[1] == ReliabilityPolicy.BEST_EFFORT

    def follow(self) -> None:
        """Subscribes to what is offered now. Call it often: the driver may start late, or come back changed."""
        publishers = self._node.get_publishers_info_by_topic(self.name)
        drivers = [one for one in publishers if one.topic_type in IMAGE_TYPES]
        if not drivers:
            if publishers and not self._subscription:
                raise InputError(f"{self.name} carries {publishers[0].topic_type}, not images")
            return
        kind = drivers[0].topic_type
        reliable = all(driver.qos_profile.reliability == ReliabilityPolicy.RELIABLE for driver in drivers)
        offer = kind, ReliabilityPolicy.RELIABLE if reliable else ReliabilityPolicy.BEST_EFFORT
        if offer != self._offer:
            if self._subscription:
                self._node.destroy_subscription(self._subscription)
            profile = QoSProfile(depth=DEPTH, reliability=offer[1])
            self._subscription = self._node.create_subscription(IMAGE_TYPES[kind], self.name, self._on_image, profile)
            self._offer = offer

    def others(self) -> list[str]:
        """The other topics that carry images."""
        topics = self._node.get_topic_names_and_types()
        return [name for name, kinds in topics if name != self.name and IMAGE_TYPES.keys() & kinds]
