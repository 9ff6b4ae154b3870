"""The benchmark of the time from the end of a spoken question to the first sound of its answer, in the whole graph."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from statistics import median

from procagent_agent.speech.audio import RATE, Samples, resample
from procagent_agent.speech.recognizers import open_recognizer, vocabulary_of
from procagent_agent.speech.voices import open_voice
from procagent_agent.wording.words import words_in
from procagent_runtime.io.sentence_splitter import sentences

from .workload import Row, Workload, timed

TARGET = 0.8
# The answer to the fourth is none of those that are synthesized ahead.
QUESTIONS = (
    "What is the next step?",
    "Which step am I on?",
    "How much time is left?",
    "Can I flip the table now?",
    "How many steps are left?",
)


@dataclass
class Exchange:
    """One spoken question, and what the graph made of it."""

    question: str
    sound: Samples
    heard: str = ""
    reply: str = ""
    waited_s: float | None = None  # None: no answer sounded


Converse = Callable[[Workload, Sequence[Exchange]], None]


def measure(workload: Workload, converse: Converse) -> Iterator[Row]:
    """The baseline is the plain recognizer on the same sound, then the voice on the reply, with the graph stopped."""
    voice = open_voice(workload.ours.speaker.model)
    exchanges = [Exchange(text, resample(voice.say(text), voice.rate, RATE)) for text in QUESTIONS]
    converse(workload, exchanges)
    recognizer = open_recognizer(workload.ours.listener)
    vocabulary = vocabulary_of([step.title for step in workload.task.procedure.steps])
    waits_s, baselines_s, right, plainly_right = [], [], 0, 0
    for one in exchanges:
        right += words_in(one.heard) == words_in(one.question)
        plainly_right += words_in(recognizer.recognise(one.sound, vocabulary).text) == words_in(one.question)
        if one.waited_s is not None:
            recognition_s = timed(partial(recognizer.recognise, one.sound, vocabulary))
            baselines_s.append(recognition_s + timed(partial(voice.say, next(sentences([one.reply])))))
            waits_s.append(one.waited_s)
    counts = f"{len(waits_s)} of {len(exchanges)} answered; {right} heard word for word, against {plainly_right}"
    if len(waits_s) < len(exchanges) or right < plainly_right:
        yield Row("voice_state_answer", None, TARGET, counts, at_most=True)
        return
    ratio = median(wait_s / baseline_s for wait_s, baseline_s in zip(waits_s, baselines_s, strict=True))
    times = f"{median(waits_s):.2f} s (at most {max(waits_s):.2f}), against {median(baselines_s):.2f} s"
    yield Row("voice_state_answer", ratio, TARGET, f"{times} for recognition and then synthesis; {counts}", True)
