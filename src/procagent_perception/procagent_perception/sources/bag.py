"""Reads images and labels from a rosbag directly, so that no ROS install and no playback speed is involved."""

import logging
import re
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache, partial
from pathlib import Path
from typing import Any

from procagent_perception.frames import RawFrame
from procagent_perception.frames.stamps import JumpRepair, StampRepair
from procagent_runtime.errors import InputError
from procagent_runtime.io.bag_format import BAG_FORMAT, BAG_FORMAT_KEY
from procagent_runtime.io.images import Pixels, decode_image
from procagent_runtime.io.raw_images import RawDecoder
from procagent_runtime.io.text import hint, listed

from .broken_bag import BrokenBag
from .whole_bag import WholeBag

log = logging.getLogger(__name__)
IMAGE_TYPES = ("sensor_msgs/msg/Image", "sensor_msgs/msg/CompressedImage")
LABELS, RENDERED, TEXT = "labels", "rendered", "std_msgs/msg/String"
SUFFIXES = (".mcap", ".db3", ".bag", ".active")
PICTURE_SUFFIXES = (".jpg", ".jpeg", ".png", ".bmp", ".tif", ".tiff", ".webp")
Bag = WholeBag | BrokenBag


def read_bag(path: Path, topic: str = "") -> Iterator[RawFrame]:
    """A bag's frames. Times are the images' own stamps, as far as the driver has kept those going."""
    clock, jumps, decoder = StampRepair(), JumpRepair(), RawDecoder()
    with _opened(path) as bag:
        for recorded_ns, message in _messages(path, bag, [_images(path, bag, topic)]):
            stamp_s = message.header.stamp.sec + message.header.stamp.nanosec / 1e9
            t_s = jumps.time_of(clock.time_of(stamp_s, recorded_ns / 1e9), recorded_ns / 1e9)
            yield t_s, partial(_decode, path, message, decoder)
    if clock.is_unused:
        raise InputError(f"{path}: its image topic has no messages")


def read_labels(path: Path, topic: str = "") -> list[tuple[float, str]]:
    """The messages on a bag's labels topic, timed from its first image.

    Each holds until the next, and the last marks the end of the bag.
    """
    with _opened(path) as bag:
        labelled = [name for name, kind in bag.topics.items() if kind == TEXT and name.rpartition("/")[2] == LABELS]
        first = next(_messages(path, bag, [_images(path, bag, topic)]), None)
        if not (labelled and first):
            return []
        marks = [*((t_ns, str(message.data)) for t_ns, message in _messages(path, bag, labelled)), (bag.end_ns, "")]
        return [(max(0, t_ns - first[0]) / 1e9, label) for t_ns, label in marks]


def is_rendered_bag(path: Path) -> bool:
    with _opened(path) as bag:
        return f"/{RENDERED}" in bag.topics


@contextmanager
def _opened(path: Path) -> Iterator[Bag]:
    if not path.exists():
        raise InputError(f"{path}: No such file or directory")
    _require_known_format(path)
    _require_no_pictures(path)
    with ExitStack() as stack:
        bag: Bag
        try:
            bag = WholeBag(path, stack)
        except Exception as error:  # damage shows as an error of whichever storage library meets it
            bag = _salvaged(path, error)
        yield bag


def _require_known_format(path: Path) -> None:
    """Refuses a bag of a newer format. It searches the text, since a salvageable bag's metadata need not be whole."""
    with suppress(OSError):
        found = re.search(rf"{BAG_FORMAT_KEY}: ['\"]?(\d{{1,9}})", (path / "metadata.yaml").read_text("latin-1"))
        if found and int(found[1]) > BAG_FORMAT:
            raise InputError(f"{path}: format {found[1]} is unknown; this release reads up to format {BAG_FORMAT}")


def _require_no_pictures(path: Path) -> None:
    """Nothing in a folder of frames says how fast they were taken."""
    suffixes = [file.suffix.lower() for file in path.iterdir()] if path.is_dir() else []
    pictures = [suffix for suffix in suffixes if suffix in PICTURE_SUFFIXES]
    if pictures and not {".yaml", ".zstd", *SUFFIXES} & set(suffixes):
        raise InputError(
            f"{path}: this is a folder of pictures, with no frame rate. Make a video of them, as with "
            f"`ffmpeg -framerate 10 -i frame_%d{pictures[0]} take.mp4`"
        )


def _salvaged(path: Path, cause: Exception) -> BrokenBag:
    try:
        if (bag := BrokenBag(path)).topics:
            _warn(f"{path} was cut short, or lacks its metadata or index; reading what is whole")
            return bag
    except OSError as error:
        cause = error
    raise InputError(f"{path}: not readable as a rosbag: {cause}") from None


def _messages(path: Path, bag: Bag, topics: Collection[str]) -> Iterator[tuple[int, Any]]:
    count = 0
    try:
        for message in bag.messages(topics):
            count += 1
            yield message
    except Exception as error:  # as above
        if not count:
            raise InputError(f"{path}: not readable as a rosbag: {error}") from None
        _warn(f"{path} is damaged after {count} messages ({error}); the rest is left out")


@cache
def _warn(text: str) -> None:
    """Logs a warning once, though a command opens a bag several times."""
    log.warning(text)


def _images(path: Path, bag: Bag, topic: str) -> str:
    return _choose(path, sorted(name for name, kind in bag.topics.items() if kind in IMAGE_TYPES), topic)


def _choose(path: Path, topics: list[str], wanted: str) -> str:
    if not topics:
        raise InputError(f"{path}: this bag has no image topic")
    if wanted:
        alike = [topic for topic in topics if topic.lstrip("/") == wanted.lstrip("/")]  # ROS 1 may record either
        if not alike:
            raise InputError(f"{path}: no image topic is called /{wanted.lstrip('/')}; {hint(wanted, topics)}")
        return wanted if wanted in alike else alike[0]
    if len(topics) > 1:
        raise InputError(f"{path}: this bag has the image topics {listed(topics)}; choose one with --topic")
    return topics[0]


def _decode(path: Path, message: Any, decoder: RawDecoder) -> Pixels:
    try:
        return decode_image(message, decoder)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
