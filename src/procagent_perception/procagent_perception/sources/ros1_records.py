"""Reads a ROS 1 bag from its start, record by record. The library goes by the index, which is written last."""

import bz2
import io
import struct
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

import lz4.frame

MAGIC = b"#ROSBAG V2.0\n"
MESSAGE, CHUNK, CONNECTION = b"\x02", b"\x05", b"\x07"
LARGEST_CHUNK = 1 << 30
Fields = dict[bytes, bytes]


def read_ros1_records(path: Path) -> Iterator[tuple[str, str, int, bytes]]:
    """The topic, type, time in nanoseconds and data of each message that is whole."""
    connections: dict[bytes, tuple[str, str]] = {}
    with path.open("rb") as file, suppress(struct.error, LookupError, ValueError, OSError, RuntimeError, EOFError):
        for header, data in _records(file, path.stat().st_size) if file.read(len(MAGIC)) == MAGIC else ():
            if header[b"op"] == CONNECTION:
                package, _, kind = _fields(data)[b"type"].decode().partition("/")
                connections[header[b"conn"]] = (header[b"topic"].decode(), f"{package}/msg/{kind}")
            elif header[b"op"] == MESSAGE:
                seconds, nanoseconds = struct.unpack("<II", header[b"time"])
                yield *connections[header[b"conn"]], seconds * 10**9 + nanoseconds, data


def _records(file: BinaryIO, size: int, is_chunk: bool = False) -> Iterator[tuple[Fields, bytes]]:
    while file.tell() < size:
        header = _fields(file.read(min(_length(file), size)))
        length = _length(file)
        if header[b"op"] == CHUNK and not is_chunk:
            # The last one has no length yet if the recorder was killed, and may be cut anywhere.
            plain = _unpacked(file.read(min(length or size, size, LARGEST_CHUNK)), header[b"compression"])
            yield from _records(io.BytesIO(plain), len(plain), is_chunk=True)
        elif len(data := file.read(min(length, size))) == length:
            yield header, data


def _unpacked(data: bytes, compression: bytes) -> bytes:
    if compression == b"bz2":
        return bz2.BZ2Decompressor().decompress(data, LARGEST_CHUNK)
    if compression == b"lz4":
        return bytes(lz4.frame.LZ4FrameDecompressor().decompress(data))
    return data


def _length(file: BinaryIO) -> int:
    return int(struct.unpack("<I", file.read(4))[0])


def _fields(data: bytes) -> Fields:
    file, fields = io.BytesIO(data), {}
    while file.tell() < len(data):
        name, _, value = file.read(_length(file)).partition(b"=")
        fields[name] = value
    return fields
