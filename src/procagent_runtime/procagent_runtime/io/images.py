"""Decodes, scales and encodes images. Every image in ProcAgent is 8-bit RGB."""

import base64
import io
import math
import warnings
from pathlib import Path
from typing import Any, cast

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from procagent_runtime.errors import InputError

from .raw_images import RawDecoder
from .text import read_bytes

Pixels = NDArray[np.uint8]
MOST_PIXELS = 70_000_000
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)  # ours is the lower limit


def decode_image(message: Any, raw_decoder: RawDecoder | None = None) -> Pixels:
    """The pixels of anything with the fields of sensor_msgs/Image or CompressedImage, from any driver or bag.

    Give the frames of one source the same `raw_decoder`.
    """
    if hasattr(message, "encoding"):
        return (raw_decoder or RawDecoder()).decode(message)
    # Drivers often mislabel the format, so the content decides.
    decoded = _decompress(np.frombuffer(message.data, np.uint8))
    if decoded is None:
        raise InputError(f"a compressed frame labelled '{message.format}' is neither JPEG nor PNG")
    return decoded


def resize(pixels: Pixels, width: int, height: int) -> Pixels:
    method = cv2.INTER_AREA if width <= pixels.shape[1] else cv2.INTER_CUBIC
    return cast(Pixels, cv2.resize(pixels, (width, height), interpolation=method))


def size_within(width: int, height: int, side: int) -> tuple[int, int]:
    """The size scaled down, never up, so that the longer side is at most `side`."""
    scale = min(1.0, side / max(height, width))
    return max(1, round(width * scale)), max(1, round(height * scale))


def fit_within(pixels: Pixels, side: int) -> Pixels:
    """The image scaled down, never up, so that the longer side is at most `side`."""
    height, width = pixels.shape[:2]
    return pixels if max(height, width) <= side else resize(pixels, *size_within(width, height, side))


def encode_png(pixels: Pixels) -> bytes:
    return bytes(cv2.imencode(".png", cv2.cvtColor(pixels, cv2.COLOR_RGB2BGR))[1])


def encode_jpeg(pixels: Pixels, quality: int = 90) -> bytes:
    return bytes(cv2.imencode(".jpg", cv2.cvtColor(pixels, cv2.COLOR_RGB2BGR), [cv2.IMWRITE_JPEG_QUALITY, quality])[1])


def data_url(jpeg: bytes) -> str:
    return f"data:image/jpeg;base64,{base64.b64encode(jpeg).decode()}"


def read_image(path: Path) -> Pixels:
    data = read_bytes(path)
    try:
        return image_of(data)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def image_of(data: bytes) -> Pixels:
    if (pixels := _decompress(np.frombuffer(data, np.uint8))) is None:
        raise InputError("this is not an image that can be read; use JPEG or PNG")
    return pixels


def _decompress(data: NDArray[np.uint8]) -> Pixels | None:
    try:
        pixels = math.prod(Image.open(io.BytesIO(data.tobytes())).size)  # from its header alone
    except Image.DecompressionBombError:
        pixels = MOST_PIXELS + 1
    except (OSError, ValueError):
        return None
    if pixels > MOST_PIXELS:
        raise InputError(f"this picture has more than {MOST_PIXELS // 10**6} million pixels")
    decoded = cv2.imdecode(data, cv2.IMREAD_COLOR)
    return None if decoded is None else cast(Pixels, cv2.cvtColor(decoded, cv2.COLOR_BGR2RGB))
