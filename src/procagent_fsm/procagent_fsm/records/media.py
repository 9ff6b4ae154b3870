"""Writes a run's pictures and sound, in files that can be read up to their last second if the writer is killed."""

from fractions import Fraction
from pathlib import Path

import av
import numpy as np

from procagent_runtime.io.images import Pixels, resize

MILLISECOND = Fraction(1, 1000)
OPUS_RATE = 16000


class PictureWriter:
    """An H.264 video whose times count from the stamp of its first frame."""

    def __init__(self, path: Path, first_s: float, first: Pixels) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        options = {"movflags": "empty_moov+default_base_moof", "frag_duration": "1000000", "flush_packets": "1"}
        self._file = av.open(str(path), "w", "mp4", options)
        tuning = {"preset": "veryfast", "tune": "zerolatency", "crf": "22", "g": "30", "threads": "1"}
        self._stream = self._file.add_stream("h264", rate=10, options=tuning)
        self._stream.height, self._stream.width = (max(2, side - side % 2) for side in first.shape[:2])
        self._stream.pix_fmt, self._stream.codec_context.time_base = "yuv420p", MILLISECOND
        self._first_s, self._last_ms = first_s, -1

    def add(self, stamp_s: float, pixels: Pixels) -> None:
        """A frame that is no later than the last is left out."""
        if (at_ms := round(1000 * (stamp_s - self._first_s))) > self._last_ms:
            frame = av.VideoFrame.from_ndarray(resize(pixels, self._stream.width, self._stream.height), format="rgb24")
            frame.pts, frame.time_base, self._last_ms = at_ms, MILLISECOND, at_ms
            self._file.mux(self._stream.encode(frame))

    def close(self) -> None:
        with self._file:
            self._file.mux(self._stream.encode(None))


class SoundWriter:
    """An Ogg Opus file of what the microphone hears."""

    def __init__(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        self._file = av.open(str(path), "w", "ogg", {"flush_packets": "1"})
        self._stream = self._file.add_stream("libopus", rate=OPUS_RATE, layout="mono")
        self._stream.bit_rate = 24000

    def add(self, pcm: bytes, rate_hz: int) -> None:
        frame = av.AudioFrame.from_ndarray(np.frombuffer(pcm, np.int16)[None], format="s16", layout="mono")
        frame.sample_rate = rate_hz
        self._file.mux(self._stream.encode(frame))

    def close(self) -> None:
        with self._file:
            self._file.mux(self._stream.encode(None))
