"""What a task is taught from: its uploaded files, and the takes that were recorded for it."""

import re
import shutil
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

import av
from pydantic import BaseModel, Field

from procagent_console.web.api import Conflict, NotFound
from procagent_runtime.errors import InputError
from procagent_runtime.io.files import replace_whole
from procagent_runtime.io.media import open_media

from .folders import ABOUT_FILE, Folders
from .packets import Packet, packets_in
from .previews import preview_path
from .uploads import DOCUMENTS, STEP_FILE, SUBTITLES, VIDEO, document_in, files_of

SHORTEST_S = 3.0
LANGUAGE = r"(\.[a-z]{2,3}([-_]\w+)?)?"  # as the commands read it, in v.en.srt


class About(BaseModel):
    """What is known of a task and its sources, apart from any version of its steps."""

    name: str = ""
    recorded: list[str] = Field(default_factory=list)  # the packets that were recorded for it
    last_ticked: list[str] = Field(default_factory=list)  # the takes of its last teaching, which may be under way
    given_names: dict[str, str] = Field(default_factory=dict)  # what each video was uploaded as, the newest last
    relabelled: set[str] = Field(default_factory=set)  # the videos whose step file is newer than their timeline

    @classmethod
    def read(cls, folders: Folders) -> "About":
        path = folders.sources / ABOUT_FILE
        return cls.model_validate_json(path.read_bytes()) if path.exists() else cls()

    def write(self, folders: Folders) -> None:
        folders.sources.mkdir(parents=True, exist_ok=True)
        replace_whole(folders.sources / ABOUT_FILE, self.model_dump_json().encode())


@dataclass(frozen=True)
class Take:
    """A video or a packet, as the page lists it."""

    name: str
    seconds: float
    flaw: str  # why it is not ticked for teaching
    is_usable: bool = True
    recorded_at: str = ""
    narration: list[str] = field(default_factory=list)
    side_files: list[str] = field(default_factory=list)


def recordings(folders: Folders, captures: Path) -> dict[str, Path]:
    """The task's videos and all the station's packets, by name."""
    return {path.name: path for path in files_of(folders.sources, VIDEO)} | packets_in(captures)


def recording(folders: Folders, captures: Path, name: str) -> Path:
    if not (path := recordings(folders, captures).get(name)):
        raise NotFound(f"The take {name} is no longer here.")
    return path


def video_of(side_file: Path, videos: list[Path]) -> Path | None:
    """The one video whose name a step file or subtitles bear, perhaps with its suffix. Subtitles may add a language."""
    language = LANGUAGE if side_file.suffix.lower() in SUBTITLES.suffixes else ""
    for video in sorted(videos, key=lambda path: -len(path.stem)):  # v.en.srt is for v.en.mp4 rather than v.mp4
        if re.fullmatch(f"{re.escape(video.stem)}({re.escape(video.suffix)})?{language}", side_file.stem, re.I):
            return video
    return None


def side_files(video: Path) -> list[Path]:
    videos = files_of(video.parent, VIDEO)
    return [path for path in files_of(video.parent, STEP_FILE, SUBTITLES) if video_of(path, videos) == video]


def note_labelled(folders: Folders, names: set[str]) -> None:
    """Notes that those takes' timelines are now newer than their step files."""
    if (about := About.read(folders)).relabelled & names:
        about.relabelled -= names
        about.write(folders)


def describe(path: Path) -> Take:
    return _describe_packet(Packet.read(path)) if path.is_dir() else _describe_video(path)


def discard(folders: Folders, captures: Path, name: str) -> None:
    """Deletes a take with its step file and subtitles, one of those alone, or the uploaded document."""
    loose = {path.name: path for path in files_of(folders.sources, STEP_FILE, SUBTITLES)}
    if name in loose:
        loose[name].unlink()
    elif (document := document_in(folders.sources)) and document.name == name:
        shutil.rmtree(folders.sources / DOCUMENTS)
    elif (path := recording(folders, captures, name)).is_dir():
        if Packet.read(path).is_being_recorded:
            raise Conflict("That take is still being recorded. Stop it first.")
        preview_path(folders, path).unlink(missing_ok=True)
        shutil.rmtree(path)
    else:
        for one in (preview_path(folders, path), *side_files(path), path):
            one.unlink(missing_ok=True)


def _describe_packet(packet: Packet) -> Take:
    seconds, flaw = packet.frames[-1][0] if packet.frames else 0.0, ""
    if not packet.frames:
        flaw = "Empty: it has no pictures."
    elif packet.has_gap:
        flaw = "Half made: the recording stood still for a while, so a part is missing."
    elif packet.lost_frames or packet.lost_lines:
        lost = f"{packet.lost_frames} of its pictures and {packet.lost_lines} of its sentences"
        flaw = f"Damaged: {lost} cannot be read. The rest can be used."
    elif packet.status != "complete" or packet.was_cut_off:
        flaw = "Half made: the recording was cut off before anyone stopped it."
    elif seconds < SHORTEST_S:
        flaw = "Empty: it is too short to show a step."
    elif not packet.narration:
        flaw = "No narration: nobody said what the steps are."
    is_usable = bool(packet.frames) and packet.status in ("complete", "incomplete")
    return Take(packet.folder.name, seconds, flaw, is_usable, packet.started_at, packet.narration)


def _describe_video(path: Path) -> Take:
    beside = [one.name for one in side_files(path)]
    try:
        seconds, has_sound = _probe(path, path.stat().st_mtime_ns)
    except InputError:
        return Take(path.name, 0, "Damaged: it cannot be read.", is_usable=False)
    flaw = ""
    if 0 < seconds < SHORTEST_S:  # a browser's own recording does not say how long it is
        flaw = "Empty: it is too short to show a step."
    elif not (beside or has_sound):
        flaw = "No narration: it has no sound, subtitles or step file, so its steps would be guessed."
    return Take(path.name, seconds, flaw, side_files=beside)


@lru_cache(maxsize=256)
def _probe(path: Path, _modified_ns: int) -> tuple[float, bool]:
    with open_media(path, "this is not a video") as container:
        return (container.duration or 0) / av.time_base, bool(container.streams.audio)
