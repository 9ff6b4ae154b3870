"""Reads SRT and WebVTT subtitles.

The usual libraries let notes and cue ids into the text, or lose the words of automatic captions.
"""

import html
import re
from pathlib import Path

from procagent_runtime.errors import InputError
from procagent_runtime.io.text import read_text

from .findings import Remark

TIME = r"(?:(\d+):)?(\d+):(\d+(?:[.,]\d+)?)"
CUE = re.compile(rf"^ *{TIME} *--> *{TIME}.*\n((?:(?!.*-->|\d+\n.*-->).+\n)*)", re.MULTILINE)


def read_subtitles(path: Path) -> tuple[Remark, ...]:
    cues = CUE.findall(re.sub(r"\r\n?", "\n", read_text(path)) + "\n")
    if not cues:
        raise InputError(f"{path}: there is no subtitle in it; each needs a line such as 00:00:01,000 --> 00:00:03,000")
    remarks, shown, last_end_s = [], list[str](), -1.0
    for *times, body in cues:
        start_s, end_s = _seconds(*times[:3]), _seconds(*times[3:])
        lines = [
            " ".join(html.unescape(re.sub(r"<[^>]*>|\{\\[^}]*\}", "", line)).split()) for line in body.splitlines()
        ]
        lines = [line for line in lines if line]
        # Automatic captions roll: each cue shows the last one's line again, and no time passes between them.
        rolls = start_s == last_end_s and lines[:1] == shown[-1:] and (len(lines) > 1 or end_s - start_s < 0.1)
        if text := " ".join(lines[1:] if rolls else lines):
            remarks.append(Remark(start_s, end_s, text))
        shown, last_end_s = lines, end_s
    return tuple(sorted(remarks, key=lambda remark: remark.start_s))


def _seconds(hours: str, minutes: str, seconds: str) -> float:
    return float(hours or 0) * 3600 + float(minutes) * 60 + float(seconds.replace(",", "."))
