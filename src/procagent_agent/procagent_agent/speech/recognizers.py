"""Speech to text."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from procagent_agent.wording.words import words_in
from procagent_runtime.host.paths import has_gpu
from procagent_runtime.language import word_table
from procagent_runtime.models.hardware import CPU, GPU, is_out_of_memory, warn_of_cpu
from procagent_runtime.models.profiles import ListenerSettings
from procagent_runtime.models.store import ensure, loading

from .audio import RATE, Samples, to_pcm

MOST_TOKENS = 64
VOCABULARY_CHARACTERS = 160
NO_SPEECH, UNLIKELY = 0.6, -1.0  # Whisper's own thresholds
UNSURE_WORD = 0.6
# Whisper pads every sound to 30 s, and encoding that silence is most of its time. In a short window it hears a sentence
# about as well, but stammers over a single word, which is seldom longer than the first of these.
SENTENCE_S = (1.0, 6.0)
SHORT_WINDOW_FRAMES = 800  # 8 s
TOKENS_A_SECOND = 8  # more than anyone says, so that a stammer ends soon
SURE = -0.3  # the mean log probability from which a short window's transcript stands
VARIED = 0.7  # the least share of its words that differ
WHOLE_SENTENCE = re.compile(r"(.*\w[.?!])\W*")  # a short window may add stray marks


@dataclass(frozen=True)
class Transcript:
    """The words of one utterance, and whether the recognizer was unsure of them."""

    text: str
    indistinct: bool = False


class Recognizer(Protocol):
    """A speech-to-text engine."""

    device: str  # where it runs, in words

    def recognise(self, samples: Samples, vocabulary: str = "") -> Transcript:
        """Transcribes one utterance. `vocabulary` holds words that are likely to come up."""


def vocabulary_of(titles: Sequence[str], wake_word: str = "") -> str:
    """The wake word and the steps' titles, as a hint for the recognizer."""
    phrases = filter(None, (wake_word, *titles))
    return " ".join(f"{phrase[:1].upper()}{phrase[1:]}." for phrase in phrases)[:VOCABULARY_CHARACTERS]


def open_recognizer(settings: ListenerSettings, quick: bool = False) -> Recognizer:
    """The profile's recognizer. `quick` is for when someone waits for each utterance."""
    if settings.model.engine == "vosk":
        return Vosk(settings)
    return QuickWhisper(settings) if quick and settings.short_window else Whisper(settings)


class Whisper:
    """faster-whisper, on the GPU where that works."""

    def __init__(self, settings: ListenerSettings) -> None:
        from faster_whisper import WhisperModel

        folder = ensure(settings.model)
        if has_gpu():
            # CTranslate2 may be built without CUDA, or lack its libraries, which shows only once it computes.
            try:
                self._model, self.device = WhisperModel(str(folder), device="cuda"), GPU
                self.recognise(np.zeros(RATE, np.float32))
                return
            except (RuntimeError, ValueError) as error:
                cause = str(error).partition("\n")[0]
                reason = "the GPU is out of memory" if is_out_of_memory(error) else f"CTranslate2 says: {cause}"
                warn_of_cpu(settings.model.name, reason)
        self.device = CPU
        with loading(settings.model):
            self._model = WhisperModel(str(folder), device="cpu", compute_type="int8", cpu_threads=settings.threads)

    def recognise(self, samples: Samples, vocabulary: str = "") -> Transcript:
        segments = self._transcribe(samples, vocabulary, MOST_TOKENS)
        unsure = any(
            s.no_speech_prob > NO_SPEECH or s.avg_logprob < UNLIKELY or s.compression_ratio > 2.4 for s in segments
        )
        return Transcript("".join(segment.text for segment in segments).strip(), unsure)

    def _transcribe(self, samples: Samples, vocabulary: str, most_tokens: int) -> list[Any]:
        found, _ = self._model.transcribe(
            samples,
            language=word_table("grammar.recognizer")["language"],
            beam_size=1,
            temperature=0.0,
            without_timestamps=True,
            initial_prompt=vocabulary or None,
            max_new_tokens=most_tokens,
        )
        return list(found)


class QuickWhisper(Whisper):
    """Whisper that first tries a sentence in a short window, and uses its whole one unless that leaves no doubt."""

    def __init__(self, settings: ListenerSettings) -> None:
        super().__init__(settings)
        self._in_a_short_window(np.zeros(2 * RATE, np.float32), "")  # the first call is the slowest

    def recognise(self, samples: Samples, vocabulary: str = "") -> Transcript:
        return self._in_a_short_window(samples, vocabulary) or super().recognise(samples, vocabulary)

    def _in_a_short_window(self, samples: Samples, vocabulary: str) -> Transcript | None:
        length_s = len(samples) / RATE
        if self.device == GPU or not SENTENCE_S[0] < length_s <= SENTENCE_S[1]:
            return None
        # faster-whisper has no setting for this: it pads the features, and then hands them to its `encode`.
        encode = self._model.encode
        self._model.encode = lambda features: encode(features[..., :SHORT_WINDOW_FRAMES])
        try:
            segments = self._transcribe(samples, vocabulary, round(TOKENS_A_SECOND * length_s))
        finally:
            self._model.encode = encode
        if len(segments) != 1 or segments[0].avg_logprob < SURE or segments[0].no_speech_prob > NO_SPEECH:
            return None
        whole, words = WHOLE_SENTENCE.fullmatch(segments[0].text.strip()), words_in(segments[0].text)
        if not whole or len(set(words)) < max(2, VARIED * len(words)):
            return None
        return Transcript(whole[1])


class Vosk:
    """Vosk, which takes no vocabulary."""

    device = CPU

    def __init__(self, settings: ListenerSettings) -> None:
        import vosk

        folder = ensure(settings.model)
        vosk.SetLogLevel(-1)
        with loading(settings.model):
            self._recognizer = vosk.KaldiRecognizer(vosk.Model(str(folder)), RATE)
        self._recognizer.SetWords(True)

    def recognise(self, samples: Samples, vocabulary: str = "") -> Transcript:
        self._recognizer.AcceptWaveform(to_pcm(samples))
        result = json.loads(self._recognizer.FinalResult())
        confidences = [word["conf"] for word in result.get("result", ())]
        return Transcript(result["text"], bool(confidences and np.mean(confidences) < UNSURE_WORD))
