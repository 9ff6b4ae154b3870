"""Measures how well single words are heard right after the agent's own question, or over the end of it.

python -m tools.hearing FOLDER [--after 0.3] [--echo 1]

FOLDER has a folder of WAV files for each of yes, no and stop. The question is synthesized, and reaches the microphone
directly, with no room. The gate, the endpointer and the recognizer are those of the listener node.
"""

import argparse
from concurrent.futures import Future
from pathlib import Path

import numpy as np

from procagent_agent.speech.audio import FRAME, FRAME_S, RATE, Samples, resample, silence
from procagent_agent.speech.echo import EchoGate
from procagent_agent.speech.endpointing import Endpointer
from procagent_agent.speech.recognizers import Recognizer, Transcript, open_recognizer, vocabulary_of
from procagent_agent.speech.voices import open_voice
from procagent_agent.wording.words import words_in
from procagent_runtime.models.profiles import ListenerSettings, load_profile

QUESTION = "It looks like you have started to flip the table, but I have not seen the last leg. Is that right?"
TITLES = ("pick up a leg", "screw in a leg", "flip the table")
WORDS = ("yes", "no", "stop")
LEVEL, HISS, AUDIBLE = 0.1, 0.0005, 0.02


def trimmed(samples: Samples) -> Samples:
    """The sound from its first audible sample to its last, at `LEVEL`."""
    loud = np.flatnonzero(np.abs(samples) >= AUDIBLE * np.abs(samples).max())
    word = samples[loud[0] : loud[-1] + 1]
    return np.asarray(word * LEVEL / word.std(), np.float32)


def heard_in(sound: Samples, asked_s: float, recognizer: Recognizer, settings: ListenerSettings) -> list[Transcript]:
    def recognise(samples: Samples) -> Future[Transcript]:
        future: Future[Transcript] = Future()
        future.set_result(recognizer.recognise(samples, vocabulary_of(TITLES)))
        return future

    gate, endpointer = EchoGate(settings.echo_tail_s, settings.barge_in), Endpointer(recognise, settings.end_silence_s)
    gate.sounding(0, asked_s, QUESTION)
    found = []
    for i, frame in enumerate(sound[: len(sound) // FRAME * FRAME].reshape(-1, FRAME), 1):
        found += endpointer.add(i * FRAME_S, frame, gate.state(i * FRAME_S, frame, endpointer.is_under_way))
    return [one.transcript for one in found if not gate.is_echo(one.transcript.text, one.began_s, one.ended_s)]


def main() -> None:
    from faster_whisper import decode_audio

    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--after", type=float, default=0.3, help="Seconds from the question's end; negative: within it")
    parser.add_argument("--echo", type=float, default=1.0, help="The question's level, as a share of the answer's")
    args, profile = parser.parse_args(), load_profile("cpu")
    voice, recognizer = open_voice(profile.speaker.model), open_recognizer(profile.listener, quick=True)
    question = args.echo * trimmed(resample(voice.say(QUESTION), voice.rate, RATE))
    clips, right, sure = [clip for word in WORDS for clip in sorted((args.folder / word).glob("*.wav"))], 0, 0
    for clip in clips:
        sound, answer = np.concatenate([question, silence(3 * RATE)]), trimmed(decode_audio(str(clip), RATE))
        start = len(question) + round(args.after * RATE)
        sound[start : start + len(answer)] += answer
        sound += np.random.default_rng(0).normal(0, HISS, len(sound)).astype(np.float32)
        heard = heard_in(sound, len(question) / RATE, recognizer, profile.listener)
        is_right = [words_in(one.text.lower().replace("yeah", "yes")) for one in heard] == [[clip.parent.name]]
        right, sure = right + is_right, sure + (is_right and not heard[0].indistinct)
        if not is_right or heard[0].indistinct:
            print(f"{clip.parent.name}/{clip.name}: {heard}")
    print(f"{right} of {len(clips)} heard rightly, and {sure} distinctly enough to be acted on")


if __name__ == "__main__":
    main()
