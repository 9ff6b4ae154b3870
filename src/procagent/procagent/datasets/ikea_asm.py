"""Reads IKEA ASM (Ben-Shabat et al., WACV 2021): gt_segments.json, with or without the videos beside it."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from procagent_fsm.model.procedure import fold_label
from procagent_runtime.errors import InputError
from procagent_runtime.io.text import listed, read_text

from .step_files import Span

LABELS = "gt_segments.json"
FPS = 25
NO_ACTION = "NA"
VIDEO = "dev3/images/scan_video.avi"  # the view from above
SPLITS = {"train": ("training",), "test": ("testing",), "all": ("training", "testing")}


@dataclass(frozen=True)
class Build:
    """One assembly of one piece of furniture."""

    name: str  # furniture/take
    subset: str
    labels: tuple[Span, ...]  # with an empty label where nothing is being done
    video: Path | None

    @property
    def furniture(self) -> str:
        return self.name.partition("/")[0]


def is_dataset(path: Path) -> bool:
    return path.name == LABELS or (path / LABELS).is_file()


def read_builds(path: Path) -> list[Build]:
    path = path if path.name == LABELS else path / LABELS
    builds = []
    try:
        for name, entry in sorted(json.loads(read_text(path))["database"].items()):
            if not re.fullmatch(r"\w[^/]*/\w[^/]*", name):  # it becomes a path
                raise ValueError(f"'{name[:60]}' is not FURNITURE/BUILD")
            rows = ((row["segment"][0], row["segment"][1], str(row["label"])) for row in entry["annotation"])
            spans = tuple(Span(a / FPS, (b + 1) / FPS, "" if label == NO_ACTION else label) for a, b, label in rows)
            video = path.parent / name / VIDEO
            builds.append(Build(name, entry["subset"], spans, video if video.is_file() else None))
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError) as error:
        raise InputError(f"{path}: these are not IKEA ASM's labels ({type(error).__name__}: {error})") from None
    except OSError as error:
        raise InputError(f"{path}: cannot look for a build's video: {error.strerror}") from None
    return builds


def of_split(builds: Sequence[Build], split: str) -> list[Build]:
    if split not in SPLITS:
        raise InputError(f"there is no split '{split}'; the choices are {listed(list(SPLITS), 'or')}")
    return [build for build in builds if build.subset in SPLITS[split]]


def select(builds: Sequence[Build], furniture: str, split: str, path: Path) -> list[Build]:
    """The builds of one split and one kind of furniture, which a part of its name may choose. `path` is for errors."""
    kinds = sorted({build.furniture for build in builds})
    named = [kind for kind in kinds if fold_label(furniture) in fold_label(kind)]
    if len(named) != 1:
        raise InputError(f"{path}: choose one kind with --furniture: {listed(kinds, 'or')}")
    if not (chosen := [build for build in of_split(builds, split) if build.furniture == named[0]]):
        raise InputError(f"{path}: {named[0]} has no build in the split '{split}'")
    return chosen
