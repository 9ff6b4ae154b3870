"""The names that a record holds: the station's, the operator's and the unit's; and what is kept beside it."""

import socket

from procagent_runtime.errors import InputError
from procagent_runtime.io.text import hint, printable
from procagent_runtime.models.profiles import RecordSettings

from .folders import PICTURES, SOUND

LONGEST_NAME = 100


def station_name(settings: RecordSettings, namespace: str) -> str:
    return settings.station or f"{socket.gethostname()}{namespace}".rstrip("/")


def clean_name(text: str, what: str) -> str:
    """An operator's name or a serial number, less what a scanner or a paste adds around it."""
    name = " ".join(printable(text).split())
    if len(name) > LONGEST_NAME:
        raise InputError(f"the {what} is longer than {LONGEST_NAME} characters")
    return name


def kept_media(settings: RecordSettings, option: str) -> set[str]:
    """What the station keeps of every run, by its profile and by an option such as "pictures,sound"."""
    named = {word.lower() for word in option.replace(",", " ").split()}
    if unknown := sorted(named - {PICTURES, SOUND}):
        raise InputError(f"'{unknown[0]}' is not something to keep; {hint(unknown[0], (PICTURES, SOUND))}")
    return named | {kind for kind, is_kept in ((PICTURES, settings.pictures), (SOUND, settings.sound)) if is_kept}
