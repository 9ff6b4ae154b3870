"""Decoding ROS image messages."""

from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from procagent_runtime.errors import InputError
from procagent_runtime.io.images import decode_image

ORANGE = (200, 100, 30)
Y, U, V = 121, 82, 177


@pytest.mark.parametrize(
    ("encoding", "two_pixels"),
    [
        ("rgb8", ORANGE * 2),
        ("bgr8", ORANGE[::-1] * 2),
        ("rgba8", (*ORANGE, 9) * 2),
        ("bgra8", (*ORANGE[::-1], 9) * 2),
        ("yuyv", (Y, U, Y, V)),
        ("yuv422_yuy2", (Y, U, Y, V)),
        ("uyvy", (U, Y, V, Y)),
        ("yuv422", (U, Y, V, Y)),
    ],
)
def test_every_common_encoding_with_padded_rows(encoding, two_pixels):
    row = bytes(two_pixels) + b"\xff" * 3
    pixels = decode_image(SimpleNamespace(encoding=encoding, width=2, height=2, step=len(row), data=row * 2))
    assert pixels.shape == (2, 2, 3) and np.abs(pixels.astype(int) - ORANGE).max() <= 4


def test_a_compressed_frame_is_read_by_its_content():
    png = cv2.imencode(".png", np.full((2, 2, 3), ORANGE[::-1], np.uint8))[1].tobytes()
    assert tuple(decode_image(SimpleNamespace(format="jpeg", data=png))[0, 0]) == ORANGE


@pytest.mark.parametrize(
    "message",
    [
        SimpleNamespace(format="jpeg", data=b"junk"),
        SimpleNamespace(encoding="rgb8", width=4, height=4, step=12, data=b"short"),
        SimpleNamespace(encoding="32FC1", width=1, height=1, step=4, data=b"1234"),
    ],
)
def test_an_unreadable_frame_is_an_input_error(message):
    with pytest.raises(InputError):
        decode_image(message)
