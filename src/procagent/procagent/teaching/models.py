"""The models that teaching uses. Each loads when first needed, and whatever it works out is remembered."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from procagent.jobs.cache import Memo, fingerprint
from procagent.jobs.progress import note, progress
from procagent.offline.inputs import recorded_frames
from procagent.training.shots import training_encoder
from procagent_agent.models.embedding import Embedder
from procagent_agent.speech.audio import RATE
from procagent_agent.speech.recognizers import Recognizer, open_recognizer
from procagent_agent.speech.sound_files import read_sound
from procagent_perception.encoders.loading import ImageEncoder
from procagent_perception.encoders.vectors import Vectors
from procagent_perception.frames import Thinner
from procagent_perception.sources.source import Source
from procagent_perception.verifier.vision_language import Verifier
from procagent_runtime.io.images import Pixels
from procagent_runtime.language import prompt, word_pattern
from procagent_runtime.models.chat.loading import open_chat
from procagent_runtime.models.chat.model import ChatModel, Turn
from procagent_runtime.models.profiles import Profile

from .findings import Remark, Take

FPS = 2
PAUSE_MS, LONGEST_REMARK_S = 500, 15


@dataclass(frozen=True)
class EmbeddedTake:
    """A take as one vector for each sampled frame. Its mean is taken off, which leaves the action and not the room."""

    times_s: Vectors
    vectors: Vectors

    def between(self, start_s: float, end_s: float) -> Vectors | None:
        """The mean vector of that stretch, if it holds a frame."""
        rows = self.vectors[(start_s <= self.times_s) & (self.times_s < end_s)]
        return np.asarray(rows.mean(axis=0)) if len(rows) else None


class TeachingModels(ExitStack):
    """The encoder, speech recognizer, namer, validator and writer. Leaving the `with` block closes them."""

    def __init__(self, profile: Profile, memo: Memo) -> None:
        super().__init__()
        self._profile, self._memo = profile, memo

    def embed_take(self, name: str, source: Source) -> EmbeddedTake:
        def encode() -> Vectors:
            count = sum(1 for _ in self._sampled(source))
            frames = progress(self._sampled(source), f"watching {name}", count)
            return np.array([[t_s, *self._encoder.embed([pixels])[0]] for t_s, pixels in frames], np.float32)

        rows = self._memo.array(("film", fingerprint(source), self._profile.proposer, self._profile.camera), encode)
        return EmbeddedTake(rows[:, 0], rows[:, 1:] - rows[:, 1:].mean(axis=0))

    def narrated(self, takes: Sequence[Take]) -> list[Take]:
        """The takes, each with what is said in its sound track if it came with no narration."""
        for source in (take.source for take in takes if take.source):
            source.probe(self._profile.camera.width)
        note(f"finding the steps of {len(takes)} {'takes' if len(takes) > 1 else 'take'}")
        return [
            replace(take, narration=self.listen(take.name, take.source))
            if take.source and take.narration is None
            else take
            for take in takes
        ]

    def listen(self, name: str, source: Source) -> tuple[Remark, ...]:
        """The narration in a video's sound track."""

        def transcribe() -> list[tuple[float, float, str]]:
            samples = read_sound(Path(source.video))
            if not len(samples):
                return []
            from faster_whisper.vad import VadOptions, get_speech_timestamps

            options = VadOptions(
                min_silence_duration_ms=PAUSE_MS, max_speech_duration_s=LONGEST_REMARK_S, speech_pad_ms=200
            )
            spans = [(span["start"], span["end"]) for span in get_speech_timestamps(samples, options)]
            heard = (
                (a, b, self._recognizer.recognise(samples[a:b]))
                for a, b in progress(spans, f"listening to {name}", len(spans))
            )
            return [(a / RATE, b / RATE, said.text) for a, b, said in heard if said.text and not said.indistinct]

        rows = (
            self._memo.data(("speech", fingerprint(source), self._profile.listener.model), transcribe)
            if source.video
            else []
        )
        return tuple(Remark(*row) for row in rows)

    def meanings(self, texts: Sequence[str]) -> Vectors:
        """A sentence embedding for each text."""
        return self._embedder.embed(texts)

    def name(self, source: Source, t_s: float) -> str:
        """What the vision model says is being done at that time."""

        def look() -> str:
            [frame] = self.frames(source, [t_s])
            seen = self._namer.describe(frame, prompt("name_action"), "")
            if word_pattern("visual_answers.no_action").search(seen):
                seen = self._namer.describe(frame, prompt("name_scene"), "")
            return word_pattern("visual_answers.preamble").sub("", seen)

        return self._memo.data(("name", fingerprint(source), t_s, self._profile.teach.namer), look)

    def fits(self, source: Source, start_s: float, end_s: float, looks_like: str) -> float:
        """The validator's probability that the stretch shows what is described."""

        def look() -> float:
            times = [start_s + share * (end_s - start_s) for share in (0.3, 0.5, 0.7)]
            return self._validator.verify(self.frames(source, times), looks_like)

        return self._memo.data(
            ("fits", fingerprint(source), start_s, end_s, looks_like, self._profile.teach.validator), look
        )

    def reword(self, text: str) -> str:
        """The text as an instruction, by the writer model."""

        def write() -> str:
            examples = (line.split(" => ") for line in prompt("reword_examples").splitlines())
            shots = [turn for said, done in examples for turn in (Turn("user", said), Turn("assistant", done))]
            return "".join(self._writer.stream([Turn("system", prompt("reword")), *shots, Turn("user", text)], 24))

        return self._memo.data(("reword", text, self._profile.teach.writer), write)

    def frames(self, source: Source, times_s: Sequence[float]) -> list[Pixels]:
        """The first frame at or after each of these rising times, or else the last."""
        found: list[Pixels] = []
        for frame in recorded_frames(source, self._profile):
            found += [frame.pixels] * sum(t_s <= frame.t_s for t_s in times_s[len(found) :])
            if len(found) == len(times_s):
                break
        return found + [frame.pixels] * (len(times_s) - len(found))

    def _sampled(self, source: Source) -> Iterator[tuple[float, Pixels]]:
        thinner = Thinner(FPS)
        return (
            (frame.t_s, frame.pixels) for frame in recorded_frames(source, self._profile) if thinner.admits(frame.t_s)
        )

    @cached_property
    def _encoder(self) -> ImageEncoder:
        return training_encoder(self._profile)

    @cached_property
    def _embedder(self) -> Embedder:
        return Embedder(self._profile.agent.embedder)

    @cached_property
    def _recognizer(self) -> Recognizer:
        return open_recognizer(self._profile.listener)

    @cached_property
    def _namer(self) -> Verifier:
        # Nobody waits for a name, and it stays in the task.
        return self.enter_context(closing(Verifier(self._profile.teach.namer.with_stock_encoder())))

    @cached_property
    def _validator(self) -> Verifier:
        if self._profile.teach.validator == self._profile.teach.namer:
            return self._namer
        return self.enter_context(closing(Verifier(self._profile.teach.validator)))

    @cached_property
    def _writer(self) -> ChatModel:
        return self.enter_context(closing(open_chat(self._profile.teach.writer)))
