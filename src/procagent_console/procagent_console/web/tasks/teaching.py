"""Has `procagent teach` and `procagent train` work on a copy of the draft, and takes over what they make."""

import csv
import shutil
from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path

from pydantic import BaseModel

from procagent_console.web.api import Conflict
from procagent_console.web.jobs import Job
from procagent_console.web.station import Station
from procagent_fsm.formats.review import REVIEW_DATA, Label, Review
from procagent_fsm.formats.task import FIT_FILE, TASK_FILE, WEIGHTS_FILE, read_task
from procagent_fsm.formats.versions import VERSIONS_FOLDER, Version
from procagent_runtime.errors import InputError
from procagent_runtime.io.swaps import swapping
from procagent_runtime.io.text import listed

from . import drafts, sources
from .drafts import Draft, DraftState
from .folders import Folders
from .uploads import STEP_FILE, document_in

STAGE, LABELS, CACHE = ".stage", ".labels", ".work"
TEACHING, FITTING = "Teaching", "Fitting"
Lock = AbstractContextManager[object]


class TeachRequest(BaseModel):
    """What to teach from, beside any new document."""

    takes: list[str]
    afresh: bool = False  # forget the present steps
    dropped: tuple[str, ...] = ()  # the unticked takes whose timelines the person has agreed to lose


def job_key(folders: Folders) -> str:
    return f"tasks/{folders.key}"


def work_under_way(station: Station, folders: Folders) -> str:
    """TEACHING, FITTING or ""."""
    job = station.jobs.get(job_key(folders))
    return job.title.split()[0] if job and job.status == "running" else ""


def require_idle(station: Station, folders: Folders) -> None:
    if work := work_under_way(station, folders):
        raise Conflict(f"{work} is under way for this task. Wait for it, or cancel it.")


def new_document(folders: Folders) -> Path | None:
    """The uploaded document, unless the task was taught from that very one."""
    document, version = document_in(folders.sources), Version.of(folders.newest) if folders.newest else None
    return None if document and version and version.document == document.read_bytes() else document


def teach(station: Station, folders: Folders, wanted: TeachRequest, lock: Lock) -> None:
    """Unless it is to be afresh, the steps that the task has are kept: revised by a document, or matched to takes."""
    require_idle(station, folders)
    takes = [sources.recording(folders, station.captures, name) for name in dict.fromkeys(wanted.takes)]
    last = read_task(folders.newest / TASK_FILE) if folders.newest else None
    is_kept = last is not None and not wanted.afresh
    document = new_document(folders) if is_kept else _any_document(folders)
    if not (document or takes):
        raise InputError("There is nothing new to teach from. Add a document, or tick a take.")
    if is_kept and takes:
        _require_agreement(station, folders, wanted)
    stage = _fresh_stage(folders)
    if is_kept and document and not Version.of(stage):
        raise InputError(
            "This task's steps did not come from a document, so one cannot revise them. Tick “Start afresh”."
        )
    about = sources.About.read(folders)
    about.last_ticked = wanted.takes
    about.write(folders)
    name, state = last.procedure.name if last else about.name, DraftState.read(stage)
    words = ["teach", *map(str, filter(None, [document, *takes])), "--out", str(stage)]
    if is_kept:
        words += _step_files(folders, Review.read(stage), [take for take in takes if not _is_relabelled(folders, take)])
    else:
        _clear(stage, version=last.procedure.version if last else 0, is_from_document=bool(document))
    words.append("--keep-steps" if is_kept and not document else f"--name={name}")

    def take_over(_: Job) -> None:
        own: dict[str, object] = {"id": last.procedure.id if last else folders.key}
        if last and last.procedure.keep:
            own["keep"] = list(last.procedure.keep)
        drafts.set_top(stage, **own)
        if takes or not is_kept:
            state.is_fit_stale = False
        if last:
            given = [document.name] if document else []
            given += [f"{len(takes)} take{'s' if len(takes) > 1 else ''}"] if takes else []
            state.changes.append(f"Taught {'again' if is_kept else 'afresh'} from {' and '.join(given)}.")
        state.write(stage)
        with lock:
            drafts.replace_draft(folders, stage)
            sources.note_labelled(folders, about.relabelled.intersection(wanted.takes))

    _start(station, folders, f"{TEACHING} {name}", words, take_over)


