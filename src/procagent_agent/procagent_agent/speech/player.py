"""The queue of speech: it is said in order, a sentence at a time, unless it is retracted first."""

import threading
import time
from collections import OrderedDict, deque
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

import numpy as np

from procagent_runtime.io.sentence_splitter import sentences

from .audio import Samples, resample, silence
from .streams import LATENCY_S, Sink
from .voices import Voice

BLOCK_S = 0.02
GAP_S = 0.25
AUDIBLE = 0.01  # of the peak
MOST_WAITING = 100
SOUNDS_KEPT, MOST_EXPECTED = 48, 12
ANSWER_DUE_S = 0.3  # after the person's words are known, in which the voice is kept free for the answer
POLITE_S = 8.0  # the longest that it waits for someone else to stop talking
BLIP_EVERY_S, BLIPS_FOR_S = 1.5, 120.0


@dataclass(frozen=True)
class Playing:
    """What is sounding or last sounded, and the id up to which all speech is finished."""

    text: str = ""
    since_s: float = 0.0
    until_s: float = 0.0
    speaking: bool = False
    finished_id: int = 0


@dataclass(eq=False)
class _Sentence:
    """A sentence in the queue, with its sound once that is made."""

    id: int
    text: str
    holds: bool
    samples: Samples | None = None
    played: int = 0
    is_begun: bool = False  # it is sounding, or will as soon as its sound is made


