"""Decoding ROS image messages."""

from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from procagent_runtime.errors import InputError
from procagent_runtime.io.images import decode_image
from procagent_runtime.io.raw_images import RawDecoder

ORANGE = (200, 100, 30)
Y, U, V = 121, 82, 177


@pytest.mark.parametrize(
    ("encoding", "two_pixels"),
    [
        ("rgb8", ORANGE * 2),
        ("bgr8", ORANGE[::-1] * 2),
        ("rgba8", (*ORANGE, 9) * 2),
        ("bgra8", (*ORANGE[::-1], 9) * 2),
        ("8UC3", ORANGE[::-1] * 2),
        ("8UC4", (*ORANGE[::-1], 9) * 2),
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


def raw(encoding, samples, height=4, width=4, step=None, is_bigendian=False):
    fields = {"height": height, "width": width, "step": step or samples[0].nbytes, "is_bigendian": is_bigendian}
    return SimpleNamespace(encoding=encoding, data=samples.tobytes(), **fields)


@pytest.mark.parametrize(("encoding", "chroma"), [("nv12", (U, V)), ("NV21", (V, U))])
@pytest.mark.parametrize(("padding", "step"), [(0, 4), (4, 8), (0, 6)])
def test_a_plane_of_colours_follows_the_picture_however_step_is_counted(encoding, chroma, padding, step):
    planes = np.pad(np.array([[Y] * 4] * 4 + [chroma * 2] * 2, np.uint8), ((0, 0), (0, padding)))
    pixels = decode_image(raw(encoding, planes, step=step))
    assert pixels.shape == (4, 4, 3) and np.abs(pixels.astype(int) - ORANGE).max() <= 4


@pytest.mark.parametrize("pattern", ["rggb", "bggr", "gbrg", "grbg"])
@pytest.mark.parametrize(("bits", "kind"), [(8, "u1"), (16, "<u2")])
def test_every_bayer_pattern_has_its_colours_right(pattern, bits, kind):
    cell = np.array([ORANGE["rgb".index(colour)] << (bits - 8) for colour in pattern], kind).reshape(2, 2)
    assert (decode_image(raw(f"bayer_{pattern}{bits}", np.tile(cell, (2, 2)))) == ORANGE).all()


@pytest.mark.parametrize("sensor_bits", [10, 12, 16])
@pytest.mark.parametrize("kind", ["<u2", ">u2"])
def test_sixteen_bits_are_as_bright_as_eight_however_many_the_sensor_fills(sensor_bits, kind):
    samples = np.full((4, 4), 200 << (sensor_bits - 8), kind)
    assert (decode_image(raw("mono16", samples, is_bigendian=kind == ">u2")) == 200).all()


def test_a_glint_that_comes_and_goes_does_not_make_sixteen_bits_flicker():
    decoder, scene = RawDecoder(), np.full((4, 4), 800, "<u2")
    glinting = scene.copy()
    glinting[0, 0] = 4000
    assert [decode_image(raw("mono16", one), decoder)[3, 3, 0] for one in (glinting, scene, glinting)] == [50] * 3


def test_a_compressed_frame_is_read_by_its_content():
    png = cv2.imencode(".png", np.full((2, 2, 3), ORANGE[::-1], np.uint8))[1].tobytes()
    assert tuple(decode_image(SimpleNamespace(format="jpeg", data=png))[0, 0]) == ORANGE


@pytest.mark.parametrize(
    "message",
    [
        SimpleNamespace(format="jpeg", data=b"junk"),
        SimpleNamespace(encoding="rgb8", width=4, height=4, step=12, data=b"short"),
        SimpleNamespace(encoding="32FC1", width=1, height=1, step=4, data=b"1234"),
        raw("nv12", np.zeros((4, 4), np.uint8)),
        raw("nv12", np.zeros((6, 3), np.uint8), width=3),
        raw("yuyv", np.zeros((4, 6), np.uint8), width=3),
    ],
)
def test_an_unreadable_frame_is_an_input_error(message):
    with pytest.raises(InputError):
        decode_image(message)
