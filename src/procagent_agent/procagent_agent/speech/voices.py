"""Text to speech."""

import json
import os
import re
from typing import Protocol

import numpy as np

from procagent_runtime.models.catalog import ModelSpec
from procagent_runtime.models.onnx_session import open_session
from procagent_runtime.models.store import ensure, loading

from .audio import Samples, silence

MOST_THREADS = 4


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
        from piper import PiperConfig, PiperVoice

        weights = ensure(spec) / spec.file(".onnx")
        with loading(spec):
            # PiperVoice.load takes no number of threads.
            session = open_session(weights, min(MOST_THREADS, len(os.sched_getaffinity(0))))
            config = PiperConfig.from_dict(json.loads(weights.with_suffix(".onnx.json").read_bytes()))
            self._voice = PiperVoice(session=session, config=config)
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
