"""What the screens of one task show, as JSON."""

import re
from dataclasses import asdict
from pathlib import Path
from typing import Any

from procagent_console.web.api import NotFound
from procagent_console.web.station import Station
from procagent_fsm.formats.task import IMAGE_SUFFIXES, TASK_FILE, Task, picture_of, read_task
from procagent_fsm.model.procedure import Step

from . import drafts, shared_takes, sources, uploads
from .approval import OVERTAKEN, is_overtaken
from .catalog import summary
from .drafts import Draft
from .field_edits import fields_of
from .folders import Folders
from .teaching import job_key, new_document

OWN_DOING = "the labels of "  # the commands' note that the timeline's labels win over a step file's


def steps_screen(station: Station, folders: Folders) -> dict[str, Any]:
    shown: dict[str, Any] = summary(station, folders) | {"steps": [], "job": job_of(station, folders)}
    if shown["problem"] or not (folder := folders.newest):
        return shown
    task, draft = read_task(folder / TASK_FILE), Draft.read(folder)
    at_hand = sources.recordings(folders, station.captures)
    needs_fit = drafts.needs_fit(folder, set(at_hand))
    takes: list[dict[str, Any]] = [
        asdict(sources.describe(at_hand[name])) | {"labels": [label.model_dump() for label in labels]}
        for name, labels in draft.review.takes.items()
        if name in at_hand
    ]
    return shown | {
        "stamp": drafts.stamp(folder),
        "steps": [_step(task, draft, step, needs_fit) for step in task.procedure.steps],
        "takes": takes,
        "needs_fit": needs_fit,
        "keeps_pictures": "pictures" in task.procedure.keep,
        "document": task.procedure.document,
        "changes": draft.state.changes,
        "obstacle": OVERTAKEN if folders.has_draft and is_overtaken(folders, draft.state) else "",
        "review": draft.review.model_dump(exclude={"steps", "takes"}),
    }


def sources_screen(station: Station, folders: Folders) -> dict[str, Any]:
    shown, at_hand = summary(station, folders), sources.recordings(folders, station.captures)
    is_readable = not shown["problem"]
    taught = Draft.read(folders.newest).review.takes if folders.newest and is_readable else {}
    own = {*sources.About.read(folders).recorded, *taught}
    users = shared_takes.names_of_users(station, folders)
    takes: list[dict[str, Any]] = [
        asdict(sources.describe(path))
        | {"is_own": name in own or path.is_file(), "is_taught": name in taught, "used_by": users.get(name, [])}
        for name, path in at_hand.items()
    ]
    paired = {name for take in takes for name in take["side_files"]}
    side_files = uploads.files_of(folders.sources, uploads.STEP_FILE, uploads.SUBTITLES)
    document = uploads.document_in(folders.sources)
    return shown | {
        "document": document and {"name": document.name, "is_new": is_readable and bool(new_document(folders))},
        "takes": takes,
        "unpaired": [path.name for path in side_files if path.name not in paired],
        "stamp": drafts.newest_stamp(folders),
        "limits": uploads.limits(),
        "job": job_of(station, folders),
    }


def job_of(station: Station, folders: Folders) -> dict[str, Any] | None:
    """The task's last teaching or fitting."""
    if not (job := station.jobs.get(job_key(folders))):
        return None

    def plain(text: str) -> str:
        return folders.without_paths(text).replace(f"{station.captures}/", "")

    warnings = [plain(line) for line in job.warnings if not line.startswith(OWN_DOING)]
    words = {"progress": plain(job.progress), "error": plain(job.error), "warnings": warnings}
    return {"title": job.title, "status": job.status} | words


def picture(folders: Folders, step_id: str) -> Path:
    if folders.newest and step_id in (task := read_task(folders.newest / TASK_FILE)).procedure.ids:
        path = picture_of(task.path, task.procedure.step(step_id))
        if path and path.is_file() and path.suffix.lower() in IMAGE_SUFFIXES:
            return path
    raise NotFound("That step has no picture.")


def _step(task: Task, draft: Draft, step: Step, needs_fit: bool) -> dict[str, Any]:
    source, path = draft.review.steps.get(step.id), picture_of(task.path, step)
    return {
        "id": step.id,
        "fields": fields_of(draft.task.steps[step.id]),
        "phase": draft.task.phase_of(step.id).get("title", ""),
        "undoes": task.procedure.id_of(step.undoes),
        "place": step.knowledge.source,
        "passages": [passage.model_dump() for passage in source.passages] if source else [],
        "doubts": source.doubts if source else [],
        "has_picture": bool(path and path.is_file()),
        "sight": _sight(task, step, needs_fit) if step.is_watched else None,
    }


def _sight(task: Task, step: Step, needs_fit: bool) -> dict[str, Any]:
    if needs_fit:
        return {"verdict": "stale"}
    if not task.weights:
        return {"verdict": "untrained"}
    if not (sight := task.fit.sight.get(step.id)):
        return {"verdict": "untried"}
    titles = {other.id: f"“{other.title}”" for other in task.procedure.steps}
    advice = re.sub(r"(?<=like )\w+(?=:)", lambda name: titles.get(name[0], name[0]), sight.advice)
    return sight.model_dump() | {"advice": advice}
