"""Microphones and loudspeakers, through PortAudio."""

import queue
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Literal

import numpy as np

from procagent_agent.wording.phrases import any_of
from procagent_runtime.errors import InputError
from procagent_runtime.language import sentence

from .audio import RATE, Resampler, Samples, in_frames
from .streams import LATENCY_S, Unavailable

Kind = Literal["input", "output"]
STALL_S = 3.0


class Microphone:
    """An input device, by number or name, as a source. An empty name is the default device."""

    def __init__(self, name: str) -> None:
        self._blocks: queue.SimpleQueue[tuple[float, Samples]] = queue.SimpleQueue()
        with _portaudio("input") as sounddevice:
            device = _find(sounddevice, name, "input")
            self._stream = sounddevice.InputStream(
                device=device["index"], channels=1, dtype="float32", latency=LATENCY_S / 2, callback=self._on_block
            )

    def frames(self) -> Iterator[tuple[float, Samples]]:
        return in_frames(self._resampled())

    def _resampled(self) -> Iterator[tuple[float, Samples]]:
        resampler = Resampler(round(self._stream.samplerate), RATE)
        with _portaudio("input"):
            self._stream.start()
        try:
            while True:
                end_s, block = self._blocks.get(timeout=STALL_S)
                yield end_s, resampler(block)
        except queue.Empty:
            raise Unavailable(sentence("sound_devices.microphone_stopped")) from None
        finally:
            # Left open, it would call into freed memory. Closing a lost device may never return.
            threading.Thread(target=self._stream.close, daemon=True).start()

    def _on_block(self, block: Samples, *_: object) -> None:
        self._blocks.put((time.time(), block[:, 0].copy()))


class Loudspeaker:
    """An output device, by number or name, as a sink. An empty name is the default device."""

    def __init__(self, name: str) -> None:
        with _portaudio("output") as sounddevice:
            device = _find(sounddevice, name, "output")
            self._stream = sounddevice.OutputStream(
                device=device["index"], channels=1, dtype="float32", latency=LATENCY_S
            )
            self._stream.start()
        self.rate = round(self._stream.samplerate)

    def write(self, samples: Samples) -> float:
        with _portaudio("output"):
            self._stream.write(np.ascontiguousarray(samples))
        return time.time() + float(self._stream.latency)


def require_device(name: str, kind: Kind) -> None:
    """Raises InputError unless there is such a device."""
    try:
        with _portaudio(kind) as sounddevice:
            _find(sounddevice, name, kind)
    except Unavailable as error:
        raise InputError(str(error)[0].lower() + str(error)[1:]) from None


@contextmanager
def _portaudio(kind: Kind) -> Iterator[Any]:
    """The sounddevice module, with its failures raised as Unavailable."""
    try:
        import sounddevice
    except OSError:
        raise Unavailable(sentence("sound_devices.needs_portaudio", device=_noun(kind))) from None
    try:
        yield sounddevice
    except sounddevice.PortAudioError as error:
        raise Unavailable(sentence("sound_devices.broken", device=_noun(kind), error=error.args[0])) from None


def _find(sounddevice: Any, name: str, kind: Kind) -> Any:
    try:
        return sounddevice.query_devices(int(name) if name.isdecimal() else name or None, kind)
    except (ValueError, sounddevice.PortAudioError):
        found = [f"{d['index']} ({d['name']})" for d in sounddevice.query_devices() if d[f"max_{kind}_channels"]]
        problem = sentence("sound_devices.no_match" if name else "sound_devices.absent", device=_noun(kind), name=name)
        if found:
            problem = sentence("sound_devices.with_choices", problem=problem, choices=any_of(found, most=len(found)))
        raise Unavailable(problem) from None


def _noun(kind: Kind) -> str:
    return sentence("sound_devices.microphone") if kind == "input" else sentence("sound_devices.loudspeaker")
