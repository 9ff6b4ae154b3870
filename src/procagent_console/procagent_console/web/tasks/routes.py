"""The routes under api/tasks."""

import threading
from collections import defaultdict
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, Field, RootModel
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import BaseRoute, Route

from procagent_console.web.api import Conflict, NotFound, body_of, reply
from procagent_console.web.history.learning import is_changing_fit
from procagent_console.web.station import Station
from procagent_fsm.formats.review import Review
from procagent_fsm.formats.task import TASK_FILE
from procagent_runtime.errors import InputError

from . import approval, catalog, drafts, naming, previews, screens, shared_takes, sources, teaching, uploads
from .field_edits import SetFields, SetLabels, SetTask
from .folders import Folders, find
from .refusals import Clash
from .rehearsals import Rehearsals
from .step_edits import AddStep, DeleteStep, MergeSteps, SplitStep, SwapSteps

AnyEdit = SetFields | SetTask | SetLabels | AddStep | DeleteStep | SplitStep | MergeSteps | SwapSteps


class Edit(RootModel[Annotated[AnyEdit, Field(discriminator="edit")]]):
    """One change to a draft."""


class Seen(BaseModel):
    """The stamp of the draft as the person has seen it, who approves or discards it."""

    stamp: str


class Offer(BaseModel):
    """A file that a page is about to upload."""

    name: str
    size: int = Field(ge=0)


class Turn(BaseModel):
    """One line of a rehearsal."""

    text: str = Field(max_length=500)


class TaskRoutes:
    """The handlers. Each is called on a worker thread, with the task's folders and whatever the request names."""

    def __init__(self, station: Station) -> None:
        self.station = replace(station, tasks=station.tasks.absolute(), captures=station.captures.absolute())
        self.rehearsals, self._naming = Rehearsals(station.profile), threading.Lock()
        self._locks: dict[str, threading.RLock] = defaultdict(threading.RLock)

    def route(
        self,
        method: str,
        path: str,
        handle: Callable[..., Any],
        body: type[BaseModel] | None = None,
        locked: bool = True,
    ) -> Route:
        """A route of one task. With `locked`, nothing else reads or changes that task meanwhile."""

        def call(named: dict[str, Any]) -> Response:
            folders = find(self.station.tasks, named.pop("key"))
            try:
                with self._locks[folders.key] if locked else nullcontext():
                    result = handle(folders, **named)
            except Clash as clash:
                return reply({"error": str(clash), "theirs": clash.theirs}, 409)
            return result if isinstance(result, Response) else reply(result or {})

        async def endpoint(request: Request) -> Response:
            given = {"body": await body_of(request, body)} if body else {}
            return await run_in_threadpool(call, {**request.path_params, **given})

        return Route(f"/{{key}}{path}", endpoint, methods=[method])

    def listing(self, _: Request) -> Response:
        return reply(catalog.listing(self.station))

    async def create(self, request: Request) -> Response:
        def make(wanted: catalog.NewTask) -> Response:
            with self._naming:
                return reply({"key": catalog.create(self.station, wanted).key})

        return await run_in_threadpool(make, await body_of(request, catalog.NewTask))

    async def upload(self, request: Request) -> Response:
        folders = await run_in_threadpool(find, self.station.tasks, request.path_params["key"])
        folders.sources.mkdir(parents=True, exist_ok=True)
        name = uploads.safe_name(request.query_params.get("name", ""))

        def keep(received: Path, kind: uploads.Kind) -> Path:
            with self._locks[folders.key]:
                return naming.keep(folders, received, name, kind)

        return reply({"name": (await uploads.receive(request, folders.sources, name, keep)).name})

    def offer(self, folders: Folders, body: Offer) -> None:
        """Refuses a file before it is sent. A browser does not show a refusal that comes while it is sending."""
        folders.sources.mkdir(parents=True, exist_ok=True)
        uploads.admit(folders.sources, uploads.safe_name(body.name), body.size)

    def edit(self, folders: Folders, body: Edit) -> object:
        if teaching.work_under_way(self.station, folders) == teaching.TEACHING:
            raise Conflict("This task is being taught. Save your change when that is over.")
        self._require_settled(folders)
        stamp = drafts.newest_stamp(folders)
        with drafts.editing(folders) as draft:
            before = draft.what_is_learnt
            body.root.apply(draft)
        if draft.what_is_learnt != before:  # a fit that is under way is now of no use
            self.cancel(folders)
        if isinstance(body.root, SetLabels):
            sources.note_labelled(folders, {body.root.take})
        return self._edited(folders, stamp)

    def _edited(self, folders: Folders, stamp_before: str) -> object:
        """By `stamp_before`, a page can tell whether its own edit is all that has changed."""
        return screens.steps_screen(self.station, folders) | {"stamp_before": stamp_before}

    def _require_settled(self, folders: Folders) -> None:
        if is_changing_fit(self.station, folders.approved / TASK_FILE):
            raise Conflict("A fit of this task is being accepted or put back. Try again in a moment.")

    def teach(self, folders: Folders, body: teaching.TeachRequest) -> None:
        self._require_settled(folders)
        teaching.teach(self.station, folders, body, self._locks[folders.key])

    def fit(self, folders: Folders) -> None:
        teaching.fit(self.station, folders, self._locks[folders.key])

    def forget_fit(self, folders: Folders) -> object:
        teaching.require_idle(self.station, folders)
        self._require_settled(folders)
        stamp = drafts.newest_stamp(folders)
        teaching.forget_fit(folders)
        return self._edited(folders, stamp)

    def job(self, folders: Folders) -> object:
        if not (job := screens.job_of(self.station, folders)):
            raise NotFound("The station was started again, which ended that work. Start it again.")
        return job

    def cancel(self, folders: Folders) -> None:
        self.station.jobs.cancel(teaching.job_key(folders))

    def approve(self, folders: Folders, body: Seen) -> None:
        approval.approve(self.station, folders, body.stamp)

    def discard_draft(self, folders: Folders, body: Seen) -> None:
        catalog.discard(self.station, folders, body.stamp)

    def claim(self, folders: Folders, name: str) -> None:
        """Notes that a packet is being recorded for this task."""
        about = sources.About.read(folders)
        about.recorded = list(dict.fromkeys([*about.recorded, name]))
        about.write(folders)

    def discard_source(self, folders: Folders, name: str) -> None:
        teaching.require_idle(self.station, folders)
        shared_takes.require_unused(self.station, folders, name)
        sources.discard(folders, self.station.captures, name)
        if folders.has_draft and name in Review.read(folders.draft).takes:
            with drafts.editing(folders) as draft:
                del draft.review.takes[name]
                draft.note(f"Discarded the take {name}.")

    def video(self, folders: Folders, name: str) -> Response:
        return FileResponse(previews.playable(folders, sources.recording(folders, self.station.captures, name)))

    def picture(self, folders: Folders, step: str) -> Response:
        return FileResponse(screens.picture(folders, step))

    def rehearse(self, folders: Folders) -> object:
        if not folders.newest:
            raise InputError("This task has no steps yet. Teach it first.")
        session, lines = self.rehearsals.begin(folders.newest)
        return {"session": session, "lines": lines}

    def turn(self, _: Folders, session: str, body: Turn) -> object:
        return {"lines": self.rehearsals.turn(session, body.text)}

    def end_rehearsal(self, _: Folders, session: str) -> None:
        self.rehearsals.end(session)


