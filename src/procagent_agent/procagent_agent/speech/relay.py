"""A browser's microphone and loudspeaker, which are reached in blocks of 16-bit PCM."""

import queue
import time
from collections.abc import Callable, Iterator
from contextlib import suppress

import numpy as np

from .audio import FRAME, RATE, Resampler, Samples, in_frames, silence, to_pcm
from .streams import Pace

GAP_S = 0.5
MOST_BLOCKS = 200
LOWEST_HZ, HIGHEST_HZ = 8000, 192_000
BLOCK_S = 0.1
DELAY_S = 0.3  # a block is filled, sent, and buffered by the page before it sounds


class RelayedSource:
    """A source that is fed blocks. While none comes it gives silence, so that a cut-off utterance still ends."""

    def __init__(self) -> None:
        self._blocks: queue.Queue[tuple[float, bytes, int]] = queue.Queue(MOST_BLOCKS)

    def add(self, pcm: bytes, rate_hz: int) -> None:
        if pcm and LOWEST_HZ <= rate_hz <= HIGHEST_HZ:
            with suppress(queue.Full):
                self._blocks.put_nowait((time.time(), pcm, rate_hz))

    def frames(self) -> Iterator[tuple[float, Samples]]:
        return in_frames(self._resampled())

    def _resampled(self) -> Iterator[tuple[float, Samples]]:
        from_hz, resampler = RATE, Resampler(RATE, RATE)
        while True:
            try:
                end_s, pcm, rate_hz = self._blocks.get(timeout=GAP_S)
            except queue.Empty:
                yield time.time(), silence(round(GAP_S * RATE / FRAME) * FRAME)
                continue
            if rate_hz != from_hz:
                from_hz, resampler = rate_hz, Resampler(rate_hz, RATE)
            yield end_s, resampler((np.frombuffer(pcm, "<i2") / 32768).astype(np.float32))


class RelayedSink:
    """A sink that sends its sound on in blocks. Silence is not sent."""

    rate = 22050

    def __init__(self, send: Callable[[bytes, int], object]) -> None:
        self._send, self._pace, self._pending = send, Pace(self.rate), silence(0)

    def write(self, samples: Samples) -> float:
        end_s = self._pace.wait(len(samples))
        self._pending = np.concatenate([self._pending, samples])
        if len(self._pending) >= BLOCK_S * self.rate:
            block, self._pending = self._pending, silence(0)
            if block.any():
                self._send(to_pcm(block), self.rate)
        return end_s + DELAY_S
