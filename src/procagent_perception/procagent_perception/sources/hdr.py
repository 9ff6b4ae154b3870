"""Turns a phone's HDR frames into ordinary ones. Taken as they are, they would be pale and grey.

PyAV's FFmpeg has no filter for this. The curves are those of ITU-R BT.2100, with white where BT.2408 puts it.
"""

from functools import cache

import av
import numpy as np
from numpy.typing import NDArray

from procagent_runtime.io.images import Pixels

PQ, HLG = TRANSFERS = (16, 18)  # as FFmpeg numbers them
WHITE_NITS, GAMMA, KNEE, LEVELS = 203.0, 2.4, 0.8, 1024
BT2020_TO_BT709 = np.array(
    [[1.6605, -0.5876, -0.0728], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1187]], np.float32
)
LUMINANCE = np.array([0.2627, 0.6780, 0.0593], np.float32)


def tone_mapped(frame: av.VideoFrame, width: int, height: int) -> Pixels:
    signal = frame.to_ndarray(width=width, height=height, format="rgb48le", interpolation="AREA", threads=1)
    light = _light(frame.color_trc)[np.asarray(signal, np.uint16) >> 6]
    if frame.color_trc == HLG:  # it is of the scene, and a display of 1,000 nits would show it so
        light *= 1000 / WHITE_NITS * (light @ LUMINANCE)[..., None] ** 0.2
    light = np.maximum(light @ BT2020_TO_BT709.T, 0)
    # What is brighter than white is pressed into the last of the range.
    light = np.where(light > KNEE, KNEE + (1 - KNEE) * np.tanh((light - KNEE) / (1 - KNEE)), light)
    return np.asarray(255 * light ** (1 / GAMMA) + 0.5, np.uint8)


@cache
def _light(transfer: int) -> NDArray[np.float32]:
    """For each level of the signal: for PQ, the light as a share of white; for HLG, that of the scene."""
    signal = np.linspace(0, 1, LEVELS)
    if transfer == HLG:
        light = np.where(signal <= 0.5, signal**2 / 3, (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12)
    else:
        root = signal ** (1 / 78.84375)
        share = (np.maximum(root - 0.8359375, 0) / (18.8515625 - 18.6875 * root)) ** (1 / 0.1593017578125)
        light = share * 10000 / WHITE_NITS
    return light.astype(np.float32)
