"""Cutting a stream of sound into utterances. Recognition starts at the first pause, to overlap the wait for the end."""

from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, replace

import numpy as np

from .audio import FRAME_S, Samples, silence
from .recognizers import Transcript

SPEECH, QUIET = 0.5, 0.35  # the detector's probabilities at which speech starts and stops
LEAD_FRAMES, CLIPPED_FRAMES = 10, 3
PAUSE_S = 0.09
SHORTEST_S = 0.15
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
        self._quiet_s = 0.0
        self._ended: deque[_Segment] = deque()

    @property
    def hearing(self) -> bool:
        """Whether someone is speaking, or their words are not yet known. The speaker waits meanwhile."""
        return bool(self._ended) or (self._segment is not None and self._segment.voiced_s >= SHORTEST_S)

    def add(self, end_s: float, frame: Samples | None) -> list[Spoken]:
        """Takes a frame, or None for one that must not be listened to. Returns the utterances that are ready."""
        if frame is None:
            if self._segment and self._quiet_s < PAUSE_S:
                self._segment.clipped = True
            self._close()
            self._lead.clear()
            self._detector.reset()
        else:
            self._follow(end_s, frame)
        ready = []
        while self._ended and (future := self._ended[0].transcript) and future.done():
            segment = self._ended.popleft()
            transcript = replace(future.result(), indistinct=True) if segment.clipped else future.result()
            ready.append(Spoken(transcript, segment.began_s, segment.ended_s))
        return [spoken for spoken in ready if spoken.transcript.text]

    def _follow(self, end_s: float, frame: Samples) -> None:
        probability, segment = self._detector(frame), self._segment
        if segment is None:
            self._lead.append(frame)
            if probability >= SPEECH:
                self._segment, self._quiet_s = _Segment(list(self._lead), end_s - FRAME_S, end_s, FRAME_S), 0.0
                self._segment.clipped = len(self._lead) <= CLIPPED_FRAMES
                self._lead.clear()
            return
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
