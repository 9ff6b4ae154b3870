"""Checks that the camera, the microphone and the loudspeaker work."""

import itertools
import time
from collections.abc import Iterator

import numpy as np

from procagent.bringup.graph import OFF
from procagent_agent.speech.audio import FRAME_S
from procagent_agent.speech.devices import Loudspeaker
from procagent_agent.speech.opening import open_source
from procagent_agent.speech.streams import Unavailable
from procagent_perception.sources.source import Source
from procagent_perception.sources.webcam import NO_CAMERA
from procagent_runtime.errors import InputError
from procagent_runtime.host.addresses import is_rtsp
from procagent_runtime.host.devices import BROWSER
from procagent_runtime.io.images import Pixels
from procagent_runtime.models.profiles import Profile

from .findings import Finding

LOOK_S, LISTEN_S = 2.0, 1.0
DARK, SILENT = 12, 1e-4
SLOW_SHARE = 0.8


def check_camera(name: str, profile: Profile) -> Iterator[Finding]:
    if name in (OFF, BROWSER):
        return
    source, times_s = Source(camera=name), []
    try:
        for _, decode in source.read(profile.camera.width):
            times_s.append(time.monotonic())
            if (span_s := times_s[-1] - times_s[0]) > LOOK_S:
                yield judge_frames(f"camera {source.name}", decode(), (len(times_s) - 1) / span_s, profile)
                return
    except InputError as error:
        mend = "Plug one in and join the video group, or give --camera N, --topic T or --camera browser."
        if is_rtsp(name):
            mend = "Check the address, in whose password a # is written %23. See docs/install/cameras.md."
        yield Finding("camera", "fail", str(error).removesuffix(f"; {NO_CAMERA}"), mend)


def judge_frames(name: str, last: Pixels, fps: float, profile: Profile) -> Finding:
    """Whether a camera is bright and fast enough, by its last frame and its rate."""
    text = f"{name} gives {last.shape[1]}x{last.shape[0]} at {fps:.0f} frames a second"
    if last.mean() < DARK:
        return Finding("camera", "warn", f"{text}, but the picture is black", "Uncover the lens, or add light.")
    if fps < SLOW_SHARE * profile.proposer.fps:
        mend = "Add light, since webcams slow down in the dark, or lower camera.width in the profile."
        return Finding("camera", "warn", f"{text}; the proposer could use {profile.proposer.fps:g}", mend)
    return Finding("camera", "ok", text)


def check_microphone(name: str) -> Iterator[Finding]:
    if name in (OFF, BROWSER):
        return
    try:
        frames = itertools.islice(open_source(name).frames(), round(LISTEN_S / FRAME_S))
        peak = max(float(np.abs(frame).max()) for _, frame in frames)
    except (Unavailable, InputError) as error:
        yield _no_device("microphone", name, error)
        return
    if peak < SILENT:
        yield Finding("audio", "warn", "the microphone gives pure silence", "Unmute it (alsamixer), or name another.")
    else:
        yield Finding("audio", "ok", f"the microphone works, with peaks of {20 * np.log10(peak):.0f} dBFS")


def check_loudspeaker(name: str) -> Iterator[Finding]:
    if name in (OFF, BROWSER):
        return
    try:
        yield Finding("audio", "ok", f"the loudspeaker opens at {Loudspeaker(name).rate} Hz")
    except Unavailable as error:
        yield _no_device("loudspeaker", name, error)


def _no_device(role: str, name: str, error: Exception) -> Finding:
    """A failure for a named device, and a warning for the default one, without which a run goes on in text."""
    mend = f"Plug one in and join the audio group, or give --{role} NAME or --{role} browser."
    return Finding("audio", "fail" if name else "warn", str(error)[:1].lower() + str(error)[1:], mend)
