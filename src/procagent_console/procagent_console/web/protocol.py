"""What a page and the console say to each other. Text frames are JSON; a binary frame's first byte is its kind."""

import struct
from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field, TypeAdapter

from procagent_runtime.io.documents import Strict

PICTURE, SOUND = b"\x01", b"\x02"
SOUND_HEAD = struct.Struct("<c3xI")  # then 16-bit samples
Device = Literal["camera", "microphone", "loudspeaker"]


class Say(Strict):
    type: Literal["say"]
    text: str = Field(min_length=1, max_length=500)


class Start(Strict):
    type: Literal["start"]
    task: str  # a key of the list that the page was sent, never a path


class Lend(Strict):
    type: Literal["lend"]
    device: Device
    on: bool


class Press(Strict):
    type: Literal["stop", "start_capture", "stop_capture", "picture"]


@dataclass(frozen=True)
class Picture:
    jpeg: bytes


@dataclass(frozen=True)
class Sound:
    rate_hz: int
    pcm: bytes

    def __bytes__(self) -> bytes:
        return SOUND_HEAD.pack(SOUND, self.rate_hz) + self.pcm


Request = Say | Start | Lend | Press | Picture | Sound
TEXT: TypeAdapter[Say | Start | Lend | Press] = TypeAdapter(
    Annotated[Say | Start | Lend | Press, Field(discriminator="type")]
)


def parse(data: str | bytes) -> Request:
    """Raises ValueError."""
    if isinstance(data, str):
        return TEXT.validate_json(data)
    if data.startswith(PICTURE):
        return Picture(data[1:])
    if data.startswith(SOUND) and len(data) > SOUND_HEAD.size and len(data) % 2 == 0:
        return Sound(SOUND_HEAD.unpack_from(data)[1], data[SOUND_HEAD.size :])
    raise ValueError("neither a picture nor sound")
