"""Pairs a recording with its step file and its subtitles. Every verb that reads labels goes by this one rule.

A recording's step file is the first of these that exists:

1. One that is given on the command line under the recording's take name, wherever it lies (see `take_name`).
2. One beside the recording, under the recording's own name.

Without either, a bag's labels are its `labels` topic, and for `train` and `eval` a video's are its subtitles.
 Where a folder of labels is given, both names are looked for in
that folder alone. A name may differ in case, and may keep the recording's suffix, as in v.mp4.csv. Subtitles go by the
same rule, and may add a language, as in v.en.srt.
"""

import itertools
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from procagent.jobs.progress import note
from procagent_perception.capture.reader import is_packet, packets_in
from procagent_perception.capture.records import MANIFEST
from procagent_perception.sources.bag import read_labels
from procagent_perception.sources.source import Source
from procagent_runtime.errors import InputError
from procagent_runtime.io.text import listed

from .labels.subtitles import SUFFIXES as SUBTITLE_SUFFIXES
from .step_files import COLUMNS, SUFFIXES, Span, is_step_file, read_step_file


class _Match(NamedTuple):
    """A step file or subtitles that bear a recording's name."""

    path: Path
    is_foreign: bool  # its name gives a language other than English


def is_subtitles(path: Path) -> bool:
    return path.suffix.lower() in SUBTITLE_SUFFIXES


def is_side_file(path: Path) -> bool:
    """Whether it is a step file or subtitles, and so no recording."""
    return is_step_file(path) or is_subtitles(path)


def unpacked(path: Path) -> list[Path]:
    """The inputs that a path stands for: a capture's output root stands for its packets, and packet.json for one."""
    if path.name == MANIFEST:
        return [path.parent]
    return packets_in(path) or [path]


def stem_of(recording: Path) -> str:
    """A recording's own name: a file's without its suffix, or a folder's whole."""
    return recording.absolute().name if recording.is_dir() else recording.stem


def take_name(path: Path, given: Sequence[Path]) -> str:
    """The name that tells a recording from the others that are given, and under which `teach` writes its step file.

    Recordings of one name get their folder's in front, as in day1_v. Any that are still alike are numbered in the
    order in which they are given, as in "day1_v (2)".
    """
    stem, folder = stem_of(path), path.absolute().parent.name
    namesakes = {one.resolve(): one for one in given if not is_side_file(one) and _same(stem_of(one), stem)}
    if len(namesakes) < 2:
        return stem
    alike = [real for real, one in namesakes.items() if one.absolute().parent.name == folder]
    if path.resolve() in alike[1:]:
        return f"{folder}_{stem} ({alike.index(path.resolve()) + 1})"
    return f"{folder}_{stem}"


def step_file_of(recording: Path, given: Sequence[Path] = (), folder: Path | None = None) -> Path | None:
    """The recording's step file. `given` holds all the command's inputs, and `folder` is a folder of labels."""
    found = _side_files(recording, SUFFIXES, given, folder)
    if not found:
        return None
    if not folder and not _is_beside(found[0], recording):
        beside = [str(path) for path in found if _is_beside(path, recording)]
        if beside:
            note(f"note: the labels of {recording} are taken from {found[0]}, and not from {listed(beside, 'or')}")
    return found[0]


def note_lone_step_file(step_file: Path, given: Sequence[Path]) -> None:
    """Says that a step file labels none of the recordings that are given, since its name may be a slip."""
    if not all(map(is_side_file, given)):
        note(f"note: {step_file} labels none of the recordings, so it counts as a take of its own, with no pictures")


def subtitles_of(recording: Path, given: Sequence[Path] = ()) -> Path | None:
    """The recording's subtitles, in English if there is a choice."""
    return next(iter(_side_files(recording, SUBTITLE_SUFFIXES, given, None)), None)


def labels_within(source: Source) -> list[Span]:
    """The labels on a bag's `labels` topic. Other sources have none."""
    marks = read_labels(Path(source.bag), source.topic) if source.bag and not is_packet(Path(source.bag)) else []
    return [Span(start_s, end_s, label) for (start_s, label), (end_s, _) in itertools.pairwise(marks) if label]


def labels_of(
    recording: Path, topic: str = "", folder: Path | None = None, given: Sequence[Path] = ()
) -> tuple[Path, list[Span]]:
    """The file that holds a recording's labels, and those labels. It is an error if there are none."""
    if not recording.exists():
        raise InputError(f"{recording}: No such file or directory")
    if path := step_file_of(recording, given, folder):
        return path, read_step_file(path)
    if spans := labels_within(Source.recording(recording, topic)):
        return recording, spans
    if not folder and (path := subtitles_of(recording, given)):
        return path, read_step_file(path)
    place = f"in {folder}" if folder else "beside it"
    raise InputError(
        f"{recording} has no labels: put {stem_of(recording)}.csv {place}, with the header {','.join(COLUMNS)}"
    )


def _side_files(recording: Path, suffixes: Sequence[str], given: Sequence[Path], folder: Path | None) -> list[Path]:
    """The recording's files of that kind, the best first."""
    try:
        nearby = list((folder or recording.absolute().parent).iterdir())
    except OSError as error:
        raise InputError(f"{error.filename}: {error.strerror}") from None
    by_take_name = _named(take_name(recording, given), recording, suffixes, nearby if folder else given)
    free = [match for match in by_take_name if folder or not _is_anothers(match.path, recording, given)]
    free.sort(key=lambda match: not _is_beside(match.path, recording))
    by_own_name = _named(stem_of(recording), recording, suffixes, nearby)
    found = [*free, *(match for match in by_own_name if folder or not _is_anothers(match.path, recording, given))]
    return [match.path for match in sorted(found, key=lambda match: match.is_foreign)]


def _named(name: str, recording: Path, suffixes: Sequence[str], candidates: Iterable[Path]) -> list[_Match]:
    """The candidates of that kind and name, with exact names first."""
    pattern = rf"{re.escape(name)}(?:{re.escape(recording.suffix)})?(?:\.(?P<language>[a-z]{{2,3}}(?:[-_]\w+)?))?"
    of_kind = (path for path in candidates if path.suffix.lower() in suffixes)
    found = []
    for path in sorted(of_kind, key=lambda path: (path.stem != name, suffixes.index(path.suffix.lower()), path)):
        match = re.fullmatch(pattern, path.stem, re.IGNORECASE)
        if match and (is_subtitles(path) or (is_step_file(path) and not match["language"])):
            found.append(_Match(path, not (match["language"] or "en").lower().startswith("en")))
    return found


def _is_beside(side_file: Path, recording: Path) -> bool:
    return side_file.absolute().parent.resolve() == recording.absolute().parent.resolve()


def _is_anothers(side_file: Path, recording: Path, given: Sequence[Path]) -> bool:
    """Whether it lies beside another given recording, under that one's own name."""
    if _is_beside(side_file, recording) and _same(stem_of(recording), side_file.stem):
        return False
    others = (one for one in given if not is_side_file(one) and _same(stem_of(one), side_file.stem))
    return any(_is_beside(side_file, one) for one in others)


def _same(name: str, other: str) -> bool:
    return name.casefold() == other.casefold()
