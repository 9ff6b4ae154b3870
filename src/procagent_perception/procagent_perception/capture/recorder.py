"""Decides when a recording starts and stops, and what goes into it."""

import math
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from procagent_perception.frames import Thinner
from procagent_runtime.capture_commands import capture_command
from procagent_runtime.io.images import Pixels
from procagent_runtime.language import sentence
from procagent_runtime.models.profiles import CaptureSettings

from .captioning import Caption
from .records import ErrorKind, FrameRow, Rates, StopCommand
from .salvage import take_up
from .writer import PacketWriter

NO_FRAME_S = 3.0
FRAME_LAG_S, SPEECH_LAG_S = 5.0, 120.0  # a stamp that is further from now is on another clock


@dataclass(frozen=True)
class Sealed:
    """A packet that has been closed."""

    folder: Path
    problem: str = ""  # why it is incomplete


@dataclass(frozen=True)
class CaptionRequest:
    """What to caption: the last frame that was captioned, if any, and the newest."""

    folder: Path
    earlier: FrameRow | None
    current: FrameRow
    previous: Caption | None


class RecorderListener(Protocol):
    """Whoever speaks for the recorder, and is told when a packet opens and closes."""

    def say(self, text: str) -> None: ...

    def opened(self, folder: Path) -> None: ...

    def sealed(self, result: Sealed) -> None: ...


@dataclass
class _Recording:
    """The state of the packet that is being recorded."""

    packet: PacketWriter
    thinner: Thinner
    frame_s: float  # when the last frame came
    newest: FrameRow | None = None
    captioned: tuple[FrameRow, Caption] | None = None
    attempted: FrameRow | None = None
    asked: CaptionRequest | None = None
    caption_due_s: float = -math.inf
    blind: bool = False
    narrated: bool = True


class Recorder:
    """Turns utterances, frames and captions into packets. Its methods write to disk, and come from one thread."""

    def __init__(
        self,
        settings: CaptureSettings,
        participant: str,
        listener: RecorderListener,
        wall: Callable[[], float] = time.time,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._settings, self._participant, self._listener = settings, participant, listener
        self._wall, self._clock = wall, clock
        self._recording: _Recording | None = None

    @property
    def recording(self) -> bool:
        return self._recording is not None

    def hear(self, text: str, t_s: float) -> None:
        """Obeys a capture command, or saves any other utterance as narration."""
        text = text.strip()
        if command := capture_command(text):
            if command == "start":
                self.start(t_s)
            else:
                self.stop(StopCommand(text=text, timestamp_us=self._on_our_clock(t_s, SPEECH_LAG_S)))
        elif text and (recording := self._recording):
            self._save(recording.packet.add_transcript, self._on_our_clock(t_s, SPEECH_LAG_S), text)

    def start(self, t_s: float) -> None:
        if self._recording:
            return
        settings, started_us = self._settings, self._on_our_clock(t_s, SPEECH_LAG_S)
        rates = Rates(target_fps=settings.fps, caption_interval_s=settings.caption_interval_s)
        packet = PacketWriter.new(Path(settings.output_root), self._participant, rates, started_us, self._now_us())
        self._recording = _Recording(packet, Thinner(settings.fps), self._clock())
        if self._save(packet.open):
            self._listener.opened(packet.folder)
            self._listener.say(sentence("capture.started"))

    def recover(self) -> None:
        """Go on with a packet that a crash has just left open."""
        if packet := take_up(Path(self._settings.output_root), self._participant):
            self._recording = _Recording(packet, Thinner(self._settings.fps), self._clock())
            self._listener.opened(packet.folder)

    def stop(self, command: StopCommand | None = None) -> None:
        if self._recording:
            self._listener.say(sentence("capture.stopped"))
            self.close(command)

    def close(self, command: StopCommand | None = None, problem: str = "") -> None:
        """Seal the packet without a word, as when the person has gone."""
        recording, self._recording = self._recording, None
        if recording:
            if recording.asked and not recording.captioned:
                with suppress(OSError):
                    recording.packet.add_error(
                        self._now_us(), "caption_error", "it ended before the first caption was ready"
                    )
            try:
                recording.packet.seal(self._now_us(), command, not problem, recording.narrated)
            except OSError as error:
                problem = problem or error.strerror or str(error)
            self._listener.sealed(Sealed(recording.packet.folder, problem))

    def see(self, t_s: float, sequence: int, pixels: Pixels) -> None:
        """Saves a frame if one is due. It must not be a repeat of the last."""
        recording = self._recording
        if recording is None:
            return
        recording.frame_s, recording.blind = self._clock(), False
        t_us = self._on_our_clock(t_s, FRAME_LAG_S)
        if recording.thinner.admits(t_us / 1e6):

            def add() -> None:
                recording.newest = recording.packet.add_frame(t_us, sequence, pixels)

            self._save(add)

    def tick(self) -> CaptionRequest | None:
        """What to caption next, if anything. Call it a few times a second, and answer through `captioned`."""
        recording = self._recording
        if recording is None:
            return None
        if not recording.blind and self._clock() - recording.frame_s > NO_FRAME_S:
            recording.blind = True
            self._note(recording, "frame_unavailable", "no picture is coming from the camera")
        newest = recording.newest
        if not newest or newest is recording.attempted or recording.asked or self._clock() < recording.caption_due_s:
            return None
        earlier, previous = recording.captioned or (None, None)
        recording.attempted, recording.asked = (
            newest,
            CaptionRequest(recording.packet.folder, earlier, newest, previous),
        )
        return recording.asked

    def wants(self, request: CaptionRequest) -> bool:
        """Whether that caption is still awaited. It is safe from any thread."""
        recording = self._recording
        return recording is not None and recording.asked is request

    def captioned(self, request: CaptionRequest, result: Caption | str) -> None:
        """Saves the caption, or why there is none. One that comes after its packet is sealed is dropped."""
        recording = self._recording
        if recording is None or recording.asked is not request:
            return
        recording.asked, recording.caption_due_s = None, self._clock() + self._settings.caption_interval_s
        if isinstance(result, str):
            self._note(recording, "caption_error", result)
        elif self._save(recording.packet.add_caption, result, request.current, request.earlier, self._now_us()):
            recording.captioned = (request.current, result)

    def _note(self, recording: _Recording, kind: ErrorKind, message: str) -> None:
        self._save(recording.packet.add_error, self._now_us(), kind, message)

    def _save(self, write: Callable[..., object], *arguments: object) -> bool:
        recording = self._recording
        if recording is None:
            return False
        try:
            write(*arguments)
        except OSError as error:
            cause = error.strerror or str(error)
            recording.narrated = write != recording.packet.add_transcript
            with suppress(OSError):
                recording.packet.add_error(self._now_us(), "capture_error", f"a write failed: {cause}")
            # Silence would let them go on demonstrating to nothing.
            self._listener.say(sentence("capture.cannot_save", cause=cause))
            self.close(problem=cause)
            return False
        return True

    def _on_our_clock(self, t_s: float, slack_s: float) -> int:
        """The stamp in microseconds, or the present if it is on another clock.

        A bag's stamps, or a driver's that count from boot, would not line up with the narration.
        """
        return round(t_s * 1e6) if abs(t_s - self._wall()) < slack_s else self._now_us()

    def _now_us(self) -> int:
        return round(self._wall() * 1e6)
