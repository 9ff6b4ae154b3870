"""Finding a recording's labels: in the step file of its name, or else inside the bag."""

import itertools
from pathlib import Path

from procagent_perception.capture.reader import is_packet
from procagent_perception.sources.bag import read_labels
from procagent_perception.sources.source import Source
from procagent_runtime.errors import InputError

from .step_files import COLUMNS, Span, is_step_file, read_step_file


def stem_of(recording: Path) -> str:
    return recording.absolute().name if recording.is_dir() else recording.stem


def step_file_of(recording: Path, folder: Path | None = None) -> Path | None:
    """In `folder`, or else beside it."""
    folder = folder or recording.absolute().parent
    try:
        named = (path for path in folder.iterdir() if path.stem == stem_of(recording) and is_step_file(path))
        return min(named, default=None)
    except OSError as error:
        raise InputError(f"{folder}: {error.strerror}") from None


def labels_within(source: Source) -> list[Span]:
    marks = read_labels(Path(source.bag), source.topic) if source.bag and not is_packet(Path(source.bag)) else []
    return [Span(start_s, end_s, label) for (start_s, label), (end_s, _) in itertools.pairwise(marks) if label]


def labels_of(recording: Path, topic: str = "", folder: Path | None = None) -> tuple[Path, list[Span]]:
    """With the file that they come from."""
    if not recording.exists():
        raise InputError(f"{recording}: No such file or directory")
    if path := step_file_of(recording, folder):
        return path, read_step_file(path)
    if spans := labels_within(Source.recording(recording, topic)):
        return recording, spans
    place = f"in {folder}" if folder else "beside it"
    raise InputError(
        f"{recording} has no labels: put {stem_of(recording)}.csv {place}, with the header {','.join(COLUMNS)}"
    )
