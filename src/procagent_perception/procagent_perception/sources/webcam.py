"""A Video4Linux camera."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import cv2

from procagent_perception.frames import RawFrame
from procagent_runtime.errors import InputError
from procagent_runtime.io.text import listed

NO_CAMERA = "plug one in, or use a video, a bag or a topic"
RETRY_S = 1.0


def find_device(name: str) -> Path:
    """The camera device for a number or a path. Raises InputError if it cannot be used."""
    if not name.startswith("/") and any(sign in name for sign in ":@"):  # not shown, as it may hold a password
        raise InputError("a network camera's address begins with rtsp:// or rtsps://")
    device = Path(f"/dev/video{name}" if name.isdigit() else name)
    if not device.exists():
        found = sorted(str(path) for path in Path("/dev").glob("video*"))
        others = f"there is {listed(found)}" if found else NO_CAMERA
        raise InputError(f"there is no camera at {device}; {others}")
    if not device.is_char_device():
        raise InputError(f"{device} is not a camera device; give a file as the video instead")
    if not os.access(device, os.R_OK | os.W_OK):
        raise InputError(f"no permission to use {device}; add yourself to the group `video` and log in again")
    return device


def read_webcam(name: str, width: int) -> Iterator[RawFrame]:
    device = find_device(name)
    capture = cv2.VideoCapture(str(device), cv2.CAP_V4L2)
    if not capture.isOpened():
        raise InputError(f"{device} cannot be opened as a camera; is another program using it?")
    # Uncompressed, USB 2 carries 720p at about 10 frames a second. A camera without MJPEG keeps its format.
    capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
    capture.set(cv2.CAP_PROP_FRAME_WIDTH, width)
    capture.set(cv2.CAP_PROP_FRAME_HEIGHT, width * 9 // 16)
    try:
        yield from read_capture(capture)
    finally:
        capture.release()
    raise InputError(f"{device} has stopped giving frames; was it unplugged?")


def through_replugging(read: Callable[[], Iterator[RawFrame]], retry_s: float = RETRY_S) -> Iterator[RawFrame]:
    """Frames for ever, opening the camera again whenever it fails.

    `read` must let go of the device when it fails, or it would come back under another number.
    """
    while True:
        with suppress(InputError):
            yield from read()
        time.sleep(retry_s)


def read_capture(capture: Any) -> Iterator[RawFrame]:
    """Frames of an open cv2.VideoCapture, in wall time."""
    while True:
        ok, bgr = capture.read()
        if not ok:
            return
        # V4L2 stamps each buffer on the monotonic clock at capture, before any time spent in its queue.
        age_s = time.monotonic() - capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
        yield time.time() - (age_s if 0 <= age_s < 2 else 0), partial(cv2.cvtColor, bgr, cv2.COLOR_BGR2RGB)
