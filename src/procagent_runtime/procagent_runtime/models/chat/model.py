"""The interface that both chat back ends offer."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Protocol

from procagent_runtime.io.images import Pixels, fit_within

Wanted = Callable[[], bool]  # whether the caller still wants the answer
Schema = Mapping[str, Any]


def always() -> bool:
    """The `wanted` of a call that is never given up."""
    return True


@dataclass(frozen=True)
class Turn:
    """One message of a chat."""

    role: Literal["system", "user", "assistant"]
    text: str
    images: tuple[Pixels, ...] = ()

    def images_within(self, side: int | None) -> list[Pixels]:
        """The images, none with a side longer than that."""
        return [fit_within(image, side) if side else image for image in self.images]

    @property
    def plain_text(self) -> str:
        """The text with anything like a control token broken up, so that it cannot end a turn or add an image."""
        return re.sub(r"<(?=\S)|\[(?=/?INST\])", r"\g<0> ", self.text.replace("\0", ""))


class ChatModel(Protocol):
    """A language or vision-language model.

    Calls block, come from one thread at a time, and raise ModelError on failure or at the deadline.
    """

    device: str  # where it runs, in words

    def stream(
        self, turns: Sequence[Turn], max_tokens: int, wanted: Wanted = always, schema: Schema | None = None
    ) -> Iterator[str]:
        """The likeliest continuation, in pieces; with a JSON schema, the likeliest that keeps to it.

        It fails soon after `wanted` turns false.
        """

    def choose(self, turns: Sequence[Turn], options: Sequence[str]) -> list[float]:
        """How likely the reply is to begin with each one-word option, from the logits, summing to 1."""

    def prime(self, turns: Sequence[Turn]) -> None:
        """Reads ahead a text that later prompts begin with. It may be kept on disk, so it must not be private."""

    def close(self) -> None: ...
