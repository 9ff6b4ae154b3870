"""The messages between a page and the console. Text frames are JSON; a binary frame's first byte is its kind."""

import struct
from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field, TypeAdapter

from procagent_runtime.capture_commands import capture_command
from procagent_runtime.io.documents import Strict
from procagent_runtime.io.text import printable

PICTURE, SOUND = b"\x01", b"\x02"
SOUND_HEAD = struct.Struct("<c3xI")  # then 16-bit samples
Device = Literal["camera", "microphone", "loudspeaker"]


class Say(Strict):
    """A line that the person typed."""

    type: Literal["say"]
    text: str = Field(min_length=1, max_length=500)


class Start(Strict):
    """A request to start a task."""

    type: Literal["start"]
    task: str  # a key of the list that the page was sent, never a path
    operator: str = Field(default="", max_length=100)
    serial: str = Field(default="", max_length=100)


class Control(Strict):
    """One of a run's buttons was pressed."""

    type: Literal["control"]
    control: Literal["yes", "no", "done", "skip", "undo", "pause", "resume", "help"]
    question: str = Field(default="", max_length=30)  # the id of the one that the page showed


class GiveValue(Strict):
    """A value that was typed, scanned or chosen for a step."""

    type: Literal["value"]
    step: str = Field(max_length=200)
    text: str = Field(min_length=1, max_length=200)


class Lend(Strict):
    """A page switches one of its devices on or off for the station."""

    type: Literal["lend"]
    device: Device
    on: bool


class Talk(Strict):
    """The talk button is held, or let go."""

    type: Literal["talk"]
    on: bool


class Press(Strict):
    """A button was pressed, or with `picture` the page is ready for the next frame, or with `tasks` the list."""

    type: Literal["stop", "start_capture", "stop_capture", "picture", "acknowledge", "tasks"]


@dataclass(frozen=True)
class Picture:
    """A frame from the page's camera."""

    jpeg: bytes


@dataclass(frozen=True)
class Sound:
    """A block of 16-bit mono sound, from the page's microphone or for its loudspeaker."""

    rate_hz: int
    pcm: bytes

    def __bytes__(self) -> bytes:
        return SOUND_HEAD.pack(SOUND, self.rate_hz) + self.pcm


TextRequest = Say | Start | Control | GiveValue | Lend | Talk | Press
Request = TextRequest | Picture | Sound
TEXT: TypeAdapter[TextRequest] = TypeAdapter(Annotated[TextRequest, Field(discriminator="type")])


def is_for_operators(request: Request, is_capturing: bool) -> bool:
    """Whether the operators' address may ask for it. It cannot record takes, nor have that done by the words for it."""
    if is_capturing and (isinstance(request, Say | Control) or (isinstance(request, Lend) and request.on)):
        return False  # it would go into someone else's take
    if isinstance(request, Say):
        return not capture_command(printable(request.text).strip())
    return not (isinstance(request, Press) and request.type in ("start_capture", "stop_capture"))


def parse(data: str | bytes) -> Request:
    """The request in one frame from a page. Raises ValueError if it is none."""
    if isinstance(data, str):
        return TEXT.validate_json(data)
    if data.startswith(PICTURE):
        return Picture(data[1:])
    if data.startswith(SOUND) and len(data) > SOUND_HEAD.size and len(data) % 2 == 0:
        return Sound(SOUND_HEAD.unpack_from(data)[1], data[SOUND_HEAD.size :])
    raise ValueError("neither a picture nor sound")
