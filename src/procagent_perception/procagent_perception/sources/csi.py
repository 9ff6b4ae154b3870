"""A Jetson's CSI camera. Its sensor gives raw data, of which only NVIDIA's GStreamer element makes a picture.

GStreamer runs as a program, because the OpenCV that pip installs is built without it.
"""

import os
import re
import select
import shutil
import signal
import subprocess
import tempfile
import time
from collections.abc import Generator, Iterator
from functools import partial
from typing import BinaryIO

import cv2
import numpy as np

from procagent_perception.frames import RawFrame
from procagent_runtime.errors import InputError

GST_LAUNCH = "gst-launch-1.0"
SENSOR = "nvarguscamerasrc sensor-id={} ! video/x-raw(memory:NVMM),width=1920,height=1080,framerate=30/1 ! nvvidconv"
SILENT_S, STOP_S = 10.0, 3.0


def is_csi(name: str) -> bool:
    return name.lower().partition(":")[0] == "csi"


def read_csi(name: str, width: int) -> Iterator[RawFrame]:
    """The frames of `csi`, `csi:N` or `csi://N`, in wall time."""
    number = re.fullmatch(r"csi(?::(?://)?([0-9]{1,2}))?", name.lower())
    if not number:
        raise InputError(f"'{name}' is not a CSI camera's name; write csi:0 for the first")
    if not shutil.which(GST_LAUNCH):
        raise InputError(f"{name} needs {GST_LAUNCH}: sudo apt install gstreamer1.0-tools nvidia-l4t-gstreamer")
    even = width // 2 * 2
    cause = yield from _read_pipeline(SENSOR.format(int(number[1] or 0)), even, even * 9 // 32 * 2)
    raise InputError(f"no picture from {name}: {cause}")


def _read_pipeline(source: str, width: int, height: int) -> Generator[RawFrame, None, str]:
    """The frames of a GStreamer pipeline that begins with `source`. Returns why they have stopped."""
    # NVIDIA's element prints to stdout, so the frames get a pipe of their own.
    reading, writing = os.pipe()
    pipeline = f"{source} ! video/x-raw,format=BGRx,width={width},height={height} ! fdsink fd={writing} sync=false"
    with tempfile.TemporaryFile("w+", errors="replace") as errors, os.fdopen(reading, "rb", buffering=0) as pipe:
        command = [GST_LAUNCH, "--quiet", *pipeline.split()]
        # With SIGPIPE still ignored, it lets go of the sensor in good order however this process ends.
        process = subprocess.Popen(
            command, stdout=subprocess.DEVNULL, stderr=errors, pass_fds=[writing], restore_signals=False
        )
        os.close(writing)
        try:
            while (data := _read_exactly(pipe, width * height * 4)) is not None:
                bgrx = np.frombuffer(data, np.uint8).reshape(height, width, 4)
                yield time.time(), partial(cv2.cvtColor, bgrx, cv2.COLOR_BGRA2RGB)
        finally:
            pipe.close()
            _stop(process)
        errors.seek(0)
        return errors.readline().strip() or "it has stopped giving frames"


def _read_exactly(pipe: BinaryIO, size: int) -> bytearray | None:
    """That many bytes, or None if the pipe closes or falls silent first."""
    data = bytearray()
    while len(data) < size:
        if not (select.select([pipe], [], [], SILENT_S)[0] and (piece := pipe.read(size - len(data)))):
            return None
        data += piece
    return data


def _stop(process: subprocess.Popen[bytes]) -> None:
    """Interrupts the pipeline first, since NVIDIA's camera daemon keeps the sensor of a client that was killed."""
    process.send_signal(signal.SIGINT)
    try:
        process.wait(STOP_S)
    except subprocess.TimeoutExpired:
        process.kill()
        process.wait()
