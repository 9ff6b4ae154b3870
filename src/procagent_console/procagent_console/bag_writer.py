"""Writes serialized messages to a rosbag, with no rosbag2."""

from pathlib import Path
from typing import Any, Final

from rosbags.interfaces import Connection, Qos, QosDurability, QosHistory, QosLiveliness, QosReliability, QosTime
from rosbags.rosbag2 import CompressionFormat, CompressionMode, StoragePlugin, Writer, WriterError
from rosbags.typesys import Stores, get_types_from_msg, get_typestore

from procagent_runtime.errors import InputError
from procagent_runtime.host.paths import share_dir
from procagent_runtime.io.bag_format import BAG_FORMAT, BAG_FORMAT_KEY

VERSION: Final = 8  # the newest whose QoS Humble can parse
FOREVER = QosTime(9223372036, 854775807)


class BagWriter:
    """A new rosbag in MCAP format, which knows ProcAgent's message types."""

    def __init__(self, folder: Path) -> None:
        self._types = get_typestore(Stores.ROS2_JAZZY)
        for path in share_dir("procagent_msgs").glob("msg/*.msg"):
            self._types.register(get_types_from_msg(path.read_text("utf-8"), f"procagent_msgs/msg/{path.stem}"))
        self._connections: dict[str, Connection] = {}
        try:
            self._writer = Writer(folder, version=VERSION, storage_plugin=StoragePlugin.MCAP)
            self._writer.set_compression(CompressionMode.STORAGE, CompressionFormat.ZSTD)
            self._writer.set_custom_data(BAG_FORMAT_KEY, str(BAG_FORMAT))
            self._writer.open()
        except WriterError:
            raise InputError(f"{folder} exists; name a new folder for the bag") from None
        except OSError as error:
            raise InputError(f"cannot write to {folder}: {error.strerror}") from None

    def add_topic(self, topic: str, kind: str, depth: int, latched: bool) -> None:
        durability = QosDurability.TRANSIENT_LOCAL if latched else QosDurability.VOLATILE
        history, reliability, liveliness = QosHistory.KEEP_LAST, QosReliability.RELIABLE, QosLiveliness.AUTOMATIC
        offered = Qos(history, depth, reliability, durability, FOREVER, FOREVER, liveliness, FOREVER, False)
        self._connections[topic] = self._writer.add_connection(
            topic, kind, typestore=self._types, offered_qos_profiles=[offered]
        )

    def write(self, topic: str, t_ns: int, data: bytes) -> None:
        """Writes a message that is already serialized."""
        self._writer.write(self._connections[topic], t_ns, data)

    def make(self, kind: str, *fields: Any) -> Any:
        """A message of that type for `write_made`, built without ROS."""
        return self._types.types[kind](*fields)

    def write_made(self, topic: str, t_ns: int, message: Any) -> None:
        """Serializes and writes a message from `make`."""
        self.write(topic, t_ns, bytes(self._types.serialize_cdr(message, message.__msgtype__)))

    def close(self) -> None:
        self._writer.close()
