"""Converts the raw encodings of sensor_msgs/Image to 8-bit RGB. It needs no cv_bridge, which breaks under NumPy 2."""

from dataclasses import dataclass
from typing import Any, cast

import cv2
import numpy as np
from numpy.typing import NDArray

from procagent_runtime.errors import InputError


@dataclass(frozen=True)
class Encoding:
    """How an encoding lays out its samples, and OpenCV's conversion of them to RGB."""

    channels: int
    conversion: int | None
    sample_bytes: int = 1
    chroma_plane: bool = False  # half as many rows again follow the picture's, with its colours


# OpenCV names a Bayer pattern by its second row, so its names differ from ROS's.
IN_8_OR_16_BITS = {
    "rgb": (3, None),
    "bgr": (3, cv2.COLOR_BGR2RGB),
    "rgba": (4, cv2.COLOR_RGBA2RGB),
    "bgra": (4, cv2.COLOR_BGRA2RGB),
    "mono": (1, cv2.COLOR_GRAY2RGB),
    "bayer_rggb": (1, cv2.COLOR_BayerBG2RGB),
    "bayer_bggr": (1, cv2.COLOR_BayerRG2RGB),
    "bayer_gbrg": (1, cv2.COLOR_BayerGR2RGB),
    "bayer_grbg": (1, cv2.COLOR_BayerGB2RGB),
}
ENCODINGS = {
    **{f"{name}{bits}": Encoding(*layout, bits // 8) for name, layout in IN_8_OR_16_BITS.items() for bits in (8, 16)},
    "yuyv": Encoding(2, cv2.COLOR_YUV2RGB_YUY2),
    "yuv422_yuy2": Encoding(2, cv2.COLOR_YUV2RGB_YUY2),
    "uyvy": Encoding(2, cv2.COLOR_YUV2RGB_UYVY),
    "yuv422": Encoding(2, cv2.COLOR_YUV2RGB_UYVY),
    "nv12": Encoding(1, cv2.COLOR_YUV2RGB_NV12, chroma_plane=True),
    "nv21": Encoding(1, cv2.COLOR_YUV2RGB_NV21, chroma_plane=True),
    # cv_bridge gives these names to an OpenCV image that it passes through.
    "8uc1": Encoding(1, cv2.COLOR_GRAY2RGB),
    "8uc3": Encoding(3, cv2.COLOR_BGR2RGB),
    "8uc4": Encoding(4, cv2.COLOR_BGRA2RGB),
}
SENSOR_BITS = (10, 12, 16)


class RawDecoder:
    """Decodes the frames of one source.

    Many sensors fill only the low 10 or 12 of 16 bits, and nothing but the values says so. It remembers the most that
    it has seen, or each glint would change the whole picture's brightness.
    """

    def __init__(self) -> None:
        self._brightest = 0

    def decode(self, message: Any) -> NDArray[np.uint8]:
        """The pixels of anything with the fields of sensor_msgs/Image."""
        name = message.encoding
        if (encoding := ENCODINGS.get(name.lower())) is None:
            raise InputError(f"the image encoding '{name}' cannot be read; use RGB, mono, Bayer, YUV 4:2:2 or NV12")
        samples = _rows(message, encoding)
        if encoding.sample_bytes == 2:
            samples = self._to_8_bits(np.ascontiguousarray(samples).view(">u2" if message.is_bigendian else "<u2"))
        samples = samples.reshape(-1, message.width, encoding.channels)
        if encoding.conversion is None:
            return samples
        try:
            return cast(NDArray[np.uint8], cv2.cvtColor(samples, encoding.conversion))
        except cv2.error:
            raise InputError(f"{message.width}x{message.height} is not a size that {name} allows") from None

    def _to_8_bits(self, samples: NDArray[np.uint16]) -> NDArray[np.uint8]:
        self._brightest = max(self._brightest, int(samples.max()))
        bits = next(bits for bits in SENSOR_BITS if self._brightest < 2**bits)
        return (samples >> (bits - 8)).astype(np.uint8)


def _rows(message: Any, encoding: Encoding) -> NDArray[np.uint8]:
    """The message's bytes by row, without the rows' padding."""
    data = np.frombuffer(message.data, np.uint8)
    rows, row_bytes = message.height, message.width * encoding.channels * encoding.sample_bytes
    step = message.step or row_bytes
    if encoding.chroma_plane:
        rows = rows * 3 // 2
        if data.size == rows * row_bytes:  # some drivers count the colours into `step`
            step = row_bytes
    if not rows or not row_bytes or step < row_bytes or data.size < rows * step:
        size = f"{message.width}x{message.height}"
        raise InputError(f"a {size} {message.encoding} frame with step {step} has {data.size} bytes")
    return data[: rows * step].reshape(rows, step)[:, :row_bytes]
