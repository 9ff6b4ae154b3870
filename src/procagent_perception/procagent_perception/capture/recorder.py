"""Decides when a recording starts and stops, and what goes into it."""

import math
import re
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Protocol

from procagent_perception.frames import Thinner
from procagent_runtime.capture_commands import capture_command
from procagent_runtime.errors import InputError
from procagent_runtime.io.images import Pixels
from procagent_runtime.language import sentence
from procagent_runtime.models.profiles import CaptureSettings

from . import salvage
from .captioning import Caption
from .records import ErrorKind, FrameRow, Rates, StopCommand
from .stalls import Pulse
from .stopping import Stopping
from .writer import PacketWriter

NO_FRAME_S = 3.0
FRAME_LAG_S, SPEECH_LAG_S = 5.0, 120.0  # a stamp that is further from now is on another clock
LAST_CLAUSE = re.compile(r"(.*[.!?,;])\s+(.+)")
NOT_STOPPED = "it was not stopped: "  # the console marks a take by this beginning
LEFT, SHUT_DOWN = "the person left, or closed the page", "the station was shut down"


@dataclass(frozen=True)
class Sealed:
    """A packet that has been closed."""

    folder: Path
    problem: str = ""  # why it is incomplete
    is_empty: bool = False  # it has neither pictures nor narration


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
    watched_s: float  # until when stalls have been looked for
    newest: FrameRow | None = None
    captioned: tuple[FrameRow, Caption] | None = None
    attempted: FrameRow | None = None
    asked: CaptionRequest | None = None
    caption_due_s: float = -math.inf
    blind: bool = False
    narrated: bool = True
    stopping: Stopping | None = None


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
        self._is_listening, self._quiet_since_s = False, -math.inf
        self._pulse = Pulse()

    @property
    def recording(self) -> bool:
        return self._recording is not None

    @property
    def stopping(self) -> bool:
        """Whether the take has ended, and its packet waits for the last words."""
        recording = self._recording
        return recording is not None and recording.stopping is not None

    def note_microphone(self, is_listening: bool, is_hearing: bool) -> None:
        """`is_hearing`: someone is speaking, or their words are not yet known."""
        self._is_listening = is_listening
        self._quiet_since_s = math.inf if is_hearing else min(self._quiet_since_s, self._clock())

    def beat(self) -> None:
        """A sign of life. Call it a few times a second, so that a long wait between two calls shows a stall."""
        self._pulse.beat(self._clock())
        if recording := self._recording:
            if (missed_s := self._note_stall(recording)) and not recording.stopping:
                self._listener.say(sentence("capture.missed", seconds=round(missed_s)))
            recording.packet.touch()

    def _note_stall(self, recording: _Recording) -> float:
        """Writes down a stall that has not been noted yet, and returns its length in seconds."""
        now_s = self._clock()
        missed_s, recording.watched_s = self._pulse.missed_s(recording.watched_s, now_s), now_s
        if missed_s:
            with suppress(OSError):  # the status says it too
                recording.packet.add_gap(self._now_us(), missed_s)
        return missed_s

    def hear(self, text: str, t_s: float, spoken: bool = False) -> None:
        """Obeys a capture command, or saves any other utterance as narration."""
        text, t_us = text.strip(), self._on_our_clock(t_s, SPEECH_LAG_S)
        recording, command = self._recording, capture_command(text)
        if recording and recording.stopping and not (spoken and recording.stopping.includes(t_us)):
            recording.stopping.afterwards.append(partial(self.hear, text, t_s, spoken))
            if spoken:  # speech comes in order, so none of the take's is still to come
                self._finish()
        elif command == "start":
            self.start(t_s)
        elif command == "stop":
            self.stop(StopCommand(text=text, timestamp_us=t_us), spoken)
        elif spoken and (parts := LAST_CLAUSE.fullmatch(text)) and capture_command(parts[2]) == "stop":
            # Without a pause before the command, the recognizer gives both as one utterance.
            self.hear(parts[1], t_s, spoken)
            self.stop(StopCommand(text=parts[2], timestamp_us=self._now_us()), spoken)
        elif text and recording:
            dated_us = min(t_us, recording.stopping.ended_us) if recording.stopping else t_us
            self._save(recording.packet.add_transcript, dated_us, text)

    def start(self, t_s: float) -> None:
        if recording := self._recording:
            if recording.stopping:
                recording.stopping.afterwards.append(lambda: self.start(self._wall()))
            return
        settings, started_us = self._settings, self._on_our_clock(t_s, SPEECH_LAG_S)
        rates = Rates(target_fps=settings.fps, caption_interval_s=settings.caption_interval_s)
        packet = PacketWriter.new(Path(settings.output_root), self._participant, rates, started_us, self._now_us())
        asked_s = self._clock() - (self._now_us() - started_us) / 1e6  # the command may have waited out a stall
        self._recording = _Recording(packet, Thinner(settings.fps), self._clock(), asked_s)
        if self._save(packet.open):
            self._listener.opened(packet.folder)
            self._listener.say(sentence("capture.started"))

    def recover(self) -> None:
        """Go on with a packet that a crash has just left open."""
        if packet := salvage.take_up(Path(self._settings.output_root), self._participant):
            self._recording = _Recording(packet, Thinner(self._settings.fps), self._clock(), self._clock())
            self._listener.opened(packet.folder)

    def seal_abandoned(self) -> None:
        """Seals a packet that a crash has just left open, when its take cannot go on."""
        with suppress(InputError, OSError):
            if folder := salvage.left_open(Path(self._settings.output_root), self._participant):
                salvage.seal(folder)

    def stop(self, command: StopCommand | None = None, spoken: bool = False) -> None:
        """Ends the take. Unless the command was spoken, words from before it may still come, so `settle` seals it."""
        if recording := self._recording:
            recording.stopping = recording.stopping or Stopping(self._clock(), self._now_us(), command)
            recording.stopping.unstopped = ""
            if spoken or not self._is_listening:
                self._finish()

    def leave(self) -> None:
        """Ends the take of someone who has gone without stopping it."""
        if (recording := self._recording) and not recording.stopping:
            recording.stopping = Stopping(self._clock(), self._now_us(), unstopped=LEFT)
            if not self._is_listening:
                self._finish()

    def settle(self) -> None:
        """Seals a take that has ended, once its last words are in. Call it a few times a second."""
        recording = self._recording
        if recording is None or recording.stopping is None:
            return
        if recording.stopping.is_settled(self._clock(), self._quiet_since_s):
            self._finish()
        elif recording.stopping.is_overdue(self._clock()):
            self._note(recording, "capture_error", "the speech at its end was not recognised in time")
            self._finish()

    def shut_down(self, has_played_out: bool) -> None:
        """Seals the packet at once, without a word. A recording that has played to its end needed no stopping."""
        if (recording := self._recording) and not recording.stopping and not has_played_out:
            recording.stopping = Stopping(self._clock(), self._now_us(), unstopped=SHUT_DOWN)
        self._seal()

    def _finish(self) -> None:
        recording = self._recording
        if recording is None or recording.stopping is None:
            return
        self._note_stall(recording)
        # Not sooner: the microphone is shut while the assistant speaks, which would cut the last words off.
        if not recording.stopping.unstopped:
            self._listener.say(sentence("capture.stopped"))
            if not (counts := recording.packet.counts).frames:
                self._listener.say(sentence("capture.no_pictures" if counts.transcripts else "capture.empty"))
            elif recording.packet.gaps:
                self._listener.say(sentence("capture.has_gap"))
        self._seal()
        for call in recording.stopping.afterwards:
            call()

    def _seal(self, failure: str = "") -> None:
        recording, self._recording = self._recording, None
        if recording is None:
            return
        packet, ending = recording.packet, recording.stopping or Stopping(self._clock(), self._now_us())
        self._note_stall(recording)
        with suppress(OSError):
            if recording.asked and not recording.captioned:
                packet.add_error(self._now_us(), "caption_error", "it ended before the first caption was ready")
            if ending.unstopped:
                packet.add_error(ending.ended_us, "capture_error", NOT_STOPPED + ending.unstopped)
        try:
            packet.seal(
                ending.ended_us, ending.command, not (failure or packet.gaps), recording.narrated and not packet.gaps
            )
        except OSError as error:
            failure = failure or error.strerror or str(error)
        if failure:
            with suppress(OSError):  # after the seal, which may free the room for it
                packet.add_error(self._now_us(), "capture_error", f"a write failed: {failure}")
        problem = failure or next(iter(packet.gaps), "")
        self._listener.sealed(Sealed(packet.folder, problem, not (packet.counts.frames or packet.counts.transcripts)))

    def see(self, t_s: float, sequence: int, pixels: Pixels) -> None:
        """Saves a frame if one is due. It must not be a repeat of the last."""
        recording = self._recording
        if recording is None or recording.stopping:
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
        if recording is None or recording.stopping:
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
            # Silence would let them go on demonstrating to nothing.
            self._listener.say(sentence("capture.cannot_save", cause=cause))
            self._seal(cause)
            return False
        return True

    def _on_our_clock(self, t_s: float, slack_s: float) -> int:
        """The stamp in microseconds, or the present if it is on another clock.

        A bag's stamps, or a driver's that count from boot, would not line up with the narration.
        """
        return round(t_s * 1e6) if abs(t_s - self._wall()) < slack_s else self._now_us()

    def _now_us(self) -> int:
        return round(self._wall() * 1e6)
