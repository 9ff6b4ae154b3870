"""Reads a rosbag whose recorder was cut off: it has no metadata or no index, and its last file may end anywhere."""

import re
import shutil
import sqlite3
import struct
import tempfile
from collections.abc import Collection, Iterator
from contextlib import closing, suppress
from functools import cached_property
from pathlib import Path
from typing import Any

import zstandard
from mcap.exceptions import McapError
from mcap.records import Channel, Message, Schema
from mcap.stream_reader import StreamReader
from rosbags.typesys import Stores, get_typestore

from .ros1_records import read_ros1_records
from .whole_bag import decompressed

Record = tuple[str, str, int, bytes]  # topic, type, time in nanoseconds, and the serialized message
ROS1_SUFFIXES = (".bag", ".bag.active")  # the second is what a killed recorder leaves
PIECE = re.compile(r"(?:.*?_(\d+)|.*)\.(?:mcap|db3|bag(?:\.active)?)(?:\.zstd)?", re.DOTALL)


class BrokenBag:
    """The whole messages of a damaged rosbag, read piece by piece."""

    def __init__(self, path: Path) -> None:
        files = [file for file in (path.iterdir() if path.is_dir() else [path]) if PIECE.fullmatch(file.name)]
        # A piece that was being compressed is still there whole.
        whole = (file for file in files if not (file.suffix == ".zstd" and file.with_suffix("") in files))
        self._pieces = sorted(whole, key=_number)
        if path.is_file() and path.name.endswith(ROS1_SUFFIXES):
            self._deserialize = get_typestore(Stores.ROS1_NOETIC).deserialize_ros1
        else:
            self._pieces = [piece for piece in self._pieces if not piece.name.endswith(ROS1_SUFFIXES)]
            self._deserialize = get_typestore(Stores.ROS2_HUMBLE).deserialize_cdr
        self.end_ns = 0

    @cached_property
    def topics(self) -> dict[str, str]:
        found = {}
        for topic, kind, t_ns, _ in self._records():
            found[topic], self.end_ns = kind, max(self.end_ns, t_ns)
        return found

    def messages(self, topics: Collection[str]) -> Iterator[tuple[int, Any]]:
        for topic, kind, t_ns, data in self._records():
            if topic in topics:
                yield t_ns, self._deserialize(decompressed(data), kind)

    def _records(self) -> Iterator[Record]:
        return (record for piece in self._pieces for record in _read(piece))


def _number(piece: Path) -> tuple[int, str]:
    name = PIECE.fullmatch(piece.name)
    return int(name[1] or 0) if name else 0, piece.name


def _read(piece: Path) -> Iterator[Record]:
    if piece.suffix != ".zstd":
        yield from {".mcap": _read_mcap, ".db3": _read_sqlite}.get(piece.suffix, read_ros1_records)(piece)
        return
    with tempfile.TemporaryDirectory() as folder:
        plain = Path(folder, piece.stem)
        with suppress(zstandard.ZstdError), zstandard.open(piece) as packed, plain.open("wb") as file:
            shutil.copyfileobj(packed, file)
        yield from _read(plain)


def _read_mcap(piece: Path) -> Iterator[Record]:
    kinds: dict[int, str] = {}
    channels: dict[int, tuple[str, str]] = {}
    torn = (McapError, struct.error, zstandard.ZstdError, ValueError, LookupError, RuntimeError, OverflowError)
    with piece.open("rb") as file, suppress(*torn):
        for record in StreamReader(file, record_size_limit=piece.stat().st_size).records:
            if isinstance(record, Schema):
                kinds[record.id] = record.name
            elif isinstance(record, Channel):
                channels[record.id] = (record.topic, kinds.get(record.schema_id, ""))
            elif isinstance(record, Message):
                yield *channels[record.channel_id], record.log_time, record.data


def _read_sqlite(piece: Path) -> Iterator[Record]:
    # What was written last may still be in the write-ahead log, which an immutable database ignores.
    mode = "mode=ro" if piece.with_name(f"{piece.name}-wal").exists() else "immutable=1"
    with suppress(sqlite3.Error), closing(sqlite3.connect(f"{piece.absolute().as_uri()}?{mode}", uri=True)) as database:
        database.execute("PRAGMA writable_schema=ON")  # so it reads a file that is shorter than its header says
        topics = {row[0]: (str(row[1]), str(row[2])) for row in database.execute("SELECT id, name, type FROM topics")}
        for topic_id, t_ns, data in database.execute("SELECT topic_id, timestamp, data FROM messages ORDER BY id"):
            if topic_id in topics and isinstance(data, bytes):
                yield *topics[topic_id], t_ns, data
