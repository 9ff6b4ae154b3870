"""Gives an uploaded file its name, which is all that ties a video to its timeline, step file and subtitles."""

from itertools import count
from pathlib import Path

from .drafts import labelled_takes
from .folders import Folders
from .sources import About, side_files, video_of
from .uploads import DOCUMENT, DOCUMENTS, STEP_FILE, SUBTITLES, VIDEO, Kind, admit, document_in, files_of


def keep(folders: Folders, received: Path, name: str, kind: Kind) -> Path:
    admit(folders.sources, name, 0)  # others may have come meanwhile
    if kind is DOCUMENT:
        last = document_in(folders.sources)
        path = folders.sources / DOCUMENTS / str(int(last.parent.name) + 1 if last else 1) / name
        path.parent.mkdir(parents=True, exist_ok=True)
        return received.rename(path)
    about = About.read(folders)
    if kind is VIDEO:
        path = _keep_video(folders, about, received, Path(name))
    else:
        path = _keep_side_file(folders, about, received, Path(name), kind)
    about.write(folders)
    return path


def _keep_video(folders: Folders, about: About, received: Path, given: Path) -> Path:
    """A name stays taken while a timeline bears it, even if its video is gone, so that no other inherits that."""
    folder, stem = folders.sources, given.stem
    videos, beside = files_of(folder, VIDEO), files_of(folder, STEP_FILE, SUBTITLES)
    taken = {path.stem.casefold() for path in (*videos, *map(Path, labelled_takes(folders)))}
    if stem.casefold() in taken:
        taken.update(path.stem.casefold() for path in beside)
        stem = next(free for free in (f"{given.stem}_{n}" for n in count(2)) if free.casefold() not in taken)
    path = received.rename(folder / f"{stem}{given.suffix}")
    about.given_names.pop(path.name, None)  # so that the newest comes last
    about.given_names[path.name] = given.name
    for early in beside:
        if stem != given.stem and not video_of(early, videos) and video_of(early, [given]):
            early.rename(folder / (stem + early.name[len(given.stem) :]))
    return path


def _keep_side_file(folders: Folders, about: About, received: Path, given: Path, kind: Kind) -> Path:
    """It goes to the video that was last added under its name, and takes the place of that one's earlier file."""
    folder, videos = folders.sources, files_of(folders.sources, VIDEO)
    added = {Path(name): folder / kept for kept, name in about.given_names.items() if folder / kept in videos}
    newest_first = [Path(name) for name in reversed(about.given_names.values()) if Path(name) in added]
    path = folder / given
    if namesake := video_of(given, newest_first):
        path = folder / (added[namesake].stem + given.name[len(namesake.stem) :])
    earlier = [one for one in files_of(folder, kind) if one.stem.casefold() == path.stem.casefold()]
    if kind is STEP_FILE and (video := video_of(path, videos)):
        earlier = [one for one in side_files(video) if one.suffix in kind.suffixes]
        about.relabelled.add(video.name)
    received.replace(path)
    for one in earlier:
        if one != path:
            one.unlink()
    return path
