"""Opening and checking the device or file that a `microphone` or `loudspeaker` setting names."""

from pathlib import Path

from procagent_runtime.errors import InputError
from procagent_runtime.host.devices import BROWSER

from .devices import Loudspeaker, Microphone, require_device
from .sound_files import WavSink, WavSource, is_file
from .streams import Sink, Source


def open_source(name: str) -> Source:
    return WavSource(Path(name)) if is_file(name) else Microphone(name)


def open_sink(name: str) -> Sink:
    return WavSink(Path(name)) if is_file(name) else Loudspeaker(name)


def check_source(name: str) -> None:
    """Raises InputError unless the named source is there. Only the default may be absent."""
    if is_file(name):
        WavSource(Path(name))
    elif name not in ("", BROWSER):
        require_device(name, "input")


def check_sink(name: str) -> None:
    """Raises InputError unless the named device is there, or the named file can be made."""
    if is_file(name):
        if Path(name).exists():
            raise InputError(f"{name}: this file exists; name a new one for the agent's speech")
        if not Path(name).parent.is_dir():
            raise InputError(f"{name}: there is no such folder")
    elif name not in ("", BROWSER):
        require_device(name, "output")
