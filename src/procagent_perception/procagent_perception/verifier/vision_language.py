"""The questions that the vision-language model is asked."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from procagent_perception.frames import Stillness
from procagent_runtime.errors import ModelError
from procagent_runtime.io.images import Pixels, resize
from procagent_runtime.io.sentence_splitter import sentences
from procagent_runtime.language import prompt
from procagent_runtime.models.chat.loading import open_chat
from procagent_runtime.models.chat.model import ChatModel, Turn
from procagent_runtime.models.profiles import VerifierSettings

from . import answers

if TYPE_CHECKING:
    from .displays import DisplayReader

MOSAIC_PX = 512
READ_TOKENS = 48


class Verifier:
    """Asks the vision-language model to verify a step, describe the scene or read something in it."""

    def __init__(self, settings: VerifierSettings, model: ChatModel | None = None) -> None:
        self._settings = settings
        self._model = model or open_chat(settings)
        self._last_read: tuple[object, str] = (None, "")
        self._stillness = Stillness()

    def verify(self, frames: Sequence[Pixels], looks_like: str) -> float:
        """The probability that one frame, or three with the oldest first, show what is described."""
        images = (mosaic(frames),) if self._settings.mosaic and len(frames) > 1 else tuple(frames)
        images = (*images[:-1], self._settled(images[-1]))
        question = prompt("verify" if len(frames) > 1 else "verify_one").format(looks_like=looks_like.rstrip("."))
        return self._model.choose([Turn("user", question, images)], ("yes", "no"))[0]

    def describe(self, frame: Pixels, question: str, context: str, earlier: Sequence[Pixels] = ()) -> str:
        """The answer to a person's question about the picture."""
        text = prompt("describe").format(context=context, question=question).strip()
        pieces = self._model.stream([Turn("user", text, (*earlier, self._settled(frame)))], self._settings.max_tokens)
        answer = " ".join(sentences(pieces))
        if not answer:
            raise ModelError(f"{self._settings.model.name} gave an empty answer")
        return answer

    def read(self, frame: Pixels, question: str, choices: Sequence[str] = (), slots: Sequence[str] = ()) -> str:
        """The answer to a step's own question. Decoding is greedy, so the same pixels are not asked about twice."""
        asked = (frame.shape, frame.tobytes(), question, tuple(choices), tuple(slots))
        if asked != self._last_read[0]:
            is_of_display = asks_for_display(question) and not (choices or slots)
            recognised = self.displays.read(frame) if is_of_display else None
            self._last_read = (asked, recognised or self.read_with_model(frame, question, choices, slots))
        return self._last_read[1]

    def read_with_model(
        self, frame: Pixels, question: str, choices: Sequence[str] = (), slots: Sequence[str] = ()
    ) -> str:
        """The vision model's answer to a step's question, in the form that it asks for."""
        turn, most = Turn("user", question, (frame,)), max(READ_TOKENS, self._settings.max_tokens)
        answer = answers.tidy("".join(self._model.stream([turn], most)))
        if choices:
            return answers.as_choice(self._model, turn, answer, choices)
        return answers.in_slots(self._model, turn, answer, slots) if len(slots) > 1 else answer

    @cached_property
    def displays(self) -> "DisplayReader":
        """Loaded on first need, since most tasks read no display."""
        from .displays import DisplayReader

        return DisplayReader(self._settings.threads)

    def close(self) -> None:
        self._model.close()

    def _settled(self, image: Pixels) -> Pixels:
        """The last image if the scene is still, since the model holds that one and need not encode it again."""
        return self._stillness.settle(image) if self._settings.reuse_still else image


def asks_for_display(question: str) -> bool:
    """Whether it is the question that a task's `read` stands for. A question of the task's own is for the model."""
    before, _, after = prompt("transcribe").partition("{display}")
    return bool(re.fullmatch(f"{re.escape(before)}.+{re.escape(after)}", question, re.DOTALL))


def mosaic(frames: Sequence[Pixels]) -> Pixels:
    """Three frames in one tile, which costs a third as much: the earlier two above, the last one below."""
    half = MOSAIC_PX // 2
    first, second, last = frames
    above = np.hstack([resize(frame, half, MOSAIC_PX * 3 // 8) for frame in (first, second)])
    return np.vstack([above, resize(last, MOSAIC_PX, MOSAIC_PX - len(above))])
