"""Converts videos and their labels to rosbags, for `procagent bag`."""

from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from procagent.jobs.destinations import check_new, folder_beside
from procagent.jobs.progress import note, progress
from procagent_console.bag_writer import BagWriter
from procagent_perception.sources.bag import IMAGE_TYPES, LABELS, RENDERED, TEXT
from procagent_perception.sources.video import is_rendered, read_video
from procagent_runtime.errors import InputError
from procagent_runtime.io.files import sync
from procagent_runtime.io.images import Pixels, encode_jpeg

from . import ikea_asm
from .pairing import step_file_of
from .step_files import Span, read_step_file

START_NS = 1_000_000_000 * 10**9  # a fixed date, so that a video always gives the same bag
RAW, COMPRESSED = IMAGE_TYPES
QUALITY = 92


@dataclass(frozen=True)
class WrittenBag:
    """What `procagent bag` reports of one bag. Its fields are the keys of the JSON line."""

    bag: str
    frames: int
    labels: int


def convert(source: Path, out: Path, raw: bool, furniture: str, split: str) -> Iterator[WrittenBag]:
    """Writes a bag for a video, or one for each build of a data set.

    A data set's bags that are there already are kept, so an interrupted conversion resumes.
    """
    if not ikea_asm.is_dataset(source):
        if source.is_dir():
            raise InputError(f"{source}: give a video, or a folder with {ikea_asm.LABELS}")
        if not (out.is_dir() and not out.is_symlink() and out.name and not any(out.iterdir())):
            check_new(out)  # an empty folder is replaced by the bag
        labels = step_file_of(source) if source.exists() else None
        yield write_bag(source, read_step_file(labels) if labels else [], out, raw)
        return
    builds = ikea_asm.read_builds(source)
    builds = ikea_asm.select(builds, furniture, split, source) if furniture else ikea_asm.of_split(builds, split)
    if not (filmed := [(build, build.video) for build in builds if build.video]):
        raise InputError(f"{source}: no build has its video at FURNITURE/BUILD/{ikea_asm.VIDEO}")
    if lacking := len(builds) - len(filmed):
        note(f"note: builds without a video are left out: {lacking}")
    for build, video in progress(filmed, "converting", len(filmed)):
        if not (out / build.name).exists():
            yield write_bag(video, build.labels, out / build.name, raw)


def write_bag(video: Path, spans: Sequence[Span], out: Path, raw: bool) -> WrittenBag:
    """Writes one bag. It is written aside and then moved, so a bag that exists is whole."""
    next(read_video(video))
    topic = "/camera/image" if raw else "/camera/image/compressed"
    marks, frames = deque(_marks(spans)), 0
    try:
        with folder_beside(out) as aside:
            with closing(BagWriter(Path(aside, out.absolute().name))) as bag:
                bag.add_topic(topic, RAW if raw else COMPRESSED, 10, latched=False)
                if is_rendered(video):
                    bag.add_topic(f"/{RENDERED}", TEXT, 1, latched=True)
                    bag.write_made(f"/{RENDERED}", START_NS, bag.make(TEXT, "This video is rendered, not filmed."))
                if marks:
                    bag.add_topic(f"/{LABELS}", TEXT, 1, latched=True)
                for t_s, decode in read_video(video):
                    _write_marks(bag, marks, t_s)
                    _write_image(bag, topic, _ns(t_s), decode(), raw)
                    frames += 1
                _write_marks(bag, marks, float("inf"))
            for file in Path(aside, out.absolute().name).iterdir():
                sync(file)
            Path(aside, out.absolute().name).rename(out)
    except OSError as error:
        raise InputError(f"cannot write to {out}: {error.strerror}") from None
    return WrittenBag(str(out), frames, sum(bool(span.label) for span in spans))


def _marks(spans: Sequence[Span]) -> Iterator[tuple[float, str]]:
    """Each time that another row takes over. Of rows that overlap, the later counts."""
    current = None
    for t_s in sorted({t_s for span in spans for t_s in (span.start_s, span.end_s)}):
        if (span := next((s for s in reversed(spans) if s.start_s <= t_s < s.end_s), None)) is not current:
            current = span
            yield t_s, span.label if span else ""


def _write_marks(bag: BagWriter, marks: deque[tuple[float, str]], until_s: float) -> None:
    while marks and marks[0][0] <= until_s:
        t_s, label = marks.popleft()
        bag.write_made(f"/{LABELS}", _ns(t_s), bag.make(TEXT, label))


def _write_image(bag: BagWriter, topic: str, t_ns: int, pixels: Pixels, raw: bool) -> None:
    header = bag.make("std_msgs/msg/Header", bag.make("builtin_interfaces/msg/Time", *divmod(t_ns, 10**9)), "camera")
    height, width = pixels.shape[:2]
    if raw:
        message = bag.make(RAW, header, height, width, "rgb8", 0, 3 * width, pixels.ravel())
    else:
        message = bag.make(COMPRESSED, header, "jpeg", np.frombuffer(encode_jpeg(pixels, QUALITY), np.uint8))
    bag.write_made(topic, t_ns, message)


def _ns(t_s: float) -> int:
    return START_NS + round(t_s * 1e9)
