"""Reads the paths that `teach` is given as takes: each a recording with its labels and narration. It writes nothing."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from procagent.datasets import ikea_asm
from procagent.datasets.pairing import (
    is_side_file,
    is_subtitles,
    labels_within,
    note_lone_step_file,
    stem_of,
    step_file_of,
    subtitles_of,
    take_name,
    unpacked,
)
from procagent.datasets.step_files import is_step_file, read_step_file
from procagent_perception.capture import reader
from procagent_perception.capture.whole_records import first_frame_us, usable
from procagent_perception.sources.source import Source
from procagent_runtime.errors import InputError

from .findings import Remark, Take
from .subtitles import read_subtitles

WORDS_A_SECOND = 2.5


def load_takes(paths: Sequence[Path], topic: str, furniture: str, split: str) -> list[Take]:
    """One take for each recording, IKEA ASM build and lone step file. `datasets.pairing` says what belongs together."""
    for path in paths:
        if not path.exists():
            raise InputError(f"{path}: No such file or directory")
    datasets = [path for path in paths if ikea_asm.is_dataset(path)]
    if (furniture or split) and not datasets:
        raise InputError(f"--furniture and --split are for a folder with {ikea_asm.LABELS}, and none is given")
    takes, used = [take for path in datasets for take in _builds(path, furniture, split)], set[Path]()
    files = [found for path in paths if path not in datasets for found in _inputs_in(path)]
    for path in sorted(files, key=is_side_file):
        if path.resolve() in used:
            continue
        labels = path if is_step_file(path) else step_file_of(path, files)
        subtitles = path if is_subtitles(path) else subtitles_of(path, files)
        if is_subtitles(path) and not labels:
            if any(path.name.startswith(f"{stem_of(take.path)}.") for take in takes):
                continue  # in another language
            raise InputError(f"{path}: subtitles need their video; give that, and keep them beside it under its name")
        if is_step_file(path):
            note_lone_step_file(path, files)
        used |= {found.resolve() for found in (path, labels, subtitles) if found}
        take = Take(take_name(path, files), path, None if is_side_file(path) else Source.recording(path, topic))
        if reader.is_packet(path):
            take = replace(take, narration=_packet_narration(path))
        if subtitles:
            take = replace(take, narration=read_subtitles(subtitles))
        spans = []
        if labels:
            spans = read_step_file(labels)
        elif take.source:
            spans = labels_within(take.source)
        takes.append(replace(take, labels=tuple(spans)) if spans else take)
    seen: Counter[str] = Counter()
    for i, take in enumerate(takes):
        seen[take.name] += 1
        takes[i] = replace(take, name=f"{take.name} ({seen[take.name]})") if seen[take.name] > 1 else take
    return takes


def _builds(path: Path, furniture: str, split: str) -> list[Take]:
    builds = ikea_asm.select(ikea_asm.read_builds(path), furniture, split or "train", path)
    sources = (Source(video=str(build.video)) if build.video else None for build in builds)
    return [Take(b.name.partition("/")[2], path, s, b.labels, ()) for b, s in zip(builds, sources, strict=True)]


def _inputs_in(path: Path) -> list[Path]:
    """The inputs that a path stands for. Any other folder is refused here, where its files can be suggested."""
    inputs = unpacked(path)
    # One bag whose recorder was cut off has no metadata, and one first piece.
    is_bag = (path / "metadata.yaml").exists() or len([*path.glob("*_0.mcap"), *path.glob("*_0.db3")]) == 1
    if inputs == [path] and path.is_dir() and not (reader.is_packet(path) or is_bag):
        raise InputError(f"{path}: this folder is no packet, bag or IKEA ASM set; give the files in it, as {path}/*")
    return inputs


def _packet_narration(folder: Path) -> tuple[Remark, ...]:
    packet = reader.read_packet(folder)
    if packet.manifest.status == "recording":
        raise InputError(
            f"{folder}: this packet is not sealed; stop the capture, or run `procagent check --seal` on it"
        )
    if not usable(packet).frames.rows:
        raise InputError(f"{folder}: this packet has no frames, so it cannot show a step")
    first_us = first_frame_us(packet)
    starts = [((row.timestamp_us - first_us) / 1e6, row.text) for row in packet.transcript.rows]
    return tuple(Remark(t_s, t_s + len(text.split()) / WORDS_A_SECOND, text) for t_s, text in sorted(starts))