def routes(station: Station) -> list[BaseRoute]:
    tasks = TaskRoutes(station)
    route, station = tasks.route, tasks.station
    return [
        Route("/", tasks.listing),
        Route("/", tasks.create, methods=["POST"]),
        Route("/{key}/sources", tasks.upload, methods=["PUT"]),
        route("GET", "", partial(screens.steps_screen, station)),
        route("DELETE", "/draft", tasks.discard_draft, Seen),
        route("POST", "/edits", tasks.edit, Edit),
        route("POST", "/approval", tasks.approve, Seen),
        route("GET", "/pictures/{step}", tasks.picture),
        route("GET", "/sources", partial(screens.sources_screen, station)),
        route("POST", "/sources", tasks.offer, Offer),
        route("DELETE", "/sources/{name}", tasks.discard_source),
        route("PUT", "/recorded/{name}", tasks.claim),
        route("GET", "/videos/{name}", tasks.video, locked=False),
        route("POST", "/teaching", tasks.teach, teaching.TeachRequest),
        route("POST", "/fit", tasks.fit),
        route("DELETE", "/fit", tasks.forget_fit),
        route("GET", "/job", tasks.job, locked=False),
        route("DELETE", "/job", tasks.cancel, locked=False),
        route("POST", "/rehearsals", tasks.rehearse, locked=False),
        route("POST", "/rehearsals/{session}", tasks.turn, Turn, locked=False),
        route("DELETE", "/rehearsals/{session}", tasks.end_rehearsal, locked=False),
    ]
