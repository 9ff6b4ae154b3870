"""Recognises the spoken commands that start and stop capture. The capture node obeys them, and the agent keeps out."""

from typing import Literal

from .language import word_pattern


def capture_command(text: str) -> Literal["start", "stop"] | None:
    """The command that the whole of `text` is, if it is one."""
    if word_pattern("capture_commands.start").fullmatch(text):
        return "start"
    if word_pattern("capture_commands.stop").fullmatch(text):
        return "stop"
    return None
