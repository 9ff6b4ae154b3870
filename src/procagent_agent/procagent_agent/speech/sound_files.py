"""WAV files that stand in for a microphone or a loudspeaker, and the sound tracks of recordings."""

import time
import wave
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import av
import numpy as np

from procagent_runtime.errors import InputError
from procagent_runtime.io.media import open_media
from procagent_runtime.language import sentence

from .audio import FRAME, FRAME_S, RATE, Samples, silence, to_pcm
from .streams import Pace, Unavailable, wall_time

NO_SOUND = "this is not a sound file"


def is_file(name: str) -> bool:
    """Whether the name of a microphone or a loudspeaker is that of a WAV file."""
    return name.lower().endswith(".wav")


def read_sound(path: Path) -> Samples:
    """A recording's whole sound track at RATE; empty if it has none."""
    parts = [silence(0)]
    with suppress(av.FFmpegError, InputError), open_media(path, NO_SOUND) as container:
        resampler = av.AudioResampler("flt", "mono", RATE)
        for frame in container.decode(audio=0) if container.streams.audio else ():
            parts += [np.asarray(out.to_ndarray()[0], np.float32) for out in resampler.resample(frame)]
    return np.concatenate(parts)


class WavSource:
    """A file at any rate and channel count, played in real time. Silence follows it."""

    def __init__(self, path: Path) -> None:
        self._container = open_media(path, NO_SOUND)
        if not self._container.streams.audio:
            raise InputError(f"{path}: this file has no sound")
        self.duration_s = (self._container.duration or 0) / av.time_base

    def frames(self) -> Iterator[tuple[float, Samples]]:
        end_s = time.monotonic()
        for frame in self._decode():
            end_s += FRAME_S
            time.sleep(max(0.0, end_s - time.monotonic()))
            yield wall_time(end_s), frame

    def _decode(self) -> Iterator[Samples]:
        resampler = av.AudioResampler("flt", "mono", RATE, frame_size=FRAME)
        try:
            for frame in self._container.decode(audio=0):
                yield from (np.asarray(out.to_ndarray()[0], np.float32) for out in resampler.resample(frame))
        except av.FFmpegError:
            pass  # a file that is cut short gives what is whole
        while True:
            yield silence(FRAME)


class WavSink:
    """Records in real time, silences included. The file is whole after every write."""

    rate = 22050

    def __init__(self, path: Path) -> None:
        try:
            self._file = path.open("xb", buffering=0)
        except OSError as error:
            raise InputError(f"{path}: {error.strerror}") from None
        self._wave = wave.Wave_write(self._file)
        self._wave.setparams((1, 2, self.rate, 0, "NONE", ""))
        self._pace = Pace(self.rate)

    def write(self, samples: Samples) -> float:
        end_s = self._pace.wait(len(samples))
        try:
            self._wave.writeframes(to_pcm(samples))
        except OSError as error:
            raise Unavailable(sentence("sound_devices.unwritable", error=error.strerror)) from None
        return end_s
