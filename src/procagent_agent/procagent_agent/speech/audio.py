"""Sound as arrays of samples: resampling, frames and PCM."""

from collections.abc import Iterable, Iterator

import av
import numpy as np
from numpy.typing import NDArray

Samples = NDArray[np.float32]  # mono, from -1 to 1
RATE = 16000  # what the recognizers take
FRAME = 512
FRAME_S = FRAME / RATE


class Resampler:
    """Changes the rate of a stream, a block at a time."""

    def __init__(self, from_rate: int, to_rate: int) -> None:
        self._from_rate, self._resampler = from_rate, av.AudioResampler("flt", "mono", to_rate)

    def __call__(self, samples: Samples | None) -> Samples:
        """None flushes the last few samples."""
        frame = None
        if samples is not None:
            frame = av.AudioFrame.from_ndarray(np.ascontiguousarray(samples, np.float32)[None], "flt", "mono")
            frame.sample_rate = self._from_rate
        return np.concatenate([silence(0), *(out.to_ndarray()[0] for out in self._resampler.resample(frame))])


def resample(samples: Samples, from_rate: int, to_rate: int) -> Samples:
    if from_rate == to_rate or not len(samples):
        return samples
    resampler = Resampler(from_rate, to_rate)
    return np.concatenate([resampler(samples), resampler(None)])


def silence(count: int) -> Samples:
    return np.zeros(count, np.float32)


def in_frames(blocks: Iterable[tuple[float, Samples]]) -> Iterator[tuple[float, Samples]]:
    """Cuts blocks of any length at RATE into frames. Each comes with the time of its end."""
    pending = silence(0)
    for end_s, block in blocks:
        pending = np.concatenate([pending, block])
        while len(pending) >= FRAME:
            frame, pending = pending[:FRAME], pending[FRAME:]
            yield end_s - len(pending) / RATE, frame


def to_pcm(samples: Samples) -> bytes:
    return (np.clip(samples, -1, 1) * 32767).astype("<i2").tobytes()
