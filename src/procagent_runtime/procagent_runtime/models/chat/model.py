"""What both back ends offer."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Protocol

from procagent_runtime.io.images import Pixels

Wanted = Callable[[], bool]
Schema = Mapping[str, Any]
# A full stop after a lone number may open a list, and one after these words does not end a sentence.
SENTENCE_END = re.compile(r"(?<!^\d)(?<!\s\d)(?<!e\.g)(?<!i\.e)(?<!approx)[.!?][\"')]?(?=\s)|\n")


def always() -> bool:
    return True


@dataclass(frozen=True)
class Turn:
    role: Literal["system", "user", "assistant"]
    text: str
    images: tuple[Pixels, ...] = ()

    @property
    def plain_text(self) -> str:
        """The text with anything like a control token broken up, so that it cannot end a turn or add an image."""
        return re.sub(r"<(?=\S)|\[(?=/?INST\])", r"\g<0> ", self.text.replace("\0", ""))


class ChatModel(Protocol):
    """Calls block, come from one thread at a time, and raise ModelError on failure or at the deadline."""

    def stream(
        self, turns: Sequence[Turn], max_tokens: int, wanted: Wanted = always, schema: Schema | None = None
    ) -> Iterator[str]:
        """The likeliest continuation, in pieces; with a JSON schema, the likeliest that keeps to it.

        It fails soon after `wanted` turns false.
        """

    def choose(self, turns: Sequence[Turn], options: Sequence[str]) -> list[float]:
        """How likely the reply is to begin with each one-word option, from the logits, summing to 1."""

    def prime(self, turns: Sequence[Turn]) -> None:
        """Read ahead a text that later prompts begin with. It may be kept on disk, so it must hold nothing private."""

    def close(self) -> None: ...


def sentences(pieces: Iterable[str]) -> Iterator[str]:
    """Each as soon as it is whole. The stump that a token limit leaves is dropped, unless it is all there is."""
    pending, first = "", True
    for piece in pieces:
        pending += piece
        while end := SENTENCE_END.search(pending):
            whole, pending = " ".join(pending[: end.end()].split()), pending[end.end() :]
            if whole:
                first = False
                yield whole
    rest = " ".join(pending.split())
    if rest and (first or re.search(r"[.!?][\"')]?$", rest)):
        yield rest
