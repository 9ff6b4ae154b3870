"""Picks the back end that a profile asks for."""

from procagent_runtime.models.profiles import ChatSettings

from .model import ChatModel


def open_chat(settings: ChatSettings) -> ChatModel:
    if settings.url:
        from .server import ServerChat

        return ServerChat(settings)
    from .local import LocalChat

    return LocalChat(settings)
