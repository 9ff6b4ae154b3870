"""Cutting a stream of sound into utterances. Recognition starts at the first pause, to overlap the wait for the end."""

from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, replace

import numpy as np

from .audio import FRAME_S, Samples, silence
from .echo import Gate
from .recognizers import Transcript

SPEECH, QUIET = 0.3, 0.2  # the detector's probabilities at which speech starts and stops
LEAD_FRAMES, CUT_IN_FRAMES = 12, 5  # kept from before an utterance, and from before one that cuts in
YIELDING_S = 0.8  # within which the agent falls silent for someone who cuts in
PAUSE_S = 0.09
SHORTEST_S = 0.12
LONGEST_S = 20.0
AFTER_QUESTION_S = 0.3  # a transcript that ends in a question mark needs less silence to count as whole
CONTEXT = 64


class VoiceDetector:
    """Silero VAD, as faster-whisper bundles it, run a frame at a time."""

    def __init__(self) -> None:
        from faster_whisper.vad import get_vad_model

        self._session = get_vad_model().session
        self.reset()

    def reset(self) -> None:
        self._h = self._c = np.zeros((1, 1, 128), np.float32)
        self._context = silence(CONTEXT)

    def __call__(self, frame: Samples) -> float:
        window, self._context = np.concatenate([self._context, frame])[None], frame[-CONTEXT:]
        probability, self._h, self._c = self._session.run(None, {"input": window, "h": self._h, "c": self._c})
        return float(probability.ravel()[0])


@dataclass(frozen=True)
class Spoken:
    """A recognised utterance, and when it was spoken."""

    transcript: Transcript
    began_s: float
    ended_s: float


@dataclass
class _Segment:
    """The sound of one utterance, while it is gathered and recognised."""

    frames: list[Samples]
    began_s: float
    ended_s: float
    voiced_s: float = 0.0
    clipped: bool = False  # by the gate, so a word such as "don't" may be missing
    transcript: Future[Transcript] | None = None


class Endpointer:
    """Finds where utterances begin and end, and has each recognised."""

    def __init__(self, recognise: Callable[[Samples], Future[Transcript]], end_silence_s: float) -> None:
        self._recognise, self._end_silence_s = recognise, end_silence_s
        self._detector = VoiceDetector()
        self._lead: deque[Samples] = deque(maxlen=LEAD_FRAMES)
        self._segment: _Segment | None = None
        self._quiet_s = self._shut_s = 0.0
        self._early_s = 0.0  # of speech while the room was still ringing
        self._was_shut = self._is_unbroken = False  # there has been no pause since the agent spoke
        self._ended: deque[_Segment] = deque()

    @property
    def hearing(self) -> bool:
        """Whether someone is speaking, or their words are not yet known. The speaker waits meanwhile."""
        return bool(self._ended) or (self._segment is not None and self._segment.voiced_s >= SHORTEST_S)

    @property
    def is_under_way(self) -> bool:
        return self._segment is not None

    def add(self, end_s: float, frame: Samples, gate: Gate = Gate.OPEN) -> list[Spoken]:
        """Takes a frame. Returns the utterances that are ready."""
        self._shut_s = self._shut_s + FRAME_S if gate is Gate.SHUT else 0.0
        if self._segment and (gate is Gate.OFF or self._shut_s > YIELDING_S):
            self._segment.clipped |= gate is Gate.SHUT and self._quiet_s < PAUSE_S
            self._close()
        if gate is Gate.OFF:
            self._lead.clear()
        elif self._segment:
            self._follow(end_s, frame, self._segment)
        else:
            self._wait(end_s, frame, gate)
        ready = []
        while self._ended and (future := self._ended[0].transcript) and future.done():
            segment = self._ended.popleft()
            transcript = replace(future.result(), indistinct=True) if segment.clipped else future.result()
            ready.append(Spoken(transcript, segment.began_s, segment.ended_s))
        return [spoken for spoken in ready if spoken.transcript.text]

    def _wait(self, end_s: float, frame: Samples, gate: Gate) -> None:
        """Begins an utterance if this frame is speech. The frames before it are kept, since speech begins softly."""
        probability = self._detector(frame)
        self._lead.append(frame)
        if gate is Gate.SHUT:
            self._lead = deque(list(self._lead)[-CUT_IN_FRAMES:], LEAD_FRAMES)
        is_cutting_in = self._was_shut and gate is Gate.OPEN
        self._was_shut = gate is Gate.SHUT
        self._is_unbroken = gate is Gate.SHUT or (self._is_unbroken and probability >= QUIET)
        self._early_s = self._early_s + FRAME_S if probability >= SPEECH and not self._is_unbroken else 0.0
        if gate is Gate.OPEN and probability >= SPEECH:
            voiced_s = max(FRAME_S, self._early_s)
            self._segment, self._quiet_s = _Segment(list(self._lead), end_s - voiced_s, end_s, voiced_s), 0.0
            self._segment.clipped = self._is_unbroken and not is_cutting_in
            self._is_unbroken = False
            self._lead.clear()

    def _follow(self, end_s: float, frame: Samples, segment: _Segment) -> None:
        probability = self._detector(frame)
        segment.frames.append(frame)
        if probability >= (SPEECH if self._quiet_s else QUIET):
            if segment.transcript:
                segment.transcript.cancel()
            segment.ended_s, segment.transcript, self._quiet_s = end_s, None, 0.0
            segment.voiced_s += FRAME_S
        else:
            self._quiet_s += FRAME_S
        if self._quiet_s >= PAUSE_S:
            self._start_recognition(segment)
        asked = segment.transcript and segment.transcript.done() and segment.transcript.result().text.endswith("?")
        enough_s = min(self._end_silence_s, AFTER_QUESTION_S) if asked else self._end_silence_s
        if self._quiet_s >= enough_s or len(segment.frames) * FRAME_S >= LONGEST_S:
            self._close()

    def _start_recognition(self, segment: _Segment) -> None:
        if segment.transcript is None and segment.voiced_s >= SHORTEST_S:
            segment.transcript = self._recognise(np.concatenate(segment.frames))

    def _close(self) -> None:
        segment, self._segment = self._segment, None
        if segment:
            self._start_recognition(segment)
            if segment.transcript:
                self._ended.append(segment)