def fit(station: Station, folders: Folders, lock: Lock) -> None:
    """Fits the draft to its takes as they are labelled now. It can be edited meanwhile."""
    require_idle(station, folders)
    if not folders.has_draft:
        raise InputError("Nothing has changed since this task was fitted.")
    stage = _fresh_stage(folders)
    draft, at_hand = Draft.read(stage), sources.recordings(folders, station.captures)
    if not (takes := [at_hand[name] for name, labels in draft.review.takes.items() if labels and name in at_hand]):
        raise InputError("No take of this task is here. Add some, and teach it from them.")
    for name in (FIT_FILE, WEIGHTS_FILE):  # nothing that was measured of the old steps may be carried over
        (stage / name).unlink(missing_ok=True)
    labels = _step_files(folders, draft.review, takes)

    def take_over(_: Job) -> None:
        with lock:
            if (present := Draft.read(folders.draft)).what_is_learnt != draft.what_is_learnt:
                raise InputError("The steps changed while it was being fitted, so it must be fitted again.")
            present.state.is_fit_stale = False
            pictures = set(drafts.own_files(stage)) - set(drafts.own_files(folders.draft))
            with swapping(folders.draft) as made:
                for name in {FIT_FILE, WEIGHTS_FILE, *pictures}:
                    (made / name).parent.mkdir(exist_ok=True)
                    shutil.copyfile(stage / name, made / name)
                present.state.write(made)

    words = ["train", str(stage), *map(str, takes), *labels, "--out", str(stage), "--force"]
    _start(station, folders, f"{FITTING} {draft.task.top['name']}", words, take_over)


def forget_fit(folders: Folders) -> None:
    """Drops what the camera had learnt. A run then asks about each step that it followed."""
    with drafts.editing(folders) as draft:
        draft.review.takes = {}
        draft.note("Forgot what the camera had learnt.")
    with swapping(folders.draft, (FIT_FILE, WEIGHTS_FILE)):
        pass


def _start(station: Station, folders: Folders, title: str, words: list[str], then: Callable[[Job], None]) -> None:
    station.jobs.start(job_key(folders), title, [*words, f"--profile={station.profile}", "--json"], then)


def _require_agreement(station: Station, folders: Folders, wanted: TeachRequest) -> None:
    """The commands keep the timelines of only those takes that they are given."""
    at_hand, taught = sources.recordings(folders, station.captures), Review.read(folders.newest or folders.draft).takes
    if lost := [name for name in taught if name in at_hand and name not in (*wanted.takes, *wanted.dropped)]:
        raise Conflict(f"This would drop the timeline of {listed(lost)}. Tick what you want to keep, and teach again.")


def _any_document(folders: Folders) -> Path | None:
    """The uploaded document, or else the task's own copy of the one that it came from."""
    if (uploaded := document_in(folders.sources)) or not folders.newest:
        return uploaded
    own = folders.newest / read_task(folders.newest / TASK_FILE).procedure.document
    return own if own.is_file() and own.parent == folders.newest else None


def _fresh_stage(folders: Folders) -> Path:
    """A copy of the draft. The commands' cache stays, so that work that was cancelled goes on where it was."""
    (stage := folders.sources / STAGE).mkdir(parents=True, exist_ok=True)
    _remove_all(stage, but=(CACHE,))
    drafts.copy_as_draft(folders, stage)
    return stage


def _clear(stage: Path, version: int, is_from_document: bool) -> None:
    """Empties the stage of all but the earlier versions, which a document's new one is numbered after."""
    _remove_all(stage, but=(CACHE, VERSIONS_FOLDER))
    if version and is_from_document:
        (stage / VERSIONS_FOLDER / str(version)).mkdir(parents=True, exist_ok=True)


def _remove_all(folder: Path, but: tuple[str, ...]) -> None:
    for path in (path for path in folder.iterdir() if path.name not in but):
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink()


def _is_relabelled(folders: Folders, take: Path) -> bool:
    """Whether a step file has been uploaded for a video since its timeline was last written."""
    if take.is_dir() or not folders.newest or not (review := folders.newest / REVIEW_DATA).exists():
        return False
    files = [path for path in sources.side_files(take) if path.suffix in STEP_FILE.suffixes]
    if files and take.name in sources.About.read(folders).relabelled:  # any edit since has written the review anew
        return True
    return any(path.stat().st_mtime > review.stat().st_mtime for path in files)


def _step_files(folders: Folders, review: Review, takes: list[Path]) -> list[str]:
    """Writes each take's timeline as a step file under its name, by which the commands pair the two."""
    (folder := folders.sources / LABELS).mkdir(exist_ok=True)
    written = []
    for take in takes:
        if labels := review.takes.get(take.name):
            written.append(_write_labels(folder / f"{take.name if take.is_dir() else take.stem}.csv", labels))
    return written


def _write_labels(path: Path, labels: list[Label]) -> str:
    with path.open("w", encoding="utf-8", newline="") as file:
        rows = [(f"{label.start_s:.3f}", f"{label.end_s:.3f}", label.step) for label in labels]
        csv.writer(file).writerows([("start_s", "end_s", "step"), *rows])
    return str(path)