class Player:
    """Turns queued text into sound and writes it to a sink.

    `synthesise` and `play` each want a thread. The other methods may be called from any.
    """

    def __init__(self, voice: Voice, sink: Sink, report: Callable[[Playing], object]) -> None:
        self._voice, self._sink, self._report = voice, sink, report
        self._changed = threading.Condition()
        self._queue: deque[_Sentence] = deque(maxlen=MOST_WAITING)
        self._retracted: deque[int] = deque(maxlen=10 * MOST_WAITING)  # it may come before the speech does
        self._sounds: OrderedDict[str, Samples] = OrderedDict()  # of recent and expected sentences, the oldest first
        self._expected: deque[str] = deque()
        self._likeliest = ""
        self._newest_id = 0
        self._person_since_s: float | None = None
        self._answer_due_s = 0.0
        self._hold: tuple[int, float] | None = None
        self._closed = False
        self.synthesis_s = 0.0  # of the last sentence

    @property
    def waiting(self) -> int:
        return len(self._queue)

    def say(self, speech_id: int, text: str, holds: bool = False) -> None:
        """Queues speech. After speech that `holds`, a soft sound plays until more comes."""
        with self._changed:
            self._newest_id, self._hold = speech_id, None
            if speech_id not in self._retracted:
                self._queue.extend(_Sentence(speech_id, s, holds, self._kept(s)) for s in sentences([text, "\n"]))
            self._changed.notify_all()

    def expect(self, texts: Sequence[str]) -> None:
        """Has the sound of these sentences made while there is nothing else to do, in place of any expected before."""
        with self._changed:
            self._likeliest = texts[0] if texts else ""
            self._expected = deque(text for text in texts[:MOST_EXPECTED] if self._kept(text) is None)
            self._changed.notify_all()

    def retract(self, ids: Collection[int], at_once: bool) -> None:
        """Drops speech. A sentence that has begun is finished first, unless `at_once`."""
        with self._changed:
            self._retracted.extend(ids)
            for sentence in list(self._queue):
                if sentence.id in ids and (at_once or not sentence.is_begun):
                    self._queue.remove(sentence)
            if self._hold and self._hold[0] in ids:
                self._hold = None

    def person_speaks(self, speaks: bool) -> None:
        with self._changed:
            if self._person_since_s is not None and not speaks:
                self._answer_due_s = time.monotonic() + ANSWER_DUE_S
            self._person_since_s = (self._person_since_s or time.monotonic()) if speaks else None
            self._changed.notify_all()

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()

    def synthesise(self) -> None:
        """Makes the sound of each queued sentence, and then of each expected one, until closed."""
        while True:
            with self._changed:
                while not (self._closed or (text := self._next_to_make())):
                    self._changed.wait(ANSWER_DUE_S if self._expected else None)
            if self._closed:
                return
            started_s = time.monotonic()
            samples = resample(self._voice.say(text), self._voice.rate, self._sink.rate)
            self.synthesis_s = time.monotonic() - started_s
            # The listener's gate is shut until a sentence ends, so it must not end in silence.
            samples = samples[
                : 1 + np.flatnonzero(np.abs(samples) >= AUDIBLE * np.abs(samples).max(initial=0)).max(initial=0)
            ]
            self._keep(text, np.concatenate([samples, silence(round(GAP_S * self._sink.rate))]))

    def play(self) -> None:
        """Writes to the sink until closed.

        Silence is written too, since a device that runs dry clicks, or sleeps through the next first word.
        """
        rate, size = self._sink.rate, round(BLOCK_S * self._sink.rate)
        blip, idle_blocks = _blip(rate), 0
        playing, sounding, end_s = Playing(), None, time.time()
        while not self._closed:
            with self._changed:
                polite = self._person_since_s is not None and time.monotonic() - self._person_since_s < POLITE_S
                head = self._queue[0] if self._queue and not polite else None
                finished_id = self._queue[0].id - 1 if self._queue else self._newest_id
                waiting = self._hold is not None and not polite and time.monotonic() - self._hold[1] < BLIPS_FOR_S
                block = silence(size)
                if head and head.samples is not None:
                    left_s = (len(head.samples) - head.played) / rate - GAP_S
                    block, idle_blocks = self._next_block(head, head.samples, size), 0
                else:
                    head, at = None, (idle_blocks + 1) % round(BLIP_EVERY_S / BLOCK_S) * size
                    idle_blocks += 1
                    block = blip[at : at + size] if waiting and idle_blocks * BLOCK_S > BLIP_EVERY_S / 2 else block
            before = playing
            if head and head is not sounding:
                # Told before it sounds, so that the listener's gate is shut in time.
                since_s = max(time.time(), end_s - LATENCY_S)
                playing = Playing(head.text, since_s, max(end_s, since_s) + max(0.0, left_s), True, finished_id)
            elif not head:
                until_s = min(playing.until_s, end_s) if sounding else playing.until_s
                playing = Playing(playing.text, playing.since_s, until_s, False, finished_id)
            if playing != before:
                self._report(playing)
            sounding, end_s = head, self._sink.write(block)

    def _next_to_make(self) -> str:
        if sentence := next((one for one in self._queue if one.samples is None), None):
            sentence.is_begun = sentence is self._queue[0] and self._person_since_s is None
            return sentence.text
        if not self._expected or time.monotonic() < self._answer_due_s:
            return ""
        # While they speak, the recognizer needs the cores, so only the likeliest is worth making.
        is_worth_it = self._person_since_s is None or self._expected[0] == self._likeliest
        return self._expected.popleft() if is_worth_it else ""

    def _kept(self, text: str) -> Samples | None:
        if text in self._sounds:
            self._sounds.move_to_end(text)
        return self._sounds.get(text)

    def _keep(self, text: str, samples: Samples) -> None:
        with self._changed:
            self._sounds[text] = samples
            if len(self._sounds) > SOUNDS_KEPT:
                self._sounds.popitem(last=False)
            if text in self._expected:
                self._expected.remove(text)
            for sentence in self._queue:
                if sentence.text == text and sentence.samples is None:
                    sentence.samples = samples

    def _next_block(self, sentence: _Sentence, samples: Samples, size: int) -> Samples:
        sentence.is_begun = True
        start, sentence.played = sentence.played, sentence.played + size
        if sentence.played >= len(samples):
            self._queue.popleft()
            if sentence.holds and sentence.id == self._newest_id and sentence.id not in self._retracted:
                self._hold = (sentence.id, time.monotonic())
        return samples[start : start + size]


def _blip(rate: int) -> Samples:
    """One period of the waiting sound: a quiet chime, far from any voice."""
    t_s = np.arange(round((BLIP_EVERY_S + BLOCK_S) * rate)) / rate
    return np.asarray(
        0.05 * np.sin(2 * np.pi * 880 * t_s) * np.minimum(1, t_s / 0.01) * np.exp(-t_s / 0.06), np.float32
    )
