"""Reads an undamaged rosbag, of ROS 1 or ROS 2.

Each storage file is read by itself, with the standard message definitions. The library's reader of a whole folder loses
every topic whose QoS in the metadata differs from that in the file, and its AnyReader fails on a service's events.
"""

import shutil
import tempfile
from collections.abc import Collection, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import yaml
import zstandard
from rosbags import rosbag1, rosbag2
from rosbags.typesys import Stores, get_typestore

ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"


class WholeBag:
    """An undamaged rosbag, open for as long as `stack` is. Damage raises the error of whichever library meets it."""

    def __init__(self, path: Path, stack: ExitStack) -> None:
        self._readers: list[rosbag1.Reader | rosbag2.Reader]
        if path.is_file() and path.suffix.lower() == ".bag":
            self._readers = [stack.enter_context(rosbag1.Reader(path))]
            self._deserialize = get_typestore(Stores.ROS1_NOETIC).deserialize_ros1
        else:
            self._readers = [stack.enter_context(rosbag2.Reader(_unpacked(file, stack))) for file in _files(path)]
            self._deserialize = get_typestore(Stores.ROS2_HUMBLE).deserialize_cdr
        self.end_ns = max((reader.end_time for reader in self._readers), default=0)
        self.topics = {one.topic: one.msgtype for reader in self._readers for one in reader.connections}

    def messages(self, topics: Collection[str]) -> Iterator[tuple[int, Any]]:
        for reader in self._readers:
            if connections := [connection for connection in reader.connections if connection.topic in topics]:
                for connection, t_ns, data in reader.messages(connections):
                    yield t_ns, self._deserialize(decompressed(data), connection.msgtype)


def decompressed(message: bytes) -> bytes:
    """A serialized message, which the recorder may have compressed by itself."""
    return zstandard.decompress(message) if message.startswith(ZSTD_MAGIC) else message


def _files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    metadata = yaml.safe_load((path / "metadata.yaml").read_bytes())["rosbag2_bagfile_information"]
    return [path / Path(name).name for name in metadata["relative_file_paths"]]


def _unpacked(file: Path, stack: ExitStack) -> Path:
    if file.suffix != ".zstd":
        return file
    plain = Path(stack.enter_context(tempfile.TemporaryDirectory()), file.stem)
    with zstandard.open(file) as packed, plain.open("wb") as copy:
        shutil.copyfileobj(packed, copy)
    return plain
