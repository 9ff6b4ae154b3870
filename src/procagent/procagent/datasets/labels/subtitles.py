"""Reads SRT and WebVTT subtitles.

The usual libraries let notes and cue ids into the text, or lose the words and word times of automatic captions.
"""

import html
import re
from pathlib import Path

from procagent_runtime.errors import InputError
from procagent_runtime.io.text import read_text

from .spans import Span, warn_once

SUFFIXES = (".srt", ".vtt")
TIME = r"(?:(\d{1,9}):)?(\d{1,9}):(\d{1,9}(?:[.,]\d+)?)"
CUE = re.compile(rf"^ *{TIME} *--> *{TIME}.*\n((?:(?!.*-->|\d+\n.*-->).+\n)*)", re.MULTILINE)
WORD_TIME = re.compile(rf"<{TIME}>")
LONGEST_PHRASE_S = 15.0
WORD_S, PAUSE_S = 0.3, 1.25  # a word that the next follows this late has a pause after it


def read_cues(path: Path) -> list[Span]:
    """The text of each cue, in order. Where words have times of their own, it is cut at the pauses instead."""
    text = re.sub(r"\r\n?", "\n", read_text(path)) + "\n"
    cues = CUE.findall(text)
    if not cues:
        raise InputError(f"{path}: there is no subtitle in it; each needs a line such as 00:00:01,000 --> 00:00:03,000")
    if (unread := len(re.findall(r"(?m)^.{0,30}\d.{0,9}-->", text)) - len(cues)) > 0:
        warn_once(f"{path}: the times of {unread} of its cues cannot be read, so they are left out")
    spans, shown, last_end_s, rolled = [], list[str](), -1.0, 0
    for *times, body in cues:
        start_s, end_s = _seconds(*times[:3]), _seconds(*times[3:])
        lines = [line for line in body.splitlines() if _plain(line)]
        # Automatic captions roll: each cue shows the last one's line again, and no time passes between them.
        repeats = start_s == last_end_s and [_plain(line) for line in lines[:1]] == shown[-1:]
        rolls = repeats and (len(lines) > 1 or end_s - start_s < 0.02)
        rolled += rolls
        spans.append(Span(start_s, end_s, " ".join(lines[1:] if rolls else lines)))
        shown, last_end_s = [_plain(line) for line in lines], end_s
    spans = sorted((one for one in spans if one.label), key=lambda one: one.start_s)
    if any(WORD_TIME.search(one.label) for one in spans):
        return _between_pauses([word for one in spans for word in _words(one)])
    if rolled > len(cues) / 2 and not any(re.search(r"\w[.?!]", one.label) for one in spans):
        raise InputError(
            f"{path}: these rolling captions have neither word times nor full stops, so nothing shows where a sentence "
            "ends. Use the .vtt file that they were made from, or remove them to have the video's own sound transcribed"
        )
    return [Span(one.start_s, one.end_s, _plain(one.label)) for one in spans]


def _words(cue: Span) -> list[Span]:
    parts = WORD_TIME.split(cue.label)
    starts = [cue.start_s, *(_seconds(*parts[i : i + 3]) for i in range(1, len(parts), 4))]
    timed = [(start_s, _plain(text)) for start_s, text in zip(starts, parts[::4], strict=True)]
    return [Span(start_s, start_s + WORD_S * len(text.split()), text) for start_s, text in timed if text]


def _between_pauses(words: list[Span]) -> list[Span]:
    phrases: list[Span] = []
    for word in words:
        goes_on = phrases and word.start_s - phrases[-1].end_s < PAUSE_S - WORD_S
        if goes_on and word.start_s - phrases[-1].start_s < LONGEST_PHRASE_S:
            last = phrases.pop()
            word = Span(last.start_s, max(last.end_s, word.end_s), f"{last.label} {word.label}")
        phrases.append(word)
    return phrases


def _plain(line: str) -> str:
    return " ".join(html.unescape(re.sub(r"<[^<>]*>|\{\\[^{}]*\}", "", line)).split())


def _seconds(hours: str | None, minutes: str, seconds: str) -> float:
    return float(hours or 0) * 3600 + float(minutes) * 60 + float(seconds.replace(",", "."))
