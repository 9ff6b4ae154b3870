"""A page's camera, microphone and loudspeaker, for the nodes that were told to use the browser's."""

from array import array
from typing import Any

from sensor_msgs.msg import CompressedImage
from std_msgs.msg import Empty

from procagent_console.web.pages import Pages
from procagent_console.web.presence import Presence
from procagent_console.web.protocol import Device, Picture, Sound
from procagent_msgs import msg
from procagent_runtime.ros import names, qos
from procagent_runtime.ros.node import BaseNode
from procagent_runtime.ros.sounds import to_pcm, to_sound


class BrowserDevices:
    """Relays pictures and sound between the graph and the pages that lend their devices.

    Publishes   console/image/compressed, console/sound
    Subscribes  camera/still_wanted; speaker/sound, while a page lends its loudspeaker
    """

    def __init__(self, node: BaseNode, pages: Pages, presence: Presence) -> None:
        self._node, self._pages, self._presence = node, pages, presence
        self._images = node.create_publisher(CompressedImage, names.BROWSER_IMAGE, qos.FRAMES_OUT)
        self._sounds = node.create_publisher(msg.Sound, names.BROWSER_SOUND, qos.EVENTS)
        self._speech: Any = None
        node.create_subscription(Empty, names.STILL_WANTED, self._on_still_wanted, qos.EVENTS)

    def view(self) -> dict[str, Any]:
        """The devices that a node waits for, each with the page that lends it, if any."""
        wanted: dict[Device, int] = {
            "camera": self._images.get_subscription_count(),
            "microphone": self._sounds.get_subscription_count(),
            "loudspeaker": self._node.count_publishers(self._node.resolve_topic_name(names.SPEAKER_SOUND)),
        }
        return {device: self._presence.lenders.get(device) for device, count in wanted.items() if count}

    def follow_lenders(self) -> None:
        """Subscribes to the speaker's sound only while a page plays it. With no subscriber, the speaker is silent."""
        lent = "loudspeaker" in self._presence.lenders
        if lent and not self._speech:
            self._speech = self._node.create_subscription(msg.Sound, names.SPEAKER_SOUND, self._on_speech, qos.EVENTS)
        elif self._speech and not lent:
            self._node.destroy_subscription(self._speech)
            self._speech = None

    def take(self, page: int, data: Picture | Sound) -> None:
        """Publishes a page's picture or sound, if that page is the one that lends the device."""
        if isinstance(data, Picture) and self._presence.lenders.get("camera") == page:
            message = CompressedImage(format="jpeg", data=array("B", data.jpeg))
            message.header.stamp, message.header.frame_id = self._node.get_clock().now().to_msg(), "browser"
            self._images.publish(message)
        elif isinstance(data, Sound) and self._presence.lenders.get("microphone") == page:
            self._sounds.publish(to_sound(data.pcm, data.rate_hz))

    def _on_speech(self, message: msg.Sound) -> None:
        if page := self._presence.lenders.get("loudspeaker"):
            self._pages.send(page, bytes(Sound(message.rate_hz, to_pcm(message))))

    def _on_still_wanted(self, _: Empty) -> None:
        if page := self._presence.lenders.get("camera"):
            self._pages.send(page, {"still": True})
