"""Text to speech."""

import re
from typing import Protocol

import numpy as np

from procagent_runtime.models.catalog import ModelSpec
from procagent_runtime.models.store import ensure, loading

from .audio import Samples, silence


class Voice(Protocol):
    """A text-to-speech engine."""

    rate: int

    def say(self, text: str) -> Samples: ...


def open_voice(spec: ModelSpec) -> Voice:
    return Coqui(spec) if spec.engine == "coqui" else Piper(spec)


def pronounceable(text: str) -> str:
    """A text with its brackets turned into pauses. To Piper, square ones would hold phonemes."""
    text = re.sub(r"\s*[()\[\]]+\s*", ", ", text)
    return re.sub(r", (?=[.,!?]|$)", "", text).strip(", ")


class Piper:
    """A Piper voice."""

    def __init__(self, spec: ModelSpec) -> None:
        from piper import PiperVoice

        folder = ensure(spec)
        with loading(spec):
            self._voice = PiperVoice.load(folder / spec.file(".onnx"))
        self.rate = int(self._voice.config.sample_rate)

    def say(self, text: str) -> Samples:
        chunks = self._voice.synthesize(pronounceable(text))
        return np.concatenate([silence(0), *(chunk.audio_float_array for chunk in chunks)], dtype=np.float32)


class Coqui:
    """A Coqui TTS voice."""

    def __init__(self, spec: ModelSpec) -> None:
        from TTS.utils.synthesizer import Synthesizer

        folder = ensure(spec)
        with loading(spec):
            self._synthesizer = Synthesizer(
                tts_checkpoint=folder / spec.file(".pth"), tts_config_path=folder / spec.file(".json")
            )
        self.rate = int(self._synthesizer.output_sample_rate)

    def say(self, text: str) -> Samples:
        return np.asarray(self._synthesizer.tts(pronounceable(text), split_sentences=False), np.float32)
