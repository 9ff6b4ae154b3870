"""The paths that `teach` is given, as takes. Nothing here writes to them."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from procagent.datasets import ikea_asm
from procagent.datasets.pairing import labels_within, stem_of
from procagent.datasets.step_files import SUFFIXES, is_step_file, read_step_file
from procagent.jobs.progress import note
from procagent_perception.capture import reader
from procagent_perception.capture.records import MANIFEST
from procagent_perception.sources.source import Source
from procagent_runtime.errors import InputError

from .findings import Remark, Take
from .subtitles import SUFFIXES as SUBTITLES
from .subtitles import read_subtitles

SIDE_FILES = (*SUFFIXES, *SUBTITLES)
WORDS_A_SECOND = 2.5


def load_takes(paths: Sequence[Path], topic: str, furniture: str, split: str) -> list[Take]:
    """A step file or subtitles belong to the recording of their name."""
    for path in paths:
        if not path.exists():
            raise InputError(f"{path}: No such file or directory")
    datasets = [path for path in paths if ikea_asm.is_dataset(path)]
    if (furniture or split) and not datasets:
        raise InputError(f"--furniture and --split are for a folder with {ikea_asm.LABELS}, and none is given")
    takes, used = [take for path in datasets for take in _builds(path, furniture, split)], set[Path]()
    files = [found for path in paths if path not in datasets for found in _unpacked(path)]
    for path in sorted(files, key=_is_side_file):
        if path.resolve() in used:
            continue
        name, is_side_file = _name_of(path, files), _is_side_file(path)
        labels = path if is_step_file(path) else _companion(path, name, SUFFIXES, files)
        subtitles = path if path.suffix.lower() in SUBTITLES else _companion(path, name, SUBTITLES, files)
        if is_side_file and not labels:
            if any(path.name.startswith(f"{stem_of(take.path)}.") for take in takes):
                continue  # in another language
            raise InputError(f"{path}: subtitles need their video; give that, and keep them beside it under its name")
        used |= {found.resolve() for found in (path, labels, subtitles) if found}
        take = Take(name, path, None if is_side_file else Source.recording(path, topic))
        if reader.is_packet(path):
            take = replace(take, narration=_packet_narration(path))
        if subtitles:
            take = replace(take, narration=read_subtitles(subtitles))
        spans = read_step_file(labels) if labels else labels_within(take.source) if take.source else []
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


def _unpacked(path: Path) -> list[Path]:
    """A capture's output root stands for its packets."""
    if path.name == MANIFEST:
        return [path.parent]
    inner = reader.packets_in(path)
    # One bag whose recorder was cut off has no metadata, and one first piece.
    is_bag = (path / "metadata.yaml").exists() or len([*path.glob("*_0.mcap"), *path.glob("*_0.db3")]) == 1
    if not inner and path.is_dir() and not (reader.is_packet(path) or is_bag):
        raise InputError(f"{path}: this folder is no packet, bag or IKEA ASM set; give the files in it, as {path}/*")
    return inner or [path]


def _name_of(path: Path, given: Sequence[Path]) -> str:
    """Several recordings of one name can only be told apart by their folders."""
    namesakes = {one.resolve() for one in given if stem_of(one) == stem_of(path) and not _is_side_file(one)}
    return f"{path.absolute().parent.name}_{stem_of(path)}" if len(namesakes) > 1 else stem_of(path)


def _is_side_file(path: Path) -> bool:
    return path.suffix.lower() in SIDE_FILES


def _companion(path: Path, name: str, suffixes: Sequence[str], given: Sequence[Path]) -> Path | None:
    """The file of its name: one that was given, wherever it lies, or else one beside it."""
    ending = rf"(?:{re.escape(path.suffix)})?(?P<language>\.[a-z]{{2,3}}(?:[-_]\w+)?)?"
    places = (name, given), (stem_of(path), list(path.absolute().parent.iterdir()))
    found = []
    for rank, (stem, others) in enumerate(places):
        for other in (other for other in others if other.suffix.lower() in suffixes):
            match = re.fullmatch(re.escape(stem) + ending, other.stem, re.IGNORECASE)
            if match and not (match["language"] and is_step_file(other)):
                found.append((not (match["language"] or ".en").lower().startswith(".en"), rank, other))
    return min(found)[2] if found else None


def _packet_narration(folder: Path) -> tuple[Remark, ...]:
    packet = reader.read_packet(folder)
    if packet.manifest.status == "recording":
        raise InputError(
            f"{folder}: this packet is not sealed; stop the capture, or run `procagent check --seal` on it"
        )
    reader.verify(packet)
    if not packet.frames.rows:
        raise InputError(f"{folder}: this packet has no frames, so it cannot show a step")
    if packet.manifest.status == "incomplete":
        note(f"warning: {folder} is incomplete, so its last steps may be missing")
    starts = [
        ((row.timestamp_us - packet.frames.rows[0].timestamp_us) / 1e6, row.text) for row in packet.transcript.rows
    ]
    return tuple(Remark(t_s, t_s + len(text.split()) / WORDS_A_SECOND, text) for t_s, text in sorted(starts))
