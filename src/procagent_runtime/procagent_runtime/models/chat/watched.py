"""A wrapper for a chat model that may be away for a while."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from procagent_runtime.errors import InputError, ModelError
from procagent_runtime.models.profiles import ChatSettings

from .loading import open_chat
from .model import ChatModel, Schema, Turn, Wanted, always


class WatchedChat:
    """A `ChatModel` that notes in `failing` whether its last call failed.

    The model is opened by the first call that can, so a server need not be up at the start.
    """

    device = "a server"

    def __init__(self, settings: ChatSettings) -> None:
        self._settings = settings
        self._model: ChatModel | None = None
        self.failing = False

    def stream(
        self, turns: Sequence[Turn], max_tokens: int, wanted: Wanted = always, schema: Schema | None = None
    ) -> Iterator[str]:
        with self._watching(wanted) as model:
            yield from model.stream(turns, max_tokens, wanted, schema)

    def choose(self, turns: Sequence[Turn], options: Sequence[str]) -> list[float]:
        with self._watching(always) as model:
            return model.choose(turns, options)

    def prime(self, turns: Sequence[Turn]) -> None:
        with self._watching(always) as model:
            model.prime(turns)

    def close(self) -> None:
        if self._model:
            self._model.close()

    @contextmanager
    def _watching(self, wanted: Wanted) -> Iterator[ChatModel]:
        try:
            yield self._opened()
        except ModelError:
            self.failing |= wanted()
            raise
        except GeneratorExit:  # the reader has had enough of a good answer
            self.failing = False
            raise
        self.failing = False

    def _opened(self) -> ChatModel:
        try:
            self._model = self._model or open_chat(self._settings)
        except InputError as error:
            if not self._settings.url:
                raise
            raise ModelError(str(error)) from None
        return self._model


def open_patiently(settings: ChatSettings) -> ChatModel:
    """Opens a node's model: a local one at once, and a server, which may come up later, at its first call."""
    return WatchedChat(settings) if settings.url else open_chat(settings)
