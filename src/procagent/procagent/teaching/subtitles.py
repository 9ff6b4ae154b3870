"""Subtitles as a take's narration."""

from pathlib import Path

from procagent.datasets.labels.subtitles import read_cues

from .findings import Remark


def read_subtitles(path: Path) -> tuple[Remark, ...]:
    return tuple(Remark(cue.start_s, cue.end_s, cue.label) for cue in read_cues(path))
