"""The routes for a run's pictures and sound, and what to say when it has none."""

from pathlib import Path
from typing import Any

from starlette.requests import Request
from starlette.responses import FileResponse, Response

from procagent_console.web.api import NotFound
from procagent_console.web.station import Station
from procagent_fsm.records.folders import PICTURES, SOUND, media_files
from procagent_fsm.records.frames import frame_at
from procagent_fsm.records.run_record import RunRecord
from procagent_runtime.language import sentence

from .lookup import station_records

MEDIA_TYPES = {PICTURES: "video/mp4", SOUND: "audio/ogg"}


def kept_media(folder: Path, record: RunRecord, is_here: bool) -> dict[str, Any]:
    """The files of each kind, with the stamps at which they begin, and a note on what is lacking."""
    files = {kind: media_files(folder, record.row.id, kind) if is_here else [] for kind in MEDIA_TYPES}
    listed = {kind: [{"name": path.name, "stamp_s": stamp_s} for stamp_s, path in files[kind]] for kind in files}
    return listed | {"note": _note(record, bool(files[PICTURES]), bool(files[SOUND]), is_here)}


def frame(station: Station, request: Request) -> Response:
    if jpeg := frame_at(station.records, _own_run(station, request), request.path_params["stamp_s"]):
        return Response(jpeg, media_type="image/jpeg")
    raise NotFound(sentence("history.no_picture"))


def media(station: Station, request: Request) -> Response:
    run_id = _own_run(station, request)
    for kind, media_type in MEDIA_TYPES.items():
        for _, path in media_files(station.records, run_id, kind):
            if path.name == request.path_params["name"]:
                return FileResponse(path, media_type=media_type)
    raise NotFound(sentence("history.no_picture"))


def _own_run(station: Station, request: Request) -> str:
    """Only the id of a recorded run may name a folder."""
    with station_records(station) as records:
        if row := records.row(request.path_params["run"]):
            return row.id
    raise NotFound(sentence("history.no_such_run"))


def _note(record: RunRecord, has_pictures: bool, has_sound: bool, is_here: bool) -> str:
    if has_pictures:
        return "" if has_sound else sentence("history.pictures_only")
    if has_sound:
        return sentence("history.sound_only")
    last = {entry.kind: entry.details for entry in record.entries}
    if "media_removed" in last:
        is_old = last["media_removed"].get("cause") == "age"
        return sentence("history.media_too_old" if is_old else "history.media_too_much")
    if "kept" not in last:
        return sentence("history.no_media")
    if is_here:
        return sentence("history.media_lost")
    return sentence("history.media_elsewhere", station=record.row.station)
