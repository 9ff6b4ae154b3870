"""The routes for what the runs have taught each task. `procagent train` does the work, as one of the station's jobs."""

import hashlib
from dataclasses import asdict
from pathlib import Path
from typing import Any

from pydantic import BaseModel
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response

from procagent_console.web.api import Conflict, NotFound, body_of, reply
from procagent_console.web.station import Station
from procagent_console.web.tasks.drafts import require_no_draft
from procagent_console.web.tasks.folders import Folders
from procagent_fsm.formats.task import TASK_FILE, Task, read_task
from procagent_fsm.records import corrections
from procagent_fsm.records.folders import PICTURES, media_files, run_folder
from procagent_fsm.records.proposal import read_proposal
from procagent_fsm.records.store import RunFilter, StationRecords
from procagent_runtime.errors import InputError
from procagent_runtime.language import sentence

from .lookup import station_records

# These three are as `procagent train` has them.
LEAST_RUNS = 3
GAVE_WAY_LINE = "a run is under way, so learning has stopped"
TOO_FEW_RUNS_HINT = "--keep pictures"


class Acceptance(BaseModel):
    """The runs of the proposal that was on show. An idle station may have made another since."""

    runs: tuple[str, ...]


def overview(station: Station, _: Request) -> Response:
    folders = run_folder(station.records, "").glob("*")
    with_pictures = {folder.name for folder in folders if media_files(station.records, folder.name, PICTURES)}
    tasks: list[dict[str, Any]] = []
    with station_records(station) as records:
        for key, path in _task_files(station).items():
            try:
                task = read_task(path)
            except InputError as error:
                tasks.append({"key": key, "name": path.parent.name, "problem": str(error)})
            else:
                tasks.append({"key": key, "job": _job(station, key)} | _taught(records, task, with_pictures))
    return reply({"tasks": tasks, "least_runs": LEAST_RUNS})


def learn(station: Station, request: Request) -> Response:
    task = _named_task(station, request)
    title = sentence("history.learning", task=task.procedure.name)
    station.jobs.start(_job_key(request), title, _train(station, task, "--from-runs", "--when-idle"))
    return reply({})


async def accept(station: Station, request: Request) -> Response:
    shown = await body_of(request, Acceptance)

    def start() -> Response:
        task = _named_task(station, request)
        proposal = read_proposal(station.records, task)
        if proposal is None or proposal.runs != shown.runs:
            raise Conflict(sentence("history.proposal_changed"))
        return _change_fit(station, request, task, sentence("history.accepting", task=task.procedure.name), "--accept")

    return await run_in_threadpool(start)


def go_back(station: Station, request: Request) -> Response:
    task = _named_task(station, request)
    return _change_fit(station, request, task, sentence("history.going_back", task=task.procedure.name), "--go-back")


def job(station: Station, request: Request) -> Response:
    if found := _job(station, request.path_params["task"]):
        return reply(found)
    raise NotFound(sentence("history.no_job"))


def cancel(station: Station, request: Request) -> Response:
    station.jobs.cancel(_job_key(request))
    return reply({})


def is_changing_fit(station: Station, path: Path) -> bool:
    """Whether Accept or Put back is at work on that task's file. A draft that began now could not be approved."""
    found = station.jobs.get(f"learning/{_key_of(path)}")
    if found is None or found.status != "running":
        return False
    return found.title != sentence("history.learning", task=read_task(path).procedure.name)


def _taught(records: StationRecords, task: Task, with_pictures: set[str]) -> dict[str, Any]:
    procedure, proposal = task.procedure, read_proposal(records.folder, task)
    run_ids = records.ids(RunFilter(task=procedure.id))
    moved_back = corrections.steps_to_move_back(task, corrections.recent_runs(records, task))
    seen = [step.id for step in procedure.steps if step.is_watched and not task.fit.needs_word(step.id)]
    earlier = [path for path in task.path.parent.glob("earlier_fits/*/accepted.sha256") if path.parent.name.isdecimal()]
    last = max(earlier, key=lambda path: int(path.parent.name), default=None)
    return {
        "name": procedure.name,
        "runs": len(run_ids),
        "runs_with_pictures": len(with_pictures.intersection(run_ids)),
        "keeps_pictures": PICTURES in procedure.keep,
        "steps": len(procedure.steps),
        "steps_by_sight": len(set(seen) - set(moved_back)),
        "moved_back": [step.title for step in procedure.steps if step.id in moved_back],
        "proposal": proposal.model_dump(mode="json", include={"runs", "refusal", "steps"}) if proposal else None,
        "has_earlier_fit": last is not None,
        "is_edited_since": last is not None and last.read_text() != task.sha256,
    }


def _change_fit(station: Station, request: Request, task: Task, title: str, option: str) -> Response:
    if (running := station.running_task()) and running.resolve() == task.path.resolve():
        raise Conflict(sentence("history.task_under_way"))
    require_no_draft(Folders(station.tasks, task.path.parent.name))
    station.jobs.start(_job_key(request), title, _train(station, task, option), lambda _: station.tasks_changed())
    return reply({})


def _train(station: Station, task: Task, *options: str) -> list[str]:
    return ["train", *options, "--json", f"--profile={station.profile}", "--", str(task.path)]


def _job(station: Station, key: str) -> dict[str, Any] | None:
    """The task's last job. A failure is put in the page's terms, where the command's are a terminal's."""
    found = station.jobs.get(f"learning/{key}")
    if found is None:
        return None
    error = found.error
    if found.status == "failed" and found.progress == GAVE_WAY_LINE:
        error = sentence("history.gave_way")
    elif TOO_FEW_RUNS_HINT in error:
        error = sentence("history.too_few_runs", least=LEAST_RUNS)
    elif f"{TASK_FILE}: " in error:
        cause = error.partition(f"{TASK_FILE}: ")[2]
        error = cause[:1].upper() + cause[1:]
    return asdict(found) | {"error": error}


def _job_key(request: Request) -> str:
    return f"learning/{request.path_params['task']}"


def _named_task(station: Station, request: Request) -> Task:
    if path := _task_files(station).get(request.path_params["task"]):
        return read_task(path)
    raise NotFound(sentence("history.no_such_task"))


def _task_files(station: Station) -> dict[str, Path]:
    """The station's own tasks, each under a key that cannot name any other file."""
    paths = [*station.tasks.glob(TASK_FILE), *sorted(station.tasks.glob(f"[!.]*/{TASK_FILE}"))]
    return {_key_of(path): path for path in paths}


def _key_of(path: Path) -> str:
    return hashlib.sha256(bytes(path.absolute())).hexdigest()[:12]
