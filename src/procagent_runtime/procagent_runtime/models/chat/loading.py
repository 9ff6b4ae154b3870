"""Opens the chat back end that a profile asks for."""

from procagent_runtime.models.profiles import ChatSettings

from .model import ChatModel


def open_chat(settings: ChatSettings) -> ChatModel:
    """The server at `settings.url`, or else a model in this process. Only that back end is imported."""
    if settings.url:
        from .server import ServerChat

        return ServerChat(settings)
    from .local import LocalChat

    return LocalChat(settings)
