"""Converts Sound messages to 16-bit PCM and back."""

from array import array

from procagent_msgs.msg import Sound


def to_sound(pcm: bytes, rate_hz: int) -> Sound:
    return Sound(rate_hz=rate_hz, samples=array("h", pcm))


def to_pcm(message: Sound) -> bytes:
    return bytes(message.samples.tobytes())
