"""Microphones and loudspeakers, and the WAV files that can stand in for them."""

import queue
import threading
import time
import wave
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Protocol

import av
import numpy as np
from numpy.typing import NDArray

from procagent_runtime.errors import InputError
from procagent_runtime.io.media import open_media
from procagent_runtime.io.text import listed
from procagent_runtime.vocabulary import BROWSER

Samples = NDArray[np.float32]  # mono, from -1 to 1
RATE = 16000  # what the recognizers take
FRAME = 512
FRAME_S = FRAME / RATE
STALL_S = 3.0
LATENCY_S = 0.06
NO_SOUND = "this is not a sound file"


class Unavailable(Exception):
    """There is no such device, or it has stopped working. The graph goes on in text."""


class Source(Protocol):
    def frames(self) -> Iterator[tuple[float, Samples]]:
        """FRAME samples at RATE, as they come, each with the wall-clock time of its end."""


class Sink(Protocol):
    rate: int

    def write(self, samples: Samples) -> float:
        """Blocks so as to keep pace. Returns the wall-clock time at which the last sample will have sounded."""


def is_file(name: str) -> bool:
    return name.lower().endswith(".wav")


def open_source(name: str) -> Source:
    return WavSource(Path(name)) if is_file(name) else Microphone(name)


def open_sink(name: str) -> Sink:
    return WavSink(Path(name)) if is_file(name) else Loudspeaker(name)


def check_source(name: str) -> None:
    """What was asked for by name must be there. Only the default may be absent."""
    if is_file(name):
        WavSource(Path(name))
    elif name not in ("", BROWSER):
        _require(name, "input")


def check_sink(name: str) -> None:
    if is_file(name):
        if Path(name).exists():
            raise InputError(f"{name}: this file exists; name a new one for the agent's speech")
        if not Path(name).parent.is_dir():
            raise InputError(f"{name}: there is no such folder")
    elif name not in ("", BROWSER):
        _require(name, "output")


class Resampler:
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
    """Blocks of any length at RATE as frames. Each comes with the time of its end."""
    pending = silence(0)
    for end_s, block in blocks:
        pending = np.concatenate([pending, block])
        while len(pending) >= FRAME:
            frame, pending = pending[:FRAME], pending[FRAME:]
            yield end_s - len(pending) / RATE, frame


def to_pcm(samples: Samples) -> bytes:
    return (np.clip(samples, -1, 1) * 32767).astype("<i2").tobytes()


def read_sound(path: Path) -> Samples:
    """A recording's whole sound track at RATE; empty if it has none."""
    parts = [silence(0)]
    with suppress(av.FFmpegError, InputError), open_media(path, NO_SOUND) as container:
        resampler = av.AudioResampler("flt", "mono", RATE)
        for frame in container.decode(audio=0) if container.streams.audio else ():
            parts += [np.asarray(out.to_ndarray()[0], np.float32) for out in resampler.resample(frame)]
    return np.concatenate(parts)


class Microphone:
    def __init__(self, name: str) -> None:
        self._blocks: queue.SimpleQueue[tuple[float, Samples]] = queue.SimpleQueue()
        with _device("microphone") as sounddevice:
            device = _find(sounddevice, name, "input")
            self._stream = sounddevice.InputStream(
                device=device["index"], channels=1, dtype="float32", latency=LATENCY_S / 2, callback=self._on_block
            )

    def frames(self) -> Iterator[tuple[float, Samples]]:
        return in_frames(self._resampled())

    def _resampled(self) -> Iterator[tuple[float, Samples]]:
        resampler = Resampler(round(self._stream.samplerate), RATE)
        with _device("microphone"):
            self._stream.start()
        try:
            while True:
                end_s, block = self._blocks.get(timeout=STALL_S)
                yield end_s, resampler(block)
        except queue.Empty:
            raise Unavailable("The microphone has stopped") from None
        finally:
            # Left open, it would call into freed memory. Closing a lost device may never return.
            threading.Thread(target=self._stream.close, daemon=True).start()

    def _on_block(self, block: Samples, *_: object) -> None:
        self._blocks.put((time.time(), block[:, 0].copy()))


class Loudspeaker:
    def __init__(self, name: str) -> None:
        with _device("loudspeaker") as sounddevice:
            device = _find(sounddevice, name, "output")
            self._stream = sounddevice.OutputStream(
                device=device["index"], channels=1, dtype="float32", latency=LATENCY_S
            )
            self._stream.start()
        self.rate = round(self._stream.samplerate)

    def write(self, samples: Samples) -> float:
        with _device("loudspeaker"):
            self._stream.write(np.ascontiguousarray(samples))
        return time.time() + float(self._stream.latency)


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
            yield _on_the_wall(end_s), frame

    def _decode(self) -> Iterator[Samples]:
        resampler = av.AudioResampler("flt", "mono", RATE, frame_size=FRAME)
        try:
            for frame in self._container.decode(audio=0):
                yield from (np.asarray(out.to_ndarray()[0], np.float32) for out in resampler.resample(frame))
        except av.FFmpegError:
            pass  # a file that is cut short gives what is whole
        while True:
            yield silence(FRAME)


class Pace:
    """Holds a sink that has no device to real time."""

    def __init__(self, rate: int) -> None:
        self._rate, self._end_s = rate, 0.0

    def wait(self, count: int) -> float:
        """Until what came before has sounded. Returns when that many more samples will have."""
        time.sleep(max(0.0, self._end_s - time.monotonic()))
        self._end_s = max(self._end_s, time.monotonic() - LATENCY_S) + count / self._rate
        return _on_the_wall(self._end_s)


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
            raise Unavailable(f"The speech cannot be written ({error.strerror})") from None
        return end_s


def _on_the_wall(monotonic_s: float) -> float:
    """Pace is kept on the monotonic clock, since the wall clock may be set at any time."""
    return monotonic_s + time.time() - time.monotonic()


@contextmanager
def _device(role: str) -> Iterator[Any]:
    try:
        import sounddevice
    except OSError:
        raise Unavailable(f"The {role} needs PortAudio (apt install libportaudio2)") from None
    try:
        yield sounddevice
    except sounddevice.PortAudioError as error:
        raise Unavailable(f"The {role} does not work ({error.args[0]})") from None


def _find(sounddevice: Any, name: str, kind: str) -> Any:
    role = "microphone" if kind == "input" else "loudspeaker"
    try:
        return sounddevice.query_devices(int(name) if name.isdecimal() else name or None, kind)
    except (ValueError, sounddevice.PortAudioError):
        found = [f"{d['index']} ({d['name']})" for d in sounddevice.query_devices() if d[f"max_{kind}_channels"]]
        choices = f"; the choices are {listed(found, 'or')}" if found else ""
        raise Unavailable(f"There is no {role}" + f" that '{name}' alone matches" * bool(name) + choices) from None


def _require(name: str, kind: str) -> None:
    try:
        with _device("microphone" if kind == "input" else "loudspeaker") as sounddevice:
            _find(sounddevice, name, kind)
    except Unavailable as error:
        raise InputError(str(error)[0].lower() + str(error)[1:]) from None
